import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { formatNamed } from '../../../src/formats.ts';
import { needsSamples, SAMPLES } from '../../support/samples.js';
import { assertNear } from '../reading.js';
import { open, problem } from '../support.js';
import { geometriesOf, propertiesOf } from './support.js';

const BBOX_TOLERANCE = 1e-6;
/** Its system is undefined, which is an error. The counts hold once one is named: any will do. */
const UNDEFINED_SYSTEM = 'geopackage/eire-undefined-crs.gpkg';

const sample = (file, options) => open(readFileSync(join(SAMPLES, file)), options);

function entries() {
  const manifest = JSON.parse(readFileSync(join(SAMPLES, 'manifest.json'), 'utf8'));

  return (manifest.files ?? manifest).filter(({ format }) =>
    /^(geoparquet|flatgeobuf|geopackage)$/.test(format),
  );
}

test('real binary files give their count, extent and probe value', needsSamples, async (t) => {
  assert.ok(entries().length > 0);
  for (const { file, format, features, bbox, probe } of entries()) {
    await t.test(file, async () => {
      const options = { format: formatNamed(format) };
      if (file === UNDEFINED_SYSTEM) {
        await assert.rejects(sample(file, options), problem('unsupported', /Undefined Cartesian/i));
        options.crs = 'EPSG:3857';
      }

      const opened = await sample(file, options);
      const rows = await propertiesOf(opened);

      assert.equal(opened.info.featureCount, features);
      if (bbox) assertNear(opened.info.bbox, bbox, BBOX_TOLERANCE);
      if (probe) assert.ok(rows.some((row) => row[probe.property] === probe.value));
    });
  }
});

test(
  "the specification's Parquet files hold the geometries of their WKT",
  needsSamples,
  async () => {
    const files = entries().filter(({ file }) => file.startsWith('geoparquet/data-'));
    const drawn = async (opened) =>
      (await geometriesOf(opened)).filter((one) => one?.coordinates.length);

    assert.ok(files.length > 0);
    for (const { file } of files) {
      assert.deepEqual(
        await drawn(await sample(file, { format: 'geoparquet' })),
        await drawn(await sample(file.replace(/-v\d.*/, '-wkt.csv'), { format: 'csv' })),
        file,
      );
    }
  },
);
