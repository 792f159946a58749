/** Decompressors, each fetched if a file needs it. None goes on past the size that a page states. */
import type { CompressionCodec, Compressors } from 'hyparquet';
import { KasugaiError } from '../../../errors.ts';

type Decompress = NonNullable<Compressors['GZIP']>;
type Stream = (input: Uint8Array, take: (piece: Uint8Array) => void) => void;

/** So much gzip inflates to 16 MB at most. */
const GZIP_STEP_BYTES = 16 * 1024;

function bounded(stream: Stream): Decompress {
  return (input, size) => {
    const page = new Uint8Array(size);
    let length = 0;

    stream(input, (piece) => {
      if (length + piece.length > size) throw new Error('a page inflates past its stated size');

      page.set(piece, length);
      length += piece.length;
    });

    return page.subarray(0, length);
  };
}

/** The library trips over a page with nothing in it, such as the dictionary of a column of nulls. */
async function lz4(name: 'decompressLz4' | 'decompressLz4Raw'): Promise<Decompress> {
  const decompress = (await import('hyparquet-compressors/src/lz4.js'))[name];

  return (input, size) => (size === 0 ? new Uint8Array() : decompress(input, size));
}

const LOADERS: Partial<Record<CompressionCodec, () => Promise<Decompress>>> = {
  async GZIP() {
    const { Gunzip } = await import('fflate');

    return bounded((input, take) => {
      const stream = new Gunzip(take);

      for (let at = 0; at < input.length; at += GZIP_STEP_BYTES) {
        stream.push(input.subarray(at, at + GZIP_STEP_BYTES), at + GZIP_STEP_BYTES >= input.length);
      }
    });
  },
  async ZSTD() {
    const { Decompress } = await import('fzstd');

    return bounded((input, take) => void new Decompress(take).push(input, true));
  },
  BROTLI: async () => (await import('hyparquet-compressors/src/brotli.js')).decompressBrotli,
  LZ4: () => lz4('decompressLz4'),
  LZ4_RAW: () => lz4('decompressLz4Raw'),
};

export async function decompressorsFor(codecs: CompressionCodec[]): Promise<Compressors> {
  const needed = [...new Set(codecs)].filter(
    (name) => name !== 'UNCOMPRESSED' && name !== 'SNAPPY',
  );
  const entries = needed.map(async (name) => {
    const load = LOADERS[name];
    if (load) return [name, await load()] as const;

    throw new KasugaiError('unsupported', {
      en: `The Parquet compression ${name} is not supported. Write the file with Snappy, gzip or Zstd.`,
      ja: `Parquet の圧縮方式 ${name} には対応していません。Snappy、gzip、Zstd のいずれかで書き出してください。`,
    });
  });

  return Object.fromEntries(await Promise.all(entries));
}
