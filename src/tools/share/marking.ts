/** A layer that a link brings says so wherever its source is shown, and takes no name of the site's. */
import type { Language } from '../../language.ts';
import { withOptions } from '../../project/line-edits.ts';
import { urlsOf, type Layer } from '../../project/model.ts';
import { projectOf, type ProjectState } from '../../project/state.ts';
import { matching } from '../../project/titles.ts';

const CREDITS = { en: 'From a link, unverified: ', ja: '共有リンクで追加（出典は未確認）：' };
const SUFFIXES = { en: ' (link)', ja: '（リンク）' };

export const isMark = (text: string) => Object.values(CREDITS).some((one) => text.startsWith(one));

function marked(text: string, layer: Layer, own: readonly Layer[], language: Language): string {
  const { attribution, title, fullTitle } = layer;
  const hosts = urlsOf(layer).map((url) => new URL(url).host);
  const claimed = attribution.replace(/<[^>]*>/g, '').trim() || hosts[0] || 'SQL';
  const attr = isMark(claimed) ? claimed : CREDITS[language] + claimed;
  const end =
    text.indexOf(fullTitle, text.indexOf(':')) + fullTitle.replace(/[\s/\\]+$/, '').length;
  const suffix = matching(own, title).length > 0 ? SUFFIXES[language] : '';

  return withOptions(text.slice(0, end) + suffix + text.slice(end), { attr });
}

/** `own`: the layers that are not the link's. A line that cannot take the mark is dropped. */
export function withMarks(
  state: ProjectState,
  own: readonly Layer[],
  language: Language,
): ProjectState {
  const brought = projectOf(state).layers.filter(({ id }) => !own.some((one) => one.id === id));
  const lines = state.lines.flatMap((line) => {
    const layer = brought.find(({ id }) => id === line.id);

    try {
      return layer ? { ...line, text: marked(line.text, layer, own, language) } : line;
    } catch {
      return [];
    }
  });

  return { ...state, lines };
}
