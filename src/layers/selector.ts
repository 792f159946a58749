import type { FeatureRef, FeatureRow, Position } from '../data/contract.ts';
import { vectorSourceOf } from '../project/lookup.ts';
import type { Layer } from '../project/model.ts';
import type { Highlights } from './highlights.ts';
import type { Layers } from './layers.ts';

export interface Selection {
  layer: Layer;
  feature: FeatureRow;
}

/** The feature whose popup is open, and the ringed spot. */
export class Selector {
  selection?: Selection;
  spot?: Position;
  /** The dataset that the selection was read from. */
  private selectedIn?: string;
  private clicks = 0;

  constructor(
    private readonly layers: Layers,
    private readonly highlights: Highlights,
    private readonly shownLayers: () => Layer[],
    private readonly changed: (what: 'select' | 'spot') => void,
  ) {}

  select(selection?: Selection, spot: Position | undefined = selection?.feature): void {
    const isOther = this.selection !== selection;

    this.selection = selection;
    this.selectedIn = selection && this.layers.whole(selection.layer)?.key;
    this.spot = spot && { latitude: spot.latitude, longitude: spot.longitude };
    this.changed(isOther ? 'select' : 'spot');
  }

  selectInTileset(layerId?: string, feature?: FeatureRow): void {
    const layer = this.shownLayers().find(({ id }) => id === layerId);

    this.clicks++;
    this.select(layer && feature && { layer, feature });
  }

  async selectHit(hit?: FeatureRef & { at: Position }): Promise<void> {
    const click = ++this.clicks;
    const subset = this.highlights.subsets.find(({ key }) => key === hit?.key);
    const layer = this.shownLayers().find(
      (one) => one.id === subset?.layerId || (hit && this.layers.styled(one)?.key === hit.key),
    );
    if (!hit) void this.highlights.replace([]);
    if (!hit || !layer) return this.select();

    const { label } = vectorSourceOf(layer).style;
    const whole = this.layers.whole(layer)?.key;
    const feature = await this.layers.call((engine) =>
      engine.feature(subset?.wholeKey ?? hit.key, hit.index, label, whole),
    );
    if (click !== this.clicks) return;

    this.select({ layer, feature }, feature.kind === 'point' ? feature : hit.at);
  }

  /** After an update or a filter, shows the feature's new values, or closes its popup if it is gone. */
  async renew(layer: Layer): Promise<void> {
    const { selection, selectedIn } = this;
    const whole = this.layers.whole(layer);
    if (!selection || !whole || whole.key === selectedIn) return;

    this.selectedIn = whole.key;
    const feature = await this.layers
      .call((engine) => engine.renew(whole.key, selection.feature, whole.style.label))
      .catch(() => undefined);
    if (this.selection !== selection) return;

    if (!feature) return this.select();
    if (JSON.stringify(feature) === JSON.stringify(selection.feature)) return;

    const isInPlace = feature.bbox.join() === selection.feature.bbox.join();
    this.select({ layer, feature }, isInPlace ? this.spot : feature);
  }
}
