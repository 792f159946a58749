import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsSamples, SAMPLES } from '../support/samples.js';
import { open, problem } from './support.js';

const BBOX_TOLERANCE = 1e-6;

/** Where the result differs from the manifest on purpose. */
const DIFFERENCES = {
  // One longitude lost its first digit. It is still a valid position, so it is kept and reported.
  'csv/ichikawa-mobile-library-sjis.csv': {
    features: 25,
    bbox: [39.917109, 35.662511, 139.968748, 35.774895],
  },
};
const PROJECTED = 'geojson/contours-legacy-crs-3857.geojson';

test('real files give their count, extent and probe value', needsSamples, async (t) => {
  const manifest = JSON.parse(readFileSync(join(SAMPLES, 'manifest.json'), 'utf8'));
  const entries = (manifest.files ?? manifest).filter(({ format }) =>
    /^(geojson|csv|tsv)$/.test(format),
  );

  assert.ok(entries.length > 0);
  for (const entry of entries) {
    await t.test(entry.file, async () => {
      const { file, format, features, bbox, probe } = { ...entry, ...DIFFERENCES[entry.file] };
      const opening = open(readFileSync(join(SAMPLES, file)), {
        format: format === 'geojson' ? format : 'csv',
      });
      if (file === PROJECTED) return assert.rejects(opening, problem('unsupported', /EPSG:3857/));

      const opened = await opening;
      const values = (await opened.features()).map(({ properties }) => properties[probe.property]);

      assert.equal(opened.info.featureCount, features);
      assert.ok(values.includes(probe.value));
      if (!bbox) assert.equal(opened.info.bbox, null);
      bbox?.forEach((edge, side) =>
        assert.ok(Math.abs(opened.info.bbox[side] - edge) <= BBOX_TOLERANCE),
      );
    });
  }
});
