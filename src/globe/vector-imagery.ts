/** Makes the vector layer cheap to change and to draw, through private parts of Cesium. */
import type { ImageryLayer, Rectangle, TerrainProvider } from 'cesium';
import { radians } from '../ellipsoid.ts';
import { Cartesian3, type Scene } from './cesium.ts';
import type { TileFeed } from './tile-feed.ts';

/** A camera that keeps moving is followed for this many frames, so that a change shows in the end. */
const MAX_FOLLOWED_FRAMES = 10;
/** Seen more steeply than this, the ground is not foreshortened enough to need fine filtering. */
const STEEP_PITCH = radians(-70);

const COVERING_STRIDE = 3;
const MAX_LEVELS = 32;

interface Texture {
  width: number;
  sampler: object;
}

interface TileImagery {
  readyImagery?: { imageryLayer: ImageryLayer; texture?: Texture };
  loadingImagery?: { imageryLayer: ImageryLayer };
  processStateMachine(tile: TerrainTile, frameState: FrameState, skipLoading?: boolean): boolean;
  freeResources(): void;
}

interface TerrainTile {
  level: number;
  parent?: TerrainTile;
  rectangle: Rectangle;
  data: { imagery: TileImagery[] };
}

interface FrameState {
  afterRender: unknown[];
}

type SceneInternals = Scene & {
  frameState: FrameState;
  globe: {
    _surface: {
      _tilesToRender: TerrainTile[];
      forEachLoadedTile(visit: (tile: TerrainTile) => void): void;
      tileProvider: { loadTile(frameState: FrameState, tile: TerrainTile): void };
    };
  };
};

type LayerInternals = ImageryLayer & {
  _createTileImagerySkeletons(tile: TerrainTile, terrain: TerrainProvider): boolean;
};

/** Every third level comes first, from the finest: a few of those cover the widest area. */
const urgency = ({ level }: TerrainTile) =>
  level + (level % COVERING_STRIDE === 0 ? MAX_LEVELS : 0);

/** Keeps a layer's imagery for some terrain tiles loaded, whether or not Cesium is drawing them. */
class HeldImagery {
  /** For each of those tiles, a copy that holds the imagery. */
  protected readonly holders = new Map<TerrainTile, TerrainTile>();
  protected readonly scene: SceneInternals;
  private readonly layer: LayerInternals;

  constructor(
    scene: Scene,
    readonly feed: TileFeed,
  ) {
    this.scene = scene as SceneInternals;
    this.layer = feed.layer as LayerInternals;
  }

  release(tiles: Iterable<TerrainTile> = this.holders.keys()): void {
    for (const tile of tiles) {
      this.holders.get(tile)?.data.imagery.forEach((imagery) => imagery.freeResources());
      this.holders.delete(tile);
    }
  }

  protected hold(tiles: Iterable<TerrainTile>): void {
    for (const tile of tiles) {
      if (this.holders.has(tile)) continue;

      const holder = { level: tile.level, rectangle: tile.rectangle, data: { imagery: [] } };
      this.layer._createTileImagerySkeletons(holder, this.scene.globe.terrainProvider);
      this.holders.set(tile, holder);
    }
  }

  /** Asks for the holder's imagery, or uploads it if it has come. */
  protected load(holder: TerrainTile): void {
    for (const imagery of holder.data.imagery) {
      if (imagery.loadingImagery) imagery.processStateMachine(holder, this.scene.frameState);
    }
  }
}

/**
 * Loads a layer's textures for the view before the layer is on the globe. Left to itself, Cesium
 * moves imagery one step on per drawn frame, which costs some eight frames of the old picture.
 */
export class Preload extends HeldImagery {
  private followed = 0;

  followCamera(): void {
    if (this.followed++ <= MAX_FOLLOWED_FRAMES) this.hold(this.scene.globe._surface._tilesToRender);
  }

  /** True once nothing is on its way. */
  advance(): boolean {
    this.holders.forEach((holder) => this.load(holder));

    return this.feed.pending === 0;
  }
}

/**
 * Keeps the coarser tiles around the view loaded. Cesium shows one of them wherever a moving camera
 * outruns the painter; without them, a flood area would have holes during every flight.
 */
