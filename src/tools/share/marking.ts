/** Keeps what a link does from passing for the site's own. */
import type { Language, Phrase } from '../../language.ts';
import { withFlag, withOptions } from '../../project/line-edits.ts';
import { urlsOf, type Layer } from '../../project/model.ts';
import { isVisible, projectOf, type ProjectState } from '../../project/state.ts';
import { matching } from '../../project/titles.ts';
import { listing } from './listing.ts';

const CREDITS = { en: 'From a link, unverified: ', ja: '共有リンクで追加（出典は未確認）：' };
const SUFFIXES = { en: ' (link)', ja: '（リンク）' };

const HIDDEN = { en: 'Hidden by the link', ja: '非表示' };
const ADDED = { en: 'Added by the link', ja: '追加' };
const CHANGED = { en: 'Filtered or restyled', ja: '絞り込み・色など' };

export const isMark = (text: string) => Object.values(CREDITS).some((one) => text.startsWith(one));

const queryOf = ({ source }: Layer) =>
  source.kind === 'vector' && source.data.origin.format === 'sql' ? source.data.origin.sql : '';

function marked(text: string, layer: Layer, own: readonly Layer[], language: Language): string {
  const { attribution, title, fullTitle } = layer;
  const hosts = urlsOf(layer).map((url) => new URL(url).host);
  const claimed = attribution.replace(/<[^>]*>/g, '').trim() || hosts[0] || 'SQL';
  const attr = isMark(claimed) ? claimed : CREDITS[language] + claimed;
  const end =
    text.indexOf(fullTitle, text.indexOf(':')) + fullTitle.replace(/[\s/\\]+$/, '').length;
  if (own.some(({ id }) => id === layer.id)) return withOptions(text, { attr, updated: '' });

  const suffix = matching(own, title).length > 0 ? SUFFIXES[language] : '';

  return withOptions(text.slice(0, end) + suffix + text.slice(end), { attr });
}

/**
 * A layer that is not among `own` says so wherever its source is shown, and takes none of their
 * names. Another query makes other data, so it costs one of `own` its source and date too.
 * A line that cannot take the mark is dropped.
 */
export function withMarks(
  state: ProjectState,
  own: readonly Layer[],
  language: Language,
): ProjectState {
  const queries = new Map(own.map((layer) => [layer.id, queryOf(layer)]));
  const brought = projectOf(state).layers.filter((one) => queries.get(one.id) !== queryOf(one));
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

/** Which of the site's layers a link hides or changes, and which it adds. */
export function differences(site: ProjectState, shown: ProjectState): Phrase[] {
  const textsOf = ({ lines }: ProjectState) =>
    new Map(lines.map(({ id, text }) => [id, withFlag(text, true)]));
  const [was, now] = [textsOf(site), textsOf(shown)];
  const wereOn = new Set(projectOf(site).layers.flatMap(({ id, on }) => (on ? id : [])));
  const titles = (test: (layer: Layer) => boolean) =>
    projectOf(shown)
      .layers.filter(test)
      .map(({ title }) => title);

  return [
    ...listing(
      HIDDEN,
      titles((layer) => wereOn.has(layer.id) && !isVisible(shown, layer)),
    ),
    ...listing(
      ADDED,
      titles(({ id }) => !was.has(id)),
    ),
    ...listing(
      CHANGED,
      titles(({ id }) => was.has(id) && was.get(id) !== now.get(id)),
    ),
  ];
}
