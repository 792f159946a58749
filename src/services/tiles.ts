/** Fetches the pictures of a tile set, from a URL template or a PMTiles archive. */
import type { Position } from '../data/contract.ts';
import { EQUATORIAL_RADIUS, radians } from '../ellipsoid.ts';
import { KasugaiError } from '../errors.ts';
import { modifiedOf, request, type Address } from '../network.ts';
import type { TileSource } from '../project/model.ts';
import type { Archive } from './tile-archive.ts';

const HALF_WORLD_METERS = Math.PI * EQUATORIAL_RADIUS;
const OGC_EXCEPTION =
  /<(?:\w+:)?(?:ServiceException|ExceptionText)\b[^>]*>\s*(?:<!\[CDATA\[)?([^<\]]+)/;
const EXCEPTION_BYTES = 4096;
const EXCEPTION_CHARACTERS = 300;

export type TileSet = Address & Pick<TileSource, 'subdomains' | 'isArchive'>;
export type TileReader = (
  z: number,
  x: number,
  y: number,
  signal: AbortSignal,
) => Promise<ImageBitmap>;

interface TileFile {
  url: string;
  blob: Blob;
  /** Its `Last-Modified`, or its archive's. */
  modified?: string;
}

/** A position's place on the tile of zoom 0, from 0 to 1. Near the poles, `y` is beyond those. */
export function mercatorOf({ latitude, longitude }: Position) {
  return {
    x: (longitude / 360 + 0.5) % 1,
    y: 0.5 - Math.asinh(Math.tan(radians(latitude))) / (2 * Math.PI),
  };
}

/** A tile's west, south, east and north in Web Mercator metres. */
function metersOf(z: number, x: number, y: number): string {
  const size = (2 * HALF_WORLD_METERS) / 2 ** z;
  const [west, north] = [x * size - HALF_WORLD_METERS, HALF_WORLD_METERS - y * size];

  return [west, north - size, west + size, north].map((meters) => meters.toFixed(4)).join();
}

/** The URL of one tile. `{-y}` counts rows from the south; `{s}` is one of the subdomains. */
export function tileUrl(
  { url, subdomains = ['a'] }: Pick<TileSource, 'url' | 'subdomains'>,
  z: number,
  x: number,
  y: number,
): string {
  const s = subdomains[(x + y) % subdomains.length]!;
  const values = { z, x, y, '-y': 2 ** z - 1 - y, s, bbox: metersOf(z, x, y) };

  return url.replace(/\{(z|x|-?y|s|bbox)\}/gi, (_, name: string) =>
    String(values[name.toLowerCase() as keyof typeof values]),
  );
}

/** A WMS answers a bad request with status 200 and its reason in XML. */
async function notAnImage(answer: Blob, url: string): Promise<KasugaiError> {
  const { host } = new URL(url);
  const said = OGC_EXCEPTION.exec(await answer.slice(0, EXCEPTION_BYTES).text())?.[1];
  const reason = said?.trim().slice(0, EXCEPTION_CHARACTERS);

  return new KasugaiError('invalidData', {
    en: `${host} answered with something other than an image${reason ? `: ${reason}` : '.'}`,
    ja: `${host} から画像ではないデータが返されました${reason ? `：${reason}` : '。'}`,
  });
}

export async function openArchive(address: Address, cache?: RequestCache): Promise<Archive> {
  return (await import('./tile-archive.ts')).open(address, cache);
}

/** A tile that an archive lacks is a `RangeError`. */
export function tileFetcher(set: TileSet, cache?: RequestCache) {
  let archive: Promise<Archive> | undefined;

  return async (z: number, x: number, y: number, signal: AbortSignal): Promise<TileFile> => {
    const url = tileUrl(set, z, x, y);
    if (set.isArchive) {
      const opened = await (archive ??= openArchive(set, cache));

      return { url, blob: await opened.tile(z, x, y, signal), modified: opened.modified };
    }

    const response = await request({ ...set, url }, { signal, cache });

    return { url, blob: await response.blob(), modified: modifiedOf(response) };
  };
}

export function decodeTile({ blob, url }: TileFile, options?: ImageBitmapOptions) {
  return createImageBitmap(blob, options).catch(async () => {
    throw await notAnImage(blob, url);
  });
}

export function tileReader(
  set: TileSet,
  { bitmap, cache }: { bitmap?: ImageBitmapOptions; cache?: RequestCache } = {},
): TileReader {
  const fetchTile = tileFetcher(set, cache);

  return async (...tile) => decodeTile(await fetchTile(...tile), bitmap);
}