export class StandIns extends HeldImagery {
  private isBusy = false;

  followCamera(): void {
    const ancestors = new Set<TerrainTile>();

    for (const { parent } of this.scene.globe._surface._tilesToRender) {
      for (let tile = parent; tile; tile = tile.parent) ancestors.add(tile);
    }
    this.hold(ancestors);
    this.release([...this.holders.keys()].filter((tile) => !ancestors.has(tile)));
    this.advance();
  }

  /** One at a time, so that the tiles in view and the user's queries never queue behind them. */
  private advance() {
    if (this.isBusy) return;

    for (const holder of [...this.holders.values()].sort((a, b) => urgency(b) - urgency(a))) {
      const asked = this.feed.quietly(() => this.load(holder));
      if (asked.length === 0) continue;

      this.isBusy = true;
      // In a task of its own, once Cesium has taken the tile.
      void Promise.allSettled(asked).then(() => setTimeout(() => this.arrived()));

      return;
    }
  }

  private arrived() {
    const { scene, feed } = this;
    if (scene.isDestroyed()) return;

    this.isBusy = false;
    this.advance();

    // A tile that is cached out of view would be drawn once before it looked for its stand-in.
    scene.globe._surface.forEachLoadedTile((tile) => {
      for (const imagery of tile.data?.imagery ?? []) {
        if (imagery.loadingImagery?.imageryLayer !== feed.layer) continue;

        imagery.processStateMachine(tile, scene.frameState, true);
      }
    });
  }
}

/** Replaces a layer with a preloaded one, so that the next frame is the complete picture. */
export function swapLayers(scene: Scene, old?: ImageryLayer, next?: ImageryLayer): void {
  const { imageryLayers, frameState, globe } = scene as SceneInternals;
  const { _tilesToRender, tileProvider } = globe._surface;
  const queued = frameState.afterRender.length;

  if (old) imageryLayers.remove(old);
  if (next) imageryLayers.add(next);

  // Cesium queued a further frame for that change, in which it would attach the textures.
  frameState.afterRender.length = queued;
  for (const tile of _tilesToRender) tileProvider.loadTile(frameState, tile);
}

/** The sampler that Cesium gave each texture which now has a plain one. */
const fineSamplers = new WeakMap<Texture, object>();

function filter(texture: Texture, isSteep: boolean): void {
  const fine = fineSamplers.get(texture);

  if (isSteep && !fine) {
    const { CLAMP_TO_EDGE, LINEAR, LINEAR_MIPMAP_NEAREST } = WebGLRenderingContext;

    fineSamplers.set(texture, texture.sampler);
    texture.sampler = {
      wrapS: CLAMP_TO_EDGE,
      wrapT: CLAMP_TO_EDGE,
      minificationFilter: LINEAR_MIPMAP_NEAREST,
      magnificationFilter: LINEAR,
      maximumAnisotropy: 1,
    };
  } else if (!isSteep && fine) {
    fineSamplers.delete(texture);
    texture.sampler = fine;
  }
}

/**
 * Call before each frame. Cesium samples every texture of a terrain tile for each of its pixels, so
 * this takes away the empty ones, which are one pixel wide, and filters the others no more finely
 * than the view needs.
 */
export function lighten(scene: Scene, layer: ImageryLayer): void {
  // Reading Cesium's `pitch` moves the camera by a rounding error, which can ask for another frame.
  const { positionWC: eye, directionWC: ahead } = scene.camera;
  const isSteep = Cartesian3.dot(eye, ahead) < Cartesian3.magnitude(eye) * Math.sin(STEEP_PITCH);

  for (const { data } of (scene as SceneInternals).globe._surface._tilesToRender) {
    for (const imagery of [...data.imagery]) {
      const { readyImagery, loadingImagery } = imagery;
      const texture = readyImagery?.imageryLayer === layer && readyImagery.texture;
      if (!texture || loadingImagery) continue;

      if (texture.width > 1) {
        filter(texture, isSteep);
      } else {
        data.imagery.splice(data.imagery.indexOf(imagery), 1);
        imagery.freeResources();
      }
    }
  }
}
