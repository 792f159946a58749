import type { Bbox, StyledDataset } from '../data/contract.ts';
import type { Layers } from '../layers/layers.ts';
import { bandOf } from '../scale.ts';
import { GeographicTilingScheme, type Scene } from './cesium.ts';
import { TileFeed } from './tile-feed.ts';
import { lighten, Preload, StandIns, swapLayers } from './vector-imagery.ts';

const MAX_ZOOM = 22;
/** People often make several changes in a row, and each one discards the stand-ins. */
const STAND_IN_DELAY_MS = 300;
const TILE_SIZE = 256;
/** Room around the data for its strokes, even when the whole globe is in view. */
const MARGIN_DEGREES = 10;

/** Keeping to the data's part of the world spares Cesium the tiles of the other hemisphere. */
function withMargin([west, south, east, north]: Bbox): Bbox | undefined {
  const isNearSeam = west > east || Math.max(-west, east) + MARGIN_DEGREES > 180;

  return isNearSeam
    ? undefined
    : [
        west - MARGIN_DEGREES,
        Math.max(south - MARGIN_DEGREES, -90),
        east + MARGIN_DEGREES,
        Math.min(north + MARGIN_DEGREES, 90),
      ];
}

/** The whole view has one scale, as in QGIS, so a limit takes effect everywhere at once. */
export function atScale(layers: StyledDataset[], viewScale: number): StyledDataset[] {
  return layers.map(({ key, style }) => ({ key, style: { ...style, viewScale } }));
}

/** All vector layers, as one imagery layer of tiles that the data worker paints. */
export class VectorTiles {
  private signature = '[]';
  /** What was last asked for, and the scales at which that would look different. */
  private asked?: { layers: StyledDataset[]; scale: number; limits: number[] };
  private shown?: TileFeed;
  /** The layers that are to replace `shown`, which stays until they are complete. */
  private wanted?: StyledDataset[];
  private next?: Preload;
  private standIns?: StandIns;
  private standInTimer?: number;

  constructor(
    private readonly scene: Scene,
    private readonly data: Pick<Layers, 'call'>,
    private readonly scale: () => number,
    private readonly arrived: () => void,
  ) {
    scene.preRender.addEventListener(() => this.shown && lighten(scene, this.shown.layer));
  }

  get isWaiting(): boolean {
    return Boolean(this.wanted ?? this.shown?.pending);
  }

  draw(layers: StyledDataset[]): void {
    const signature = JSON.stringify(layers);
    if (signature === this.signature) return;

    this.signature = signature;
    this.repaint(layers);
  }

  private repaint(layers: StyledDataset[]) {
    this.asked = { layers, scale: this.scale(), limits: [] };
    this.next?.release();
    this.next?.feed.layer.destroy();
    this.next = undefined;
    this.wanted = atScale(layers, this.asked.scale);

    if (layers.length === 0) this.show(undefined);
    else void this.preload(this.wanted);
  }

  /** Call after each frame. */
  afterFrame(isCameraMoving: boolean): void {
    const follow = () => this.scene.isDestroyed() || this.wanted || this.standIns?.followCamera();

    this.followScale();
    clearTimeout(this.standInTimer);
    this.standInTimer = window.setTimeout(follow, isCameraMoving ? 0 : STAND_IN_DELAY_MS);
    this.next?.followCamera();
    this.advanceSoon();
  }

  /** True if the camera has crossed a limit of scale, so that painting has begun anew. */
  private followScale(): boolean {
    if (!this.asked?.limits.length) return false;

    const { layers, scale, limits } = this.asked;
    const hasCrossed = bandOf(limits, scale) !== bandOf(limits, this.scale());
    if (hasCrossed) this.repaint(layers);

    return hasCrossed;
  }

  private async preload(layers: StyledDataset[]) {
    const [bbox, limits] = await Promise.all([
      this.data.call((engine) => engine.bounds(layers)).catch(() => null),
      this.data.call((engine) => engine.scaleLimits(layers)).catch(() => []),
    ]);
    if (this.wanted !== layers || this.scene.isDestroyed()) return;

    this.asked!.limits = limits;
    if (this.followScale()) return;

    const feed: TileFeed = new TileFeed({
      maxZoom: MAX_ZOOM,
      tileSize: TILE_SIZE,
      // The terrain's own grid: each of its tiles then takes one texture, not two or three.
      tilingScheme: new GeographicTilingScheme(),
      bbox: bbox ? withMargin(bbox) : undefined,
      tile: async (z, x, y) =>
        (await this.data.call((engine) => engine.drape(layers, z, x, y))) ??
        createImageBitmap(new ImageData(1, 1)),
      arrived: () => (feed === this.shown ? this.arrived() : this.advanceSoon()),
    });

    this.next = new Preload(this.scene, feed);
    this.next.followCamera();
    this.advance();
  }

  /** In a task of its own: outside any frame, and after Cesium has taken the tile that came. */
  private advanceSoon() {
    if (this.next) setTimeout(() => this.advance());
  }

  private advance() {
    const { next } = this;
    if (!next || this.scene.isDestroyed() || !next.advance()) return;

    this.next = undefined;
    this.show(next.feed);
    next.release();
  }

  private show(feed: TileFeed | undefined) {
    this.standIns?.release();
    this.standIns = feed && new StandIns(this.scene, feed);
    swapLayers(this.scene, this.shown?.layer, feed?.layer);
    this.shown = feed;
    this.wanted = undefined;
    this.arrived();
  }
}
