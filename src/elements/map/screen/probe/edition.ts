import type { Layer } from '../../../../project/model.ts';
import { isVisible } from '../../../../project/state.ts';
import type { Ui } from '../ui.ts';

/** Changes whenever an answer from these layers may: with their data, or with how current it is. */
export function editionOf({ session: { layers, store } }: Ui, from: readonly Layer[]): string {
  return JSON.stringify(
    from.map((layer) => [
      layer.id,
      layer.filter,
      isVisible(store.state, layer),
      layers.whole(layer)?.key,
      layer.source.kind === 'vector' && !!layers.info(layer) && !!layers.problem(layer),
    ]),
  );
}
