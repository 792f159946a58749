import type { ImageryProvider, TilingScheme } from 'cesium';
import type { Bbox } from '../data/contract.ts';
import { CesiumEvent, ImageryLayer, Rectangle, WebMercatorTilingScheme } from './cesium.ts';

/** More than this at once would keep fetching a view that the camera has left. */
const MAX_PENDING = 12;

/** Cesium takes a bitmap's rows from the bottom up, and blends it itself. */
export const BITMAP_OPTIONS: ImageBitmapOptions = {
  imageOrientation: 'flipY',
  premultiplyAlpha: 'none',
};

export interface FeedOptions {
  maxZoom: number;
  tileSize: number;
  bbox?: Bbox;
  opacity?: number;
  tilingScheme?: TilingScheme;
  /** Not drawn once the globe is divided more finely than this. */
  maximumTerrainLevel?: number;
  /** A rejection makes Cesium show the tile's nearest ancestor in its place. */
  tile(z: number, x: number, y: number, signal: AbortSignal): Promise<ImageBitmap>;
  arrived(): void;
}

/** One Cesium imagery layer whose tiles come from a function. */
export class TileFeed {
  readonly layer: ImageryLayer;
  pending = 0;
  private aside?: (tile: Promise<unknown>) => void;
  private readonly life = new AbortController();

  constructor(private readonly options: FeedOptions) {
    const { maxZoom, tileSize, bbox, opacity = 1, maximumTerrainLevel } = options;
    const tilingScheme = options.tilingScheme ?? new WebMercatorTilingScheme();
    const errorEvent = new CesiumEvent();
    // With no listener, Cesium logs every missing tile.
    errorEvent.addEventListener(() => {});

    const provider = {
      tilingScheme,
      rectangle: tilingScheme.rectangle,
      tileWidth: tileSize,
      tileHeight: tileSize,
      minimumLevel: 0,
      maximumLevel: maxZoom,
      hasAlphaChannel: true,
      errorEvent,
      requestImage: (x: number, y: number, z: number) => this.request(z, x, y),
    };

    this.layer = new ImageryLayer(provider as unknown as ImageryProvider, {
      alpha: opacity,
      rectangle: bbox && Rectangle.fromDegrees(...bbox),
      maximumTerrainLevel,
    });
    // Cesium stretches the edge of the lowest layer over the rest of the globe.
    this.layer.isBaseLayer = () => false;
  }

  stop(): void {
    this.life.abort();
  }

  /** Runs `ask`, and returns the tiles that it asked for. Nothing waits for those, or redraws. */
  quietly(ask: () => void): Promise<unknown>[] {
    const tiles: Promise<unknown>[] = [];

    this.aside = (tile) => tiles.push(tile);
    ask();
    this.aside = undefined;

    return tiles;
  }

  private request(z: number, x: number, y: number) {
    if (this.aside) {
      const tile = this.options.tile(z, x, y, this.life.signal);
      this.aside(tile);

      return tile;
    }
    if (this.pending >= MAX_PENDING) return undefined;

    this.pending++;

    return this.options.tile(z, x, y, this.life.signal).finally(() => {
      this.pending--;
      this.options.arrived();
    });
  }
}
