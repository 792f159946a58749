/** Steps that several tools take to put something on screen. */
import { untilAborted } from '../abort.ts';
import { KasugaiError } from '../errors.ts';
import type { Basemap, Layer } from '../project/model.ts';
import { withVisibility } from '../project/state.ts';
import { clearTiles } from './tilesets/survey.ts';
import type { ToolContext } from './tool.ts';

/** Waits until the data is read or the tiles are drawn. Throws the reason if they cannot be. */
export async function shown(item: Layer | Basemap, context: ToolContext) {
  const { layers, display, signal } = context;
  const { kind } = item.source;

  if (kind === 'vector' || kind === 'tileset') await layers.load(item as Layer, signal);
  if (kind === 'tileset') await clearTiles([item as Layer], context);
  if (kind === 'tiles' || kind === 'tileset') await untilAborted(display.view.idle(), signal);

  const status = layers.status(item);
  if (status.status === 'failed') throw new KasugaiError(status.problem.code, status.problem);
}

/** A layer that then fails stays switched on, so that its row shows the reason and a retry. */
export async function show(layer: Layer, context: ToolContext) {
  context.update(withVisibility(layer, true));
  await shown(layer, context);
}
