import type { Bbox, StyledDataset, Symbology } from '../data/contract.ts';
import type { Layer } from '../project/model.ts';
import { isVisible, layersOf } from '../project/state.ts';
import type { Store } from '../project/store.ts';
import type { Layers } from './layers.ts';

export const HIGHLIGHT_COLOR = '#d6007e';
/** Highlighted features are larger as well, for those who cannot tell the colour. */
const GROWTH = { point: 1.25, line: 3 };

/** Some features of a layer, by their indexes in the whole of it. */
export interface Highlighted {
  layer: Layer;
  indexes: Uint32Array;
}

interface Subset {
  key: string;
  layerId: string;
  /** The dataset that it is a part of. */
  wholeKey: string;
  wasVisible: boolean;
}

function emphasised({ point, line, ...rest }: Symbology): Symbology {
  // More fill would make an area look like another class of its layer.
  return {
    ...rest,
    point: { ...point, color: HIGHLIGHT_COLOR, size: point.size * GROWTH.point, opacity: 1 },
    line: { color: HIGHLIGHT_COLOR, width: line.width + GROWTH.line, opacity: 1 },
    polygon: {
      fill: HIGHLIGHT_COLOR,
      fillOpacity: 0.08,
      stroke: HIGHLIGHT_COLOR,
      strokeWidth: 4,
      strokeOpacity: 1,
    },
    opacity: 1,
    solid: rest.solid && `${rest.solid} highlight`,
    cluster: false,
    hidden: undefined,
    minScale: undefined,
    maxScale: undefined,
  };
}

/** Features that are drawn over everything. In the worker, each layer's are a dataset of their own. */
export class Highlights {
  subsets: readonly Subset[] = [];
  private made = 0;
  private latest?: readonly Subset[];

  constructor(
    private readonly store: Store,
    private readonly layers: Layers,
    private readonly changed: () => void,
  ) {}

  /** In the style that each layer has now, which knows whether a shelter's status is current. */
  get styled(): StyledDataset[] {
    return this.subsets.flatMap(({ key, layerId }) => {
      const layer = this.layerOf(layerId);
      const own = layer && (this.layers.styled(layer) ?? this.layers.whole(layer));

      return own ? { key, style: emphasised(own.style) } : [];
    });
  }

  /** The old ones stay until the new ones are ready. Resolves with the box around them. */
  async replace(wanted: readonly Highlighted[]): Promise<Bbox | null> {
    const parts = wanted.flatMap(({ layer, indexes }) => {
      const whole = this.layers.whole(layer);
      if (!whole || indexes.length === 0) return [];

      const subset: Subset = {
        key: `highlight-${this.made++}`,
        layerId: layer.id,
        wholeKey: whole.key,
        wasVisible: isVisible(this.store.state, layer),
      };

      return { subset, indexes };
    });
    const subsets = (this.latest = parts.map(({ subset }) => subset));

    try {
      await Promise.all(
        parts.map(({ subset: { key, wholeKey }, indexes }) =>
          this.layers.call((engine) => engine.subset(key, wholeKey, indexes)),
        ),
      );
      if (this.latest === subsets) this.show(subsets);
    } finally {
      if (this.subsets !== subsets) this.free(subsets);
    }

    return this.subsets.length > 0 && this.subsets === subsets
      ? this.layers.call((engine) => engine.bounds(this.styled))
      : null;
  }

  /** Ends the highlight if one of its layers has gone, been switched off, or has other data. */
  check(): void {
    const { state } = this.store;
    const isCurrent = ({ layerId, wholeKey, wasVisible }: Subset) => {
      const layer = this.layerOf(layerId);

      return (
        layer &&
        this.layers.whole(layer)?.key === wholeKey &&
        (!wasVisible || isVisible(state, layer))
      );
    };

    if (!this.subsets.every(isCurrent)) this.show([]);
  }

  private layerOf(id: string): Layer | undefined {
    return layersOf(this.store.state).find((layer) => layer.id === id);
  }

  private show(subsets: readonly Subset[]) {
    const old = this.subsets;
    if (old.length + subsets.length === 0) return;

    this.subsets = subsets;
    this.changed();
    this.free(old);
  }

  private free(subsets: readonly Subset[]) {
    for (const { key } of subsets) this.layers.call((engine) => engine.drop(key)).catch(() => {});
  }
}
