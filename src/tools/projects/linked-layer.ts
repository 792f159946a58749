/** A link made on a page whose script adds a layer carries a copy of that layer. */
import { parseLine } from '../../project/kasc.ts';
import { withOptions } from '../../project/line-edits.ts';
import type { Layer } from '../../project/model.ts';
import { forVisit, isVisible, projectOf, withLine } from '../../project/state.ts';
import { differences } from '../share/marking.ts';
import { toolFor } from '../share/rules.ts';
import type { ToolContext } from '../tool.ts';

const headingOf = ({ en }: { en: string }) => en.split(':')[0];

/** The page's own layer takes the copy's place, switch, filter and style, and keeps its data and source. */
export function replaceCopy(layer: Layer, { store, link, projects, update }: ToolContext): void {
  const { site, state } = store;
  const { opened } = link;
  const lineOf = (id: string, { lines } = state) => lines.find((line) => line.id === id);
  let own = state;

  while (own.lent) own = own.lent.own;

  const [copy] = projectOf(state).layers.filter(
    ({ id, fullTitle }) =>
      fullTitle === layer.fullTitle &&
      id !== layer.id &&
      !lineOf(id, own) &&
      lineOf(id, state.lent?.shown),
  );
  if (!copy || opened?.file !== site) return;

  const [line, copied] = [lineOf(layer.id)!, lineOf(copy.id)!];
  const looks = [...parseLine(copied.text)!.options].filter(([key, value]) =>
    toolFor({ kind: 'option', line: '', title: '', was: '', key, value }),
  );
  const text = withOptions(line.text, Object.fromEntries(looks));
  const lines = state.lines
    .filter((one) => one !== line)
    .map((one) => (one === copied ? { ...line, text, authored: line.text } : one));
  const visibility = { ...state.visibility, [layer.id]: isVisible(state, copy) };

  update(forVisit(() => ({ ...state, lines, visibility })));

  const told = differences(withLine(line)(projects.kept.setUp.base), store.state);
  const outdated = [...differences(site, state), ...told].map(headingOf);
  const others = opened.notes.filter((note) => !outdated.includes(headingOf(note)));

  link.show({ ...opened, notes: [...told, ...others] });
}
