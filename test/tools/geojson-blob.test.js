import assert from 'node:assert/strict';
import { test } from 'node:test';
import { geoJsonBlob } from '../../src/tools/geojson-blob.ts';

test('a collection of any length reads back whole, with its other members', async () => {
  for (const length of [0, 5000, 5001, 12_000]) {
    const features = Array.from({ length }, (_, id) => ({ id }));
    const collection = { type: 'FeatureCollection', features, crs: { name: 'x' } };

    assert.deepEqual(JSON.parse(await (await geoJsonBlob(collection)).text()), collection);
  }
});
