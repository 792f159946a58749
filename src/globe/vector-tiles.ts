import type { ImageryLayer, Rectangle, TerrainProvider } from 'cesium';
import type { Bbox, StyledDataset } from '../data/contract.ts';
import type { Layers } from '../layers/layers.ts';
import type { Scene } from './cesium.ts';
import { TileFeed } from './tile-feed.ts';

const MAX_ZOOM = 23;
const TILE_SIZE = 256;
/** Room around the data for its strokes, even when the whole globe is in view. */
const MARGIN_DEGREES = 10;
/** A camera that keeps moving is followed for this many frames, so that a change shows in the end. */
const MAX_FOLLOWED_FRAMES = 10;

/*
 * Cesium moves a tile's imagery one step on per drawn frame, so a new layer would cost some eight
 * frames of the old picture. These private parts of it take the same steps without drawing.
 */
interface TileImagery {
  loadingImagery?: unknown;
  processStateMachine(tile: TerrainTile, frameState: FrameState): boolean;
  freeResources(): void;
}

interface TerrainTile {
  level: number;
  rectangle: Rectangle;
  data: { imagery: TileImagery[] };
}

interface ComputeCommand {
  execute(engine: unknown): void;
}

interface FrameState {
  afterRender: unknown[];
}

type SceneInternals = Scene & {
  frameState: FrameState;
  _computeEngine: unknown;
  globe: {
    _surface: {
      _tilesToRender: TerrainTile[];
      tileProvider: { loadTile(frameState: FrameState, tile: TerrainTile): void };
    };
  };
};

type LayerInternals = ImageryLayer & {
  queueReprojectionCommands(into: { commandList: ComputeCommand[] }): void;
  _createTileImagerySkeletons(tile: TerrainTile, terrain: TerrainProvider): boolean;
};

/** Loads a layer's textures for the view before the layer is on the globe. */
class Preload {
  /** For each terrain tile in view, a copy that holds the layer's imagery and keeps it cached. */
  private readonly holders = new Map<TerrainTile, TerrainTile>();
  private readonly layer: LayerInternals;
  private followed = 0;

  constructor(
    private readonly scene: SceneInternals,
    readonly feed: TileFeed,
  ) {
    this.layer = feed.layer as LayerInternals;
  }

  followCamera(): void {
    const { globe } = this.scene;
    if (this.followed++ > MAX_FOLLOWED_FRAMES) return;

    for (const tile of globe._surface._tilesToRender) {
      if (this.holders.has(tile)) continue;

      const holder = { level: tile.level, rectangle: tile.rectangle, data: { imagery: [] } };
      this.layer._createTileImagerySkeletons(holder, globe.terrainProvider);
      this.holders.set(tile, holder);
    }
  }

  /** Asks for what is missing and uploads what has come. True once nothing is on its way. */
  advance(): boolean {
    for (const holder of this.holders.values()) {
      for (const imagery of holder.data.imagery) {
        if (imagery.loadingImagery) imagery.processStateMachine(holder, this.scene.frameState);
      }
    }

    // Tiles that reach a pole are reprojected on the GPU first.
    const commandList: ComputeCommand[] = [];
    this.layer.queueReprojectionCommands({ commandList });
    for (const command of commandList) command.execute(this.scene._computeEngine);

    return this.feed.pending === 0;
  }

  release(): void {
    for (const { data } of this.holders.values()) {
      for (const imagery of data.imagery) imagery.freeResources();
    }
  }
}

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

/** All vector layers, as one imagery layer of tiles that the data worker paints. */
export class VectorTiles {
  private readonly scene: SceneInternals;
  private signature = '[]';
  private shown?: TileFeed;
  /** The layers that are to replace `shown`, which stays until they are complete. */
  private wanted?: StyledDataset[];
  private next?: Preload;

  constructor(
    scene: Scene,
    private readonly data: Pick<Layers, 'call'>,
    private readonly arrived: () => void,
  ) {
    this.scene = scene as SceneInternals;
  }

  get isWaiting(): boolean {
    return Boolean(this.wanted ?? this.shown?.pending);
  }

  draw(layers: StyledDataset[]): void {
    const signature = JSON.stringify(layers);
    if (signature === this.signature) return;

    this.signature = signature;
    this.next?.release();
    this.next?.feed.layer.destroy();
    this.next = undefined;
    this.wanted = [...layers];

    if (layers.length === 0) this.show(undefined);
    else void this.preload(this.wanted);
  }

  /** Call after each frame. */
  afterFrame(): void {
    this.next?.followCamera();
    this.advanceSoon();
  }

  private async preload(layers: StyledDataset[]) {
    const bbox = await this.data.call((engine) => engine.bounds(layers)).catch(() => null);
    if (this.wanted !== layers || this.scene.isDestroyed()) return;

    const feed: TileFeed = new TileFeed({
      maxZoom: MAX_ZOOM,
      tileSize: TILE_SIZE,
      bbox: bbox ? withMargin(bbox) : undefined,
      tile: async (z, x, y) =>
        (await this.data.call((engine) => engine.paint(layers, z, x, y))) ??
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
    const { imageryLayers, frameState, globe } = this.scene;
    const { _tilesToRender, tileProvider } = globe._surface;
    const queued = frameState.afterRender.length;

    if (this.shown) imageryLayers.remove(this.shown.layer);
    if (feed) imageryLayers.add(feed.layer);
    this.shown = feed;
    this.wanted = undefined;

    // Cesium queued a second frame for that change. With the textures attached now, one is enough.
    frameState.afterRender.length = queued;
    for (const tile of _tilesToRender) tileProvider.loadTile(frameState, tile);
    this.arrived();
  }
}
