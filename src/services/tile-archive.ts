/** A raster PMTiles archive, read by range requests. */
import { EtagMismatch, PMTiles, TileType, type Source } from 'pmtiles';
import type { Bbox } from '../data/contract.ts';
import { invalidData, KasugaiError } from '../errors.ts';
import { MAX_DATA_BYTES } from '../limits.ts';
import { modifiedOf, request, type Address } from '../network.ts';

const PARTIAL_CONTENT = 206;
const RASTER = [TileType.Png, TileType.Jpeg, TileType.Webp, TileType.Avif];

export interface Archive {
  bbox: Bbox;
  /** Its `Last-Modified`. */
  modified?: string;
  /** A tile that the archive lacks is a `RangeError`. */
  tile(z: number, x: number, y: number, signal: AbortSignal): Promise<Blob>;
}

function sourceOf(address: Address, cache?: RequestCache): Source & Pick<Archive, 'modified'> {
  /** What a server without ranges has sent. */
  let whole: Blob | undefined;

  return {
    getKey: () => address.url,

    async getBytes(offset, length, signal, expected) {
      if (whole) return { data: await whole.slice(offset, offset + length).arrayBuffer() };

      const headers = { range: `bytes=${offset}-${offset + length - 1}` };
      const response = await request(address, { headers, signal, cache });
      const etag =
        response.headers.get('etag') ?? response.headers.get('last-modified') ?? undefined;
      if (expected && etag && etag !== expected) {
        cache = 'reload';
        throw new EtagMismatch('The archive has changed.');
      }
      this.modified = modifiedOf(response);
      if (response.status === PARTIAL_CONTENT) return { data: await response.arrayBuffer(), etag };

      if (Number(response.headers.get('content-length')) > MAX_DATA_BYTES) {
        void response.body?.cancel();
        throw new KasugaiError('tooLarge', {
          en: 'The archive is too large to download whole, and its server does not answer range requests.',
          ja: 'サーバーが Range リクエストに対応しておらず、全体をダウンロードするには大きすぎます。',
        });
      }
      whole = await response.blob();

      return this.getBytes(offset, length);
    },
  };
}

/** The library's own errors do not say which file they are about. */
function rethrow(error: unknown): never {
  if (error instanceof KasugaiError || error instanceof DOMException) throw error;

  throw invalidData(
    'The file is not a PMTiles archive of version 3, or it is cut short.',
    'ファイルが PMTiles（バージョン 3）ではないか、途中で切れています。',
  );
}

export async function open(address: Address, cache?: RequestCache): Promise<Archive> {
  const source = sourceOf(address, cache);
  const archive = new PMTiles(source);
  const { tileType, minLon, minLat, maxLon, maxLat } = await archive.getHeader().catch(rethrow);
  if (!RASTER.includes(tileType)) {
    throw new KasugaiError('unsupported', {
      en: 'This PMTiles archive holds vector tiles. Only picture tiles can be drawn.',
      ja: 'この PMTiles はベクトルタイルです。表示できるのは画像タイルだけです。',
    });
  }

  return {
    bbox: [minLon, minLat, maxLon, maxLat],
    modified: source.modified,

    async tile(z, x, y, signal) {
      const tile = await archive.getZxy(z, x, y, signal).catch(rethrow);
      if (!tile) throw new RangeError('Outside the archive');

      return new Blob([tile.data]);
    },
  };
}
