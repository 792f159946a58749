/** Steps that edit a state as the tools do. Each takes the state and the store's ids. */
import { splitLines } from '../../src/project/kasc.ts';
import { withOptions } from '../../src/project/line-edits.ts';
import * as changes from '../../src/project/state.ts';

const { layersOf, projectOf, textOf } = changes;

export const layer = (state, name) =>
  typeof name === 'number'
    ? layersOf(state).at(name % layersOf(state).length)
    : layersOf(state).find(({ title }) => title === name);
export const edit = (name, rewrite) => (state) =>
  changes.withEdit(layer(state, name).id, ({ text }) => ({ text: rewrite(text) }))(state);
export const set = (name, options) => edit(name, (text) => withOptions(text, options));
export const show = (name, on) => (state) => changes.withVisibility(layer(state, name), on)(state);
export const move = (name, side, other) => (state) =>
  changes.withMove(layer(state, name), side, layer(state, other))(state);
export const add = (text) => (state, ids) =>
  changes.withLine({ id: ids.next('inspector-layer'), text })(state);
export const retype = (rewrite) => (state, ids) =>
  changes.withLines(ids.assign(splitLines(rewrite(textOf(state))), state.lines), true)(state);
export const choose = (title) => (state) => ({
  ...state,
  basemap: projectOf(state).basemaps.find((one) => one.title === title)?.id,
});
