import type { StyledDataset } from '../data/contract.ts';
import type { Layers } from '../layers/layers.ts';
import type { Scene } from './cesium.ts';
import { TileFeed } from './tile-feed.ts';

const MAX_ZOOM = 23;
const TILE_SIZE = 256;
/** With a slow basemap the globe is never done, so a feed that asks for nothing more counts as drawn. */
const QUIET_FRAMES = 3;

/** All vector layers, as one imagery layer of tiles that the data worker paints. */
export class VectorTiles {
  private signature = '[]';
  private shown?: TileFeed;
  /** Loads unseen, and replaces `shown` when it is complete, so that nothing flickers. */
  private next?: TileFeed;

  constructor(
    private readonly scene: Scene,
    private readonly data: Pick<Layers, 'call'>,
    private readonly arrived: () => void,
  ) {}

  get isWaiting(): boolean {
    return Boolean(this.shown?.pending || this.next?.pending);
  }

  draw(layers: StyledDataset[]): void {
    const signature = JSON.stringify(layers);
    if (signature === this.signature) return;

    this.signature = signature;
    this.remove(this.next);
    this.next = undefined;

    if (layers.length === 0) {
      this.remove(this.shown);
      this.shown = undefined;
    } else if (this.shown) {
      this.next = this.add(layers, 0);
    } else {
      this.shown = this.add(layers, 1);
    }
  }

  /** Call after each frame. */
  afterFrame(): void {
    const { next } = this;
    if (!next || next.pending > 0) return;
    if (!this.scene.globe.tilesLoaded && ++next.quietFrames < QUIET_FRAMES) return;

    this.remove(this.shown);
    next.layer.alpha = 1;
    this.shown = next;
    this.next = undefined;
    this.arrived();
  }

  private add(layers: StyledDataset[], opacity: number): TileFeed {
    const feed = new TileFeed({
      maxZoom: MAX_ZOOM,
      tileSize: TILE_SIZE,
      opacity,
      tile: async (z, x, y) =>
        (await this.data.call((engine) => engine.paint(layers, z, x, y))) ??
        createImageBitmap(new ImageData(1, 1)),
      arrived: this.arrived,
    });

    this.scene.imageryLayers.add(feed.layer);

    return feed;
  }

  private remove(feed?: TileFeed) {
    if (feed) this.scene.imageryLayers.remove(feed.layer);
  }
}
