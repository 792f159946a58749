/** What is draped on 3D Tiles, as one imagery layer: a tile can take only ten textures. */
import type { ImageryLayer } from 'cesium';
import type { Bbox } from '../data/contract.ts';
import type { Picture, TileLayer } from '../layers/view.ts';
import { scaleOf } from '../project/footprint.ts';
import { bandOf } from '../scale.ts';
import { mercatorOf, tileReader } from '../services/tiles.ts';
import type { GlobeContext } from './part.ts';
import { BITMAP_OPTIONS, TileFeed } from './tile-feed.ts';
import { atScale } from './vector-tiles.ts';

const MAX_ZOOM = 21;
/** Cesium covers a whole 3D tile with about one picture, so that is made of four of the next level. */
const QUARTERS = [0, 1, 2, 3].map((at) => [at % 2, Math.floor(at / 2)] as const);
const QUARTER_SIZE = 256;
/** Where a tile is missing, one this many levels coarser may stand in. */
const MAX_FALLBACK = 6;
const MERCATOR_LIMIT = 85;
/** Cesium uploads a picture in one frame, and first uses it in the next. */
const FRAMES_TO_SHOW = 2;

/** Rows run from the bottom up, as in every bitmap for Cesium. */
interface Sheet {
  read(z: number, x: number, y: number, signal: AbortSignal): Promise<ImageBitmap | null>;
  opacity: number;
  minZoom: number;
  maxZoom: number;
  bbox?: Bbox;
}

/** The part of a sheet that covers one tile, as a step of drawing in a square of side 1. */
async function coatOf(sheet: Sheet, z: number, x: number, y: number, signal: AbortSignal) {
  const finest = Math.min(z, sheet.maxZoom);

  for (let level = finest; level >= Math.max(sheet.minZoom, finest - MAX_FALLBACK); level--) {
    const span = 2 ** (z - level);
    const bitmap = await sheet
      .read(level, Math.floor(x / span), Math.floor(y / span), signal)
      .catch(() => undefined);
    if (bitmap === null) return;
    if (!bitmap) continue;

    return (context: OffscreenCanvasRenderingContext2D) => {
      const [west, south, east, north] = sheet.bbox ?? [-180, -90, 180, 90];
      const corner = (longitude: number, latitude: number) => {
        const at = mercatorOf({
          longitude,
          latitude: Math.max(-MERCATOR_LIMIT, Math.min(MERCATOR_LIMIT, latitude)),
        });

        return [(longitude / 360 + 0.5) * 2 ** z - x, 1 - (at.y * 2 ** z - y)].map((one) =>
          Math.max(0, Math.min(1, one)),
        );
      };
      const [left = 0, bottom = 0] = corner(west, south);
      const [right = 1, top = 1] = corner(east, north);

      context.beginPath();
      context.rect(left, bottom, right - left, top - bottom);
      context.clip();
      context.globalAlpha = sheet.opacity;
      context.drawImage(bitmap, -(x % span), (y % span) + 1 - span, span, span);
      bitmap.close();
    };
  }
}

async function compose(sheets: Sheet[], z: number, x: number, y: number, signal: AbortSignal) {
  const context = new OffscreenCanvas(2 * QUARTER_SIZE, 2 * QUARTER_SIZE).getContext('2d', {
    willReadFrequently: true,
  })!;
  let isEmpty = true;

  await Promise.all(
    QUARTERS.map(async ([across, down]) => {
      const coats = sheets.map((sheet) =>
        coatOf(sheet, z + 1, 2 * x + across, 2 * y + down, signal),
      );

      for (const coat of (await Promise.all(coats)).filter((one) => !!one)) {
        context.save();
        context.scale(QUARTER_SIZE, QUARTER_SIZE);
        context.translate(across, 1 - down);
        coat(context);
        context.restore();
        isEmpty = false;
      }
    }),
  );

  return createImageBitmap(isEmpty ? new ImageData(1, 1) : context.canvas, {
    premultiplyAlpha: 'none',
  });
}

const sheetOf = (layer: TileLayer): Sheet => ({
  ...layer,
  read: tileReader(layer, { bitmap: BITMAP_OPTIONS }),
});

export class Drape {
  private feed?: TileFeed;
  private signature = '';
  private asked?: Promise<void>;
  private owedFrames = 0;

  constructor(
    private readonly context: GlobeContext,
    private readonly changed: () => void,
  ) {
    context.scene.postRender.addEventListener(() => {
      if (this.owedFrames > 0 && --this.owedFrames > 0) context.loop.invalidate();
    });
    context.signal.addEventListener('abort', () => this.feed?.stop());
  }

  get layer(): ImageryLayer | undefined {
    return this.feed?.layer;
  }

  get isWaiting(): boolean {
    return !!this.asked || !!this.feed?.pending;
  }

  draw(picture: Picture): void {
    const {
      data,
      camera,
      ground,
      scene: { canvas },
      signal,
    } = this.context;
    const { scene, basemap, tilesets } = picture;
    const isWanted = tilesets.length > 0;
    const vectors =
      isWanted && scene.drapeVectors
        ? picture.vectors.filter(({ key }) => !tilesets[0]!.undraped.includes(key))
        : [];
    const rasters = [
      ...(isWanted && scene.drapeBasemap && typeof basemap !== 'string' ? [basemap] : []),
      ...(isWanted && scene.drapeTiles ? picture.tiles.toReversed() : []),
    ];
    const scale = scaleOf(
      camera.pose,
      { width: canvas.clientWidth, height: canvas.clientHeight },
      ground,
    );
    const limits =
      vectors.length > 0 ? data.call((engine) => engine.scaleLimits(vectors)) : Promise.resolve([]);

    const asked = limits
      .catch(() => [])
      .then((found) => {
        if (this.asked !== asked || signal.aborted) return;

        const signature = JSON.stringify([rasters, vectors, bandOf(found, scale)]);
        const scaled = atScale(vectors, scale);
        const painted: Sheet = {
          read: (z, x, y) => data.call((engine) => engine.paint(scaled, z, x, y)).catch(() => null),
          opacity: 1,
          minZoom: 0,
          maxZoom: Infinity,
        };

        this.asked = undefined;
        if (signature !== this.signature)
          this.replace([...rasters.map(sheetOf), ...(vectors.length > 0 ? [painted] : [])]);
        this.signature = signature;
      });

    this.asked = asked;
  }

  private replace(sheets: Sheet[]) {
    const options = {
      maxZoom: MAX_ZOOM,
      tileSize: 2 * QUARTER_SIZE,
      tile: compose.bind(null, sheets),
      arrived: () => {
        this.owedFrames = FRAMES_TO_SHOW;
        this.context.loop.invalidate();
      },
    };

    this.feed?.stop();
    this.feed = sheets.length > 0 ? new TileFeed(options) : undefined;
    this.changed();
  }
}
