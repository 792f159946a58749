/** Heights above sea level from PNG elevation tiles: from the finest set that has each pixel. */
import { LRUCache } from 'lru-cache';
import type { Position } from '../../data/contract.ts';
import { EQUATORIAL_RADIUS, radians } from '../../ellipsoid.ts';
import { HttpError, type Address } from '../../network.ts';
import type { TerrainSource } from '../../project/terrain.ts';
import { mercatorOf, tileUrl } from '../tiles.ts';
import { download, isAbsent, notTerrain } from './download.ts';
import { decodeHeights, type HeightGrid } from './elevation-png.ts';
import { Mosaic, type Spot } from './mosaic.ts';

const KEPT_TILES = 96;
const TILE_SIZE = 256;
/** Where the search for a site's tiles starts, if it gives no zoom. */
const USUAL_TOP_ZOOM = 15;

interface TileSet {
  url: string;
  name?: string;
  /** Its finest zoom. */
  top: number;
  /** The wanted zooms that it serves. */
  from?: number;
  until?: number;
}

const GSI_SETS = [
  { url: 'dem1a_png', name: 'DEM1A', top: 17, from: 15 },
  { url: 'dem5a_png', name: 'DEM5A', top: 15, from: 9 },
  { url: 'dem5b_png', name: 'DEM5B', top: 15, from: 9 },
  { url: 'dem5c_png', name: 'DEM5C', top: 15, from: 9 },
  { url: 'dem_png', name: 'DEM10B', top: 14, from: 1 },
  // Its cells of 1 km would put hills in the sea beside a coast that finer sets draw.
  { url: 'demgm_png', name: 'DEMGM', top: 8, until: 8 },
];

export interface Reading {
  /** Metres above sea level. */
  elevation: number;
  /** Metres between the values that it comes from, if that is known. */
  resolution?: number;
  /** Which of the source's data it comes from. */
  dataset?: string;
}

/** With its place in the list that was asked about. */
type Asked = Spot & { index: number };

const metersPerPixel = ({ latitude }: Position, pixels: number) =>
  (2 * Math.PI * EQUATORIAL_RADIUS * Math.cos(radians(latitude))) / pixels;

/** The zoom whose pixels are no further apart than that. */
export const zoomFor = (place: Position, spacing: number) =>
  Math.max(0, Math.ceil(Math.log2(metersPerPixel(place, TILE_SIZE) / spacing)));

export class ElevationTiles {
  private readonly sets: TileSet[];
  private readonly kept = new LRUCache<string, Promise<HeightGrid | undefined>>({
    max: KEPT_TILES,
  });

  constructor(
    private readonly source: TerrainSource,
    private readonly address: Address,
    private readonly signal?: AbortSignal,
  ) {
    const { kind, url, maxZoom = USUAL_TOP_ZOOM } = source;

    this.sets =
      kind === 'gsi'
        ? GSI_SETS.map((set) => ({ ...set, url: `${url}${set.url}/{z}/{x}/{y}.png` }))
        : [{ url, top: maxZoom }];
  }

  get topZoom(): number {
    return this.sets[0]!.top;
  }

  /** Fails unless some zoom has a tile there. */
  async probe(place: Position): Promise<void> {
    const { url, top } = this.sets.at(-1)!;
    const { x, y } = mercatorOf(place);
    const urlAt = (z: number) => tileUrl({ url }, z, (x * 2 ** z) | 0, (y * 2 ** z) | 0);

    for (let zoom = 0; zoom <= top; zoom++) if (await this.grid(urlAt(zoom))) return;

    throw new HttpError(404, urlAt(top));
  }

  /** Undefined where no set has data, as at sea. Fails if a tile that may have some does not come. */
  async read(places: readonly Position[], wanted: number): Promise<(Reading | undefined)[]> {
    const readings = places.map((): Reading | undefined => undefined);
    const spots = places
      .map((place, index) => Object.assign(mercatorOf(place), { index }))
      .filter(({ y }) => y >= 0 && y < 1);

    for (const { url, name, top, from = 0, until = Infinity } of this.sets) {
      if (wanted < from || wanted > until) continue;

      const first = Math.min(wanted, top);
      // A site's set may end at any zoom, so a tile that is absent is looked for in coarser ones.
      const last = this.source.kind === 'gsi' ? first : 0;
      let left = spots.filter(({ index }) => !readings[index]);

      for (let zoom = first; zoom >= last && left.length > 0; zoom--) {
        left = await this.readZoom(url, zoom, left, ({ index }, elevation, pixels) => {
          const resolution = metersPerPixel(places[index]!, pixels);

          readings[index] = { elevation, resolution, dataset: name };
        });
      }
    }

    return readings;
  }

  /** Returns the spots whose tile is absent. */
  private async readZoom(
    url: string,
    zoom: number,
    spots: Asked[],
    found: (spot: Asked, elevation: number, pixels: number) => void,
  ): Promise<Asked[]> {
    const tiles = 2 ** zoom;
    const grids = new Map<number, HeightGrid | undefined>();
    const tileOf = ({ x, y }: Spot) => Math.floor(y * tiles) * tiles + Math.floor(x * tiles);
    const load = (keys: Set<number>) =>
      Promise.all(
        [...keys].map(async (key) => {
          const tile = tileUrl({ url }, zoom, key % tiles, Math.floor(key / tiles));

          return grids.set(key, await this.grid(tile)).get(key);
        }),
      );

    const size = (await load(new Set(spots.map(tileOf)))).find(Boolean)?.size;
    if (!size) return spots;

    const picture = new Mosaic(grids, tiles, size);
    const covered = spots.filter((spot) => picture.has(spot));

    await load(picture.lacking(covered));
    for (const spot of covered) found(spot, picture.interpolate(spot), picture.pixels);

    return spots.filter((spot) => !grids.get(tileOf(spot)));
  }

  private grid(url: string): Promise<HeightGrid | undefined> {
    const grid = this.kept.get(url) ?? this.fetch(url);

    this.kept.set(url, grid);

    return grid;
  }

  private async fetch(url: string): Promise<HeightGrid | undefined> {
    let file;

    try {
      file = await download({ ...this.address, url }, { signal: this.signal });

      return file.byteLength > 0 ? decodeHeights(file, this.source.encoding) : undefined;
    } catch (error) {
      if (isAbsent(error)) return undefined;

      this.kept.delete(url);
      throw file ? notTerrain(url) : error;
    }
  }
}
