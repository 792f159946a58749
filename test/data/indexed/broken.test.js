import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { startSite } from '../../support/site.js';
import { flatGeobufOf } from '../../support/writers/flatgeobuf.js';
import { geoPackageOf } from '../../support/writers/geopackage.js';
import { geoParquetOf } from '../../support/writers/geoparquet.js';
import { feature, open, problem } from '../support.js';
import { GEOMETRIES } from './support.js';

const FEATURES = GEOMETRIES.map((geometry, id) => feature(geometry, { id, name: `場所 ${id}` }));
const FILES = {
  flatgeobuf: flatGeobufOf(FEATURES),
  geoparquet: geoParquetOf(FEATURES),
  gpkg: await geoPackageOf([{ name: 'a', features: FEATURES }]),
};
const PAGE = '<!DOCTYPE html><html><title>Sign in</title>';

for (const [format, bytes] of Object.entries(FILES)) {
  const read = (content) => open(content, { format });

  test(`${format}: a file that is cut short says so, wherever the cut is`, async () => {
    const step = Math.ceil(bytes.length / 400);

    for (let length = bytes.length - 1; length > 0; length -= step) {
      await assert.rejects(read(bytes.subarray(0, length)), problem('invalidData', /cut short/));
    }
  });

  test(`${format}: another kind of file is named`, async () => {
    const other = format === 'gpkg' ? 'geoparquet' : 'gpkg';

    await assert.rejects(read(''), problem('invalidData', /empty/));
    await assert.rejects(read(PAGE), problem('invalidData', /web page/));
    await assert.rejects(read(FILES[other]), problem('invalidData', new RegExp(`format=${other}`)));
    await assert.rejects(read('name,lat,lon'), problem('invalidData', /This is not a \w+ file/));
  });

  test(`${format}: a web page or a file over the limit fails before its end arrives`, async (t) => {
    const site = await startSite({
      '/page': (_, response) => response.write(PAGE.padEnd(10_000)),
      '/huge': (_, response) => response.setHeader('content-length', 2 ** 30).write(bytes),
    });
    t.after(() => site.close());

    for (const view of [undefined, [137, 35, 138, 36]]) {
      const fetched = (path) => open('', { format, view, from: { url: site.origin + path } });

      await assert.rejects(fetched('/page'), problem('invalidData', /web page/));
      await assert.rejects(fetched('/huge'), problem('tooLarge', /limit of \d+ MB/));
    }
  });

  test(`${format}: a wrong byte gives features or an error of ours`, async () => {
    const damage = fc.tuple(fc.nat(bytes.length - 1), fc.nat(255));

    await fc.assert(
      fc.asyncProperty(damage, async ([at, byte]) => {
        const outcome = await read(Uint8Array.from(bytes).fill(byte, at, at + 1))
          .then((opened) => opened.features())
          .catch((error) => error);

        assert.ok(Array.isArray(outcome) || outcome.problem, outcome.stack);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
}
