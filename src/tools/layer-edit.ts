/** Rewrites a layer's line, once the layer that it then declares has proved to work. */
import { untilAborted } from '../abort.ts';
import { withOptions, type OptionEdits } from '../project/line-edits.ts';
import { findLayer } from '../project/lookup.ts';
import { urlsOf, type Layer, type Line } from '../project/model.ts';
import { withEdit } from '../project/state.ts';
import { layerOf, preload } from './admit.ts';
import type { ToolContext } from './tool.ts';

export type LineEdit = (line: Line) => Partial<Line>;

/** For each project, each layer's latest edit that has to be loaded. */
const queues = new WeakMap<object, Map<string, Promise<unknown>>>();

export const setting =
  (options: OptionEdits): LineEdit =>
  ({ text }) => ({ text: withOptions(text, options) });

function edited(id: string, edit: LineEdit, { store }: ToolContext): Layer {
  // It may have been removed while the edit waited.
  findLayer(store.state, id);

  const state = withEdit(id, edit)(store.state);

  return layerOf(
    state,
    state.lines.find((line) => line.id === id)!,
  );
}

/** For an edit that changes only how the same features or tiles are drawn. */
export function editLook({ id }: Layer, edit: LineEdit, context: ToolContext): Layer {
  const layer = edited(id, edit, context);

  context.update(withEdit(id, edit));

  return layer;
}

/** For an edit that changes the features or their classes. Such edits of a layer take turns. */
export async function editData(
  before: Layer,
  edit: LineEdit,
  context: ToolContext,
  check?: (loaded: Layer) => Promise<void> | void,
): Promise<Layer> {
  const { id } = before;
  const { store, signal } = context;
  const inUse = urlsOf(before);

  await context.contact(urlsOf(edited(id, edit, context)).filter((url) => !inUse.includes(url)));

  const queue = queues.get(store) ?? new Map<string, Promise<unknown>>();
  const earlier = Promise.resolve(queue.get(id));
  const done = untilAborted(earlier, signal).then(() => {
    const layer = edited(id, edit, context);

    return preload([layer], context, async () => {
      await check?.(layer);
      context.update(withEdit(id, edit));
    });
  });

  queues.set(store, queue.set(id, Promise.allSettled([earlier, done])));
  await done;

  return findLayer(store.state, id);
}
