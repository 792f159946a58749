import type { Bbox, Marker, StyledDataset } from '../data/contract.ts';
import type { Layers } from '../layers/layers.ts';

const NOTHING = 'nothing';

/** Keeps asking the data worker for the markers of the current view, one request at a time. */
export class MarkerQuery {
  isWaiting = false;
  private layers: StyledDataset[] = [];
  private asked = '';

  constructor(
    private readonly data: Pick<Layers, 'call'>,
    private readonly sight: () => { view: Bbox; metersPerPixel: number } | undefined,
    private readonly received: (markers: Marker[]) => void,
  ) {}

  setLayers(layers: StyledDataset[]): void {
    this.layers = layers;
    this.refresh();
  }

  /** Asks again if the layers or the view have changed. */
  refresh(): void {
    const { layers } = this;
    if (this.isWaiting || (layers.length === 0 && this.asked === NOTHING)) return;

    const sight = this.sight();
    const question = layers.length > 0 ? JSON.stringify([layers, sight]) : NOTHING;
    if (!sight || question === this.asked) return;

    this.asked = question;
    if (layers.length === 0) return this.received([]);

    this.isWaiting = true;
    void this.data
      .call((engine) => engine.markers(layers, sight.view, sight.metersPerPixel))
      // A dataset was dropped meanwhile; the picture that follows asks anew.
      .catch(() => [])
      .then((markers) => {
        this.isWaiting = false;
        this.received(markers);
        this.refresh();
      });
  }
}
