import assert from 'node:assert/strict';
import { test } from 'node:test';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { geoParquetOf, parquetOf } from '../../support/writers/geoparquet.js';
import { wkbOf } from '../../support/writers/wkb.js';
import { feature, line, open, point, problem } from '../support.js';
import { GEOMETRIES, numbered } from './support.js';

const read = (bytes) => open(bytes, { format: 'geoparquet' });

/** A Zstandard frame of the given blocks, with a window of 128 kB. */
const zstdFrame = (blocks) =>
  Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), ...blocks]);

function zstdBlock(type, size, content, isLast = true) {
  const header = Buffer.alloc(3);
  header.writeUIntLE((size << 3) | (type << 1) | isLast, 0, 3);

  return Buffer.concat([header, content]);
}

const COMPRESSORS = {
  GZIP: gzipSync,
  BROTLI: brotliCompressSync,
  ZSTD: (page) => zstdFrame([zstdBlock(0, page.length, page)]),
};

test('each compression is read, and one that is not is named', async () => {
  const features = numbered(GEOMETRIES);
  const compressors = { ...COMPRESSORS, LZO: (page) => page };
  const packed = (codec) => read(geoParquetOf(features, { codec, compressors }));

  for (const codec of ['UNCOMPRESSED', 'SNAPPY', ...Object.keys(COMPRESSORS)]) {
    assert.deepEqual(await (await packed(codec)).features(), features);
  }
  await assert.rejects(packed('LZO'), problem('unsupported', /LZO/));
});

test('a page that inflates past its stated size is refused', async () => {
  const block = 128 * 1024;
  const run = (at) => zstdBlock(1, block, Buffer.from([0]), at === 99_999);
  const compressors = {
    GZIP: () => gzipSync(Buffer.alloc(50 * block)),
    ZSTD: () => zstdFrame(Array.from({ length: 100_000 }, (_, at) => run(at))),
  };

  for (const codec of Object.keys(compressors)) {
    const bytes = geoParquetOf([feature(point(1, 2))], { codec, compressors });

    await assert.rejects(read(bytes), problem('invalidData', /inflates past its stated size/));
  }
});

test('a page that states an absurd size is refused before it is inflated', async () => {
  const bytes = geoParquetOf([feature(point(1, 2))]);
  // In the first page's header, the one byte of its size becomes five. The footer stays in place.
  const sizeAt = 'PAR1'.length + 3;
  const gigabytes = Buffer.from([0xfe, 0xff, 0xff, 0xff, 0x0f]);
  const footerAt = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
  const swollen = Buffer.concat([
    bytes.subarray(0, sizeAt),
    gigabytes,
    bytes.subarray(sizeAt + 1, footerAt - 4),
    bytes.subarray(footerAt),
  ]);

  await assert.rejects(read(swollen), problem('tooLarge', /inflates to more than the limit/));
});

test('one large shape that a dictionary repeats without end is refused', async () => {
  const geo = { columns: { g: { encoding: 'WKB' } } };
  const shape = wkbOf(line(...Array.from({ length: 20_000 }, (_, at) => [at / 1000, 35])));
  const column = {
    name: 'g',
    type: 'BYTE_ARRAY',
    encoding: 'RLE_DICTIONARY',
    data: Array(3400).fill(shape),
  };

  await assert.rejects(
    read(parquetOf([column], { geo, rowGroupSize: 3400, statistics: false })),
    problem('tooLarge', /inflates/),
  );
});
