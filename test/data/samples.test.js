import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { formatOfPath } from '../../src/formats.ts';
import { needsSamples, SAMPLES } from '../support/samples.js';
import { assertNear } from './reading.js';
import { open } from './support.js';

const BBOX_TOLERANCE = 1e-6;
/** The indexed formats are checked beside their readers' other tests. */
const FORMATS = /^(geojson|csv|tsv|csv-wkt|shapefile-zip|kml|kmz)$/;

/** Where the result differs from the manifest on purpose. */
const DIFFERENCES = {
  // One longitude lost its first digit. It is still a valid position, so it is kept and reported.
  'csv/ichikawa-mobile-library-sjis.csv': {
    features: 25,
    bbox: [39.917109, 35.662511, 139.968748, 35.774895],
  },
};

test('real files give their count, extent and probe value', needsSamples, async (t) => {
  const manifest = JSON.parse(readFileSync(join(SAMPLES, 'manifest.json'), 'utf8'));
  const entries = manifest.filter(({ format }) => FORMATS.test(format));

  assert.ok(entries.length > 0);
  for (const entry of entries) {
    await t.test(entry.file, async () => {
      const { file, features, bbox, probe } = { ...entry, ...DIFFERENCES[entry.file] };
      const opened = await open(readFileSync(join(SAMPLES, file)), { format: formatOfPath(file) });
      const rows = (await opened.features()).map(({ properties }) => properties);

      assert.equal(opened.info.featureCount, features);
      if (probe) assert.ok(rows.some((row) => row[probe.property] === probe.value));
      if (bbox) assertNear(opened.info.bbox, bbox, BBOX_TOLERANCE);
      else assert.equal(opened.info.bbox, null);
    });
  }
});
