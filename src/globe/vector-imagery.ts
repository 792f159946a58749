/** Makes the vector layer cheap to change and to draw, through private parts of Cesium. */
import type { ImageryLayer, Rectangle, TerrainProvider } from 'cesium';
import { radians } from '../ellipsoid.ts';
import type { Scene } from './cesium.ts';
import type { TileFeed } from './tile-feed.ts';

/** A camera that keeps moving is followed for this many frames, so that a change shows in the end. */
const MAX_FOLLOWED_FRAMES = 10;
/** Seen more steeply than this, the ground is not foreshortened enough to need fine filtering. */
const STEEP_PITCH = radians(-70);

interface Texture {
  width: number;
  sampler: object;
}

interface TileImagery {
  readyImagery?: { imageryLayer: ImageryLayer; texture?: Texture };
  loadingImagery?: unknown;
  processStateMachine(tile: TerrainTile, frameState: FrameState): boolean;
  freeResources(): void;
}

interface TerrainTile {
  level: number;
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
      tileProvider: { loadTile(frameState: FrameState, tile: TerrainTile): void };
    };
  };
};

type LayerInternals = ImageryLayer & {
  _createTileImagerySkeletons(tile: TerrainTile, terrain: TerrainProvider): boolean;
};

/**
 * Loads a layer's textures for the view before the layer is on the globe. Left to itself, Cesium
 * moves imagery one step on per drawn frame, which costs some eight frames of the old picture.
 */
export class Preload {
  /** For each terrain tile in view, a copy that holds the layer's imagery and keeps it cached. */
  private readonly holders = new Map<TerrainTile, TerrainTile>();
  private readonly scene: SceneInternals;
  private readonly layer: LayerInternals;
  private followed = 0;

  constructor(
    scene: Scene,
    readonly feed: TileFeed,
  ) {
    this.scene = scene as SceneInternals;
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

    return this.feed.pending === 0;
  }

  release(): void {
    for (const { data } of this.holders.values()) {
      for (const imagery of data.imagery) imagery.freeResources();
    }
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
  const isSteep = scene.camera.pitch < STEEP_PITCH;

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
