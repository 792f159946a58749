/** Tells when a computed layer no longer speaks for the layers that it was made from. */
import type { Layer, Making } from '../project/model.ts';
import type { Ready, Stale } from './dataset.ts';

type ReadyOf = (layer: Layer) => Ready | undefined;

/** A filter or a style leaves it as it is. Without a date, every new download counts as a change. */
const editionOf = ({ info, revision }: Ready) => info.modified ?? revision;

export function editionsOf(layers: readonly Layer[], readyOf: ReadyOf): Making['editions'] {
  return Object.fromEntries(
    layers.flatMap((layer) => {
      const ready = readyOf(layer);

      return Object.entries(
        layer.made?.editions ?? (ready ? { [layer.id]: editionOf(ready) } : {}),
      );
    }),
  );
}

export function outdated(made: Making, all: readonly Layer[], readyOf: ReadyOf): Stale | undefined {
  for (const source of all.filter(({ id }) => id in made.editions)) {
    const ready = readyOf(source);
    if (ready?.stale) return ready.stale;
    if (!ready || editionOf(ready) === made.editions[source.id]) continue;

    const problem = {
      code: 'unavailable' as const,
      en: `"${source.title}" has been updated since this layer was computed. Compute it again.`,
      ja: `このレイヤーを作成したあとに「${source.title}」が更新されました。もう一度作成してください。`,
    };

    return { problem, since: Date.parse(made.at) };
  }
}
