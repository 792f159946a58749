import { assetUrl } from '../assets.ts';
import type { Problem } from '../errors.ts';
import type { TileLayer, ViewListener } from '../layers/view.ts';
import { tileReader } from '../services/tiles.ts';
import { GeographicTilingScheme, type Scene } from './cesium.ts';
import { BITMAP_OPTIONS, TileFeed } from './tile-feed.ts';
import { Tally } from './tile-tally.ts';

const WORLD_TILES = 'cesium/Assets/Textures/NaturalEarthII/';
/** Closer than this, the world image is a blur. */
const WORLD_TERRAIN_LEVEL = 5;
const UNADJUSTED = { brightness: 1, contrast: 1, saturation: 1, hue: 0 };

interface Edition {
  feed: TileFeed;
  tally: Tally;
}

interface Drawn {
  layer: TileLayer;
  shown: Edition;
  /** Newer tiles, unseen until all in view are in. */
  coming?: Edition;
  /** Why the latest edition could not replace the one that is shown. */
  stale?: Problem;
}

const editionsOf = ({ shown, coming }: Drawn) => (coming ? [shown, coming] : [shown]);

function dress({ layer: { opacity, adjust }, shown, coming }: Drawn) {
  for (const [name, neutral] of Object.entries(UNADJUSTED) as [keyof typeof UNADJUSTED, number][]) {
    shown.feed.layer[name] = adjust?.[name] ?? neutral;
  }
  shown.feed.layer.alpha = opacity;
  if (coming) coming.feed.layer.alpha = 0;
}

/** The basemap and the tile layers, over a world image that needs no network. */
export class RasterTiles {
  private readonly drawn = new Map<string, Drawn>();
  private readonly world: TileFeed;

  constructor(
    private readonly scene: Scene,
    private readonly listener: ViewListener,
    private readonly arrived: () => void,
  ) {
    const world = {
      url: `${assetUrl(WORLD_TILES)}{z}/{x}/{-y}.jpg`,
      credentials: 'same-origin',
    } as const;

    this.world = new TileFeed({
      maxZoom: 2,
      tileSize: 256,
      tilingScheme: new GeographicTilingScheme(),
      maximumTerrainLevel: WORLD_TERRAIN_LEVEL,
      tile: tileReader(world, { bitmap: BITMAP_OPTIONS }),
      arrived,
    });
    this.world.layer.show = false;
    scene.imageryLayers.add(this.world.layer);
  }

  get isWaiting(): boolean {
    return this.feeds.some(({ pending }) => pending > 0);
  }

  /** `layers` run from the bottom up. They stay under any imagery that others have added. */
  draw(layers: readonly TileLayer[], showWorld: boolean): void {
    const { imageryLayers } = this.scene;

    this.world.layer.show = showWorld;
    for (const [key, drawn] of this.drawn) {
      if (layers.some((layer) => layer.key === key)) continue;

      editionsOf(drawn).forEach((edition) => this.remove(edition));
      this.drawn.delete(key);
    }

    const editions = layers.map((layer) => this.update(layer)).flatMap(editionsOf);
    for (const [index, { feed }] of editions.entries()) {
      while (imageryLayers.indexOf(feed.layer) > index + 1) imageryLayers.lower(feed.layer);
    }
  }

  /** Call when every tile in view has been tried. */
  report(): void {
    for (const [key, drawn] of [...this.drawn]) {
      if (drawn.coming) this.swap(drawn, drawn.coming);

      const problem = drawn.shown.tally.settle();
      this.listener.tilesSettled(key, drawn.stale ?? problem, !!drawn.stale);
    }
  }

  stop(): void {
    this.feeds.forEach((feed) => feed.stop());
  }

  private get feeds(): TileFeed[] {
    const editions = [...this.drawn.values()].flatMap(editionsOf);

    return [this.world, ...editions.map(({ feed }) => feed)];
  }

  private update(layer: TileLayer): Drawn {
    const drawn = this.drawn.get(layer.key) ?? { layer, shown: this.add(layer) };

    if (drawn.layer.edition !== layer.edition && !drawn.coming) drawn.coming = this.add(layer);
    drawn.layer = layer;
    dress(drawn);
    this.drawn.set(layer.key, drawn);

    return drawn;
  }

  private swap(drawn: Drawn, coming: Edition) {
    const { shown } = drawn;

    drawn.stale =
      shown.tally.everLoaded && !coming.tally.everLoaded ? coming.tally.settle() : undefined;
    drawn.shown = drawn.stale ? shown : coming;
    drawn.coming = undefined;
    this.remove(drawn.stale ? coming : shown);
    dress(drawn);
    this.arrived();
  }

  private add(layer: TileLayer): Edition {
    const tally = new Tally();
    const read = tileReader(layer, {
      bitmap: BITMAP_OPTIONS,
      cache: layer.edition > 0 || layer.refreshSeconds ? 'no-cache' : 'default',
    });
    const feed = new TileFeed({
      ...layer,
      // Given a minimum level, Cesium would ask for all of that level's tiles from far away.
      tile: (z, x, y, signal) =>
        z < layer.minZoom
          ? Promise.reject(new RangeError('Under the minimum zoom'))
          : tally.count(() => read(z, x, y, signal)),
      arrived: this.arrived,
    });

    this.scene.imageryLayers.add(feed.layer);

    return { feed, tally };
  }

  private remove({ feed }: Edition) {
    feed.stop();
    this.scene.imageryLayers.remove(feed.layer);
  }
}
