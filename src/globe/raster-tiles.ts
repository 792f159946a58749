import { assetUrl } from '../assets.ts';
import { KasugaiError, problemOf, type Problem } from '../errors.ts';
import type { TileLayer, ViewListener } from '../layers/view.ts';
import { HttpError, request, SilenceError, type Address } from '../network.ts';
import { tileUrl } from '../project/paths.ts';
import { GeographicTilingScheme, type Scene } from './cesium.ts';
import { BITMAP_OPTIONS, TileFeed } from './tile-feed.ts';

const WORLD_TILES = 'cesium/Assets/Textures/NaturalEarthII/';
/** Closer than this, the world image is a blur. */
const WORLD_TERRAIN_LEVEL = 5;

async function fetchTile(address: Address, tile: [number, number, number], signal: AbortSignal) {
  const response = await request({ ...address, url: tileUrl(address.url, ...tile) }, { signal });
  const blob = await response.blob();

  return createImageBitmap(blob, BITMAP_OPTIONS).catch(() => {
    throw new KasugaiError('invalidData', {
      en: `${new URL(response.url).host} answered with something other than an image.`,
      ja: `${new URL(response.url).host} から画像ではないデータが返されました。`,
    });
  });
}

/** How one layer's tiles have fared since the last report. */
class Tally {
  private everLoaded = false;
  private loaded = false;
  private missing?: Problem;
  private failure?: Problem;
  /** A silent server is not asked again until this has been reported: each try takes so long. */
  private silence?: SilenceError;

  async count(fetchIt: () => Promise<ImageBitmap>): Promise<ImageBitmap> {
    if (this.silence) throw this.silence;

    try {
      const bitmap = await fetchIt();
      this.everLoaded = this.loaded = true;

      return bitmap;
    } catch (error) {
      if (error instanceof SilenceError) this.silence = error;
      if (error instanceof HttpError && error.status === 404) this.missing = error.problem;
      else this.failure = problemOf(error);
      throw error;
    }
  }

  /** Tile sets have gaps, so a missing tile is a fault only where none has ever come. */
  settle(): Problem | undefined {
    const problem = this.failure ?? (this.everLoaded ? undefined : this.missing);
    const wasSilent = Boolean(this.silence);

    this.silence = undefined;
    if (wasSilent) this.loaded = false;
    if (!this.loaded) return problem;

    this.loaded = false;
    this.failure = undefined;

    return undefined;
  }
}

/** The basemap and the tile layers, over a world image that needs no network. */
export class RasterTiles {
  private readonly drawn = new Map<string, { feed: TileFeed; tally: Tally }>();
  private readonly world: TileFeed;

  constructor(
    private readonly scene: Scene,
    private readonly listener: ViewListener,
    private readonly arrived: () => void,
  ) {
    const world: Address = {
      url: `${assetUrl(WORLD_TILES)}{z}/{x}/{-y}.jpg`,
      credentials: 'same-origin',
    };

    this.world = new TileFeed({
      maxZoom: 2,
      tileSize: 256,
      tilingScheme: new GeographicTilingScheme(),
      maximumTerrainLevel: WORLD_TERRAIN_LEVEL,
      tile: (z, x, y, signal) => fetchTile(world, [z, x, y], signal),
      arrived,
    });
    this.world.layer.show = false;
    scene.imageryLayers.add(this.world.layer);
  }

  get isWaiting(): boolean {
    return this.world.pending > 0 || [...this.drawn.values()].some(({ feed }) => feed.pending > 0);
  }

  /** `layers` run from the bottom up. They stay under any imagery that others have added. */
  draw(layers: readonly TileLayer[], showWorld: boolean): void {
    const { imageryLayers } = this.scene;

    this.world.layer.show = showWorld;
    for (const [key, { feed }] of this.drawn) {
      if (layers.some((layer) => layer.key === key)) continue;

      feed.stop();
      imageryLayers.remove(feed.layer);
      this.drawn.delete(key);
    }

    for (const [index, layer] of layers.entries()) {
      const { feed } = this.drawn.get(layer.key) ?? this.add(layer, index + 1);

      while (imageryLayers.indexOf(feed.layer) > index + 1) imageryLayers.lower(feed.layer);
    }
  }

  /** Call when every tile in view has been tried. */
  report(): void {
    for (const [key, { tally }] of [...this.drawn]) this.listener.tilesSettled(key, tally.settle());
  }

  stop(): void {
    this.world.stop();
    this.drawn.forEach(({ feed }) => feed.stop());
  }

  private add(layer: TileLayer, index: number) {
    const tally = new Tally();
    const feed = new TileFeed({
      ...layer,
      // Given a minimum level, Cesium would ask for all of that level's tiles from far away.
      tile: (z, x, y, signal) =>
        z < layer.minZoom
          ? Promise.reject(new RangeError('Under the minimum zoom'))
          : tally.count(() => fetchTile(layer, [z, x, y], signal)),
      arrived: this.arrived,
    });

    this.scene.imageryLayers.add(feed.layer, index);
    this.drawn.set(layer.key, { feed, tally });

    return { feed, tally };
  }
}
