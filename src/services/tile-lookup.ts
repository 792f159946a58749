/** Finds the most detailed tile that a set has at a position. */
import type { Position } from '../data/contract.ts';
import { EQUATORIAL_RADIUS, radians } from '../ellipsoid.ts';
import { KasugaiError } from '../errors.ts';
import { HttpError, SilenceError } from '../network.ts';
import type { TileSource } from '../project/model.ts';
import { isBlank, pixelsOf, type Pixels } from './tile-pixels.ts';
import { decodeTile, mercatorOf, tileFetcher, type TileSet } from './tiles.ts';

/** Where the search starts if the line gives no zoom: a pixel is then 15 cm at most. */
const FIRST_TRIED_ZOOM = 20;
/** A line's `maxZoom` is often that of the basemap, and a little beyond the service's. */
const OVERSTATED_ZOOMS = 2;
/** A blank tile of a whole region, over missing ones, says nothing of one place. */
const LEAST_BLANK_ZOOM = 12;
const MISSING = [404, 410];
/** What WMTS servers and object stores answer for a zoom that they lack. */
const REFUSED = [400, 403];
const AS_STORED: ImageBitmapOptions = { colorSpaceConversion: 'none', premultiplyAlpha: 'none' };

type Tile =
  | { is: 'painted' | 'blank'; pixels: Pixels; modified?: string }
  | { is: 'missing' }
  | { is: 'refused'; error: unknown };

export type TileAt = (z: number, x: number, y: number) => Promise<Tile>;

export interface TileHit {
  pixels: Pixels;
  pixel: [x: number, y: number];
  zoom: number;
  metersPerPixel: number;
  /** Its `Last-Modified`. */
  modified?: string;
}

/** Zooms to try, from the most detailed. */
export interface Zooms {
  first: number;
  last: number;
}

function failed(error: unknown): Tile {
  const status = error instanceof HttpError ? error.status : 0;
  if (error instanceof RangeError || MISSING.includes(status)) return { is: 'missing' };

  // A 404 without CORS headers looks like a network that is down.
  const isUnreachable =
    error instanceof KasugaiError &&
    error.problem.code === 'network' &&
    !(error instanceof SilenceError);
  if (isUnreachable || REFUSED.includes(status)) return { is: 'refused', error };

  throw error;
}

/**
 * A tile that is missing or blank is either a gap in the set, or beyond its last zoom. A coarser tile
 * must not stand in for a gap, where its large pixels would give a neighbour's class. So it is read
 * only if none of its four finer tiles has any paint.
 */
export async function finestTile(
  tileAt: TileAt,
  at: Position,
  { first, last }: Zooms,
): Promise<TileHit | undefined> {
  const { x, y } = mercatorOf(at);
  if (!(y >= 0 && y < 1)) return undefined;

  const placeAt = (zoom: number) => [Math.floor(x * 2 ** zoom), Math.floor(y * 2 ** zoom)] as const;
  const tried: Tile[] = [];
  let zoom = first;

  while (zoom >= last && tried[zoom + 1]?.is !== 'painted') {
    tried[zoom] = await tileAt(zoom, ...placeAt(zoom));
    zoom--;
  }
  zoom++;

  if (tried[zoom]!.is !== 'painted') {
    const blank = tried.findLastIndex((tile) => tile?.is === 'blank');

    zoom = blank >= Math.min(first - OVERSTATED_ZOOMS, LEAST_BLANK_ZOOM) ? blank : first;
  } else if (zoom < first) {
    const [column, row] = placeAt(zoom + 1);
    const others = await Promise.all([
      tileAt(zoom + 1, column ^ 1, row),
      tileAt(zoom + 1, column, row ^ 1),
      tileAt(zoom + 1, column ^ 1, row ^ 1),
    ]);

    const isRefused = tried[zoom + 1]!.is === 'refused';

    // One that fails, unlike the point's own, may have had paint.
    if (others.some(({ is }) => is === 'painted' || (is === 'refused' && !isRefused))) zoom++;
  }

  const tile = tried[zoom]!;
  if (tile.is === 'refused') throw tile.error;
  if (tile.is === 'missing') return undefined;

  const { pixels, modified } = tile;
  const within = (share: number, size: number) => Math.floor(((share * 2 ** zoom) % 1) * size);
  const parallel = 2 * Math.PI * EQUATORIAL_RADIUS * Math.cos(radians(at.latitude));

  return {
    pixels,
    pixel: [within(x, pixels.width), within(y, pixels.height)],
    zoom,
    metersPerPixel: parallel / 2 ** zoom / pixels.width,
    modified,
  };
}

/** Undefined if the set has no tile there. */
export async function lookUpTile(
  set: TileSet & Pick<TileSource, 'minZoom' | 'maxZoom' | 'hasMaxZoom' | 'refreshSeconds'>,
  at: Position,
  signal: AbortSignal,
): Promise<TileHit | undefined> {
  const { minZoom, maxZoom, hasMaxZoom } = set;
  const fetchTile = tileFetcher(set, set.refreshSeconds ? 'no-cache' : undefined);
  const read: TileAt = async (...place) => {
    const file = await fetchTile(...place, signal);
    if (file.blob.size === 0) return { is: 'missing' };

    const pixels = pixelsOf(await decodeTile(file, AS_STORED));

    return { is: isBlank(pixels) ? 'blank' : 'painted', pixels, modified: file.modified };
  };
  const zooms = hasMaxZoom
    ? { first: maxZoom, last: Math.max(minZoom, maxZoom - OVERSTATED_ZOOMS) }
    : { first: Math.max(minZoom, FIRST_TRIED_ZOOM), last: minZoom };

  return finestTile((...place) => read(...place).catch(failed), at, zooms);
}
