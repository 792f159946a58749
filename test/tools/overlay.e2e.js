import assert from 'node:assert/strict';
import { test } from 'node:test';
import { collection, feature, NO_WEBGL, ring, useMaps } from '../support/map-page.js';

const open = useMaps(NO_WEBGL);

const area = (box, properties) => feature('Polygon', [ring(...box)], properties);

const CITY = {
  kasc: `base: none
geojson: Wards | wards.geojson | City office | label=ward | updated=2025-04-01
geojson: Flood | flood.geojson | off`,
  routes: {
    '/city/wards.geojson': collection(
      area([138, 35, 138.01, 35.01], { ward: 'West' }),
      area([138.01, 35, 138.02, 35.01], { ward: 'East' }),
    ),
    '/city/flood.geojson': collection(area([138.005, 35, 138.012, 35.01], { depth: 3 })),
  },
};

test('buffers, overlays and measures', async (t) => {
  const map = await open(t, CITY);
  const titles = async () => (await map.call('listLayers')).layers.map(({ title }) => title);
  const flooded = { name: 'Wards', other: 'Flood', operation: 'clip' };

  await t.test('a result is a layer that can be styled, exported and undone', async () => {
    const { rows, layer, sources } = await map.call('overlayLayers', flooded);
    const name = layer.title;

    assert.deepEqual(
      rows.map(({ title, percent }) => [title, percent]),
      [
        ['West', 50],
        ['East', 20],
      ],
    );
    assert.deepEqual(sources[0], { layer: 'Wards', source: 'City office', updated: '2025-04-01' });
    assert.equal((await map.call('styleLayer', { name, color: '#ff0000' })).ok, true);

    const { geojson } = await map.call('getLayerGeoJson', { name });

    assert.deepEqual(
      geojson.features.map(({ properties }) => properties.ward),
      ['West', 'East'],
    );
    await map.call('undo');
    await map.call('undo');
    assert.deepEqual((await titles()).sort(), ['Flood', 'Wards']);
  });

  await t.test('an empty result makes no layer, and a wrong call says what to do', async () => {
    const empty = await map.call('overlayLayers', {
      name: 'Flood',
      other: 'Wards',
      operation: 'difference',
    });
    const unmatched = await map.call('overlayLayers', {
      ...flooded,
      otherWhere: [{ field: 'depth', value: 9 }],
    });
    const alone = await map.call('overlayLayers', { name: 'Wards', operation: 'clip' });
    const tiny = await map.call('bufferLayer', { name: 'Wards', distanceMeters: 0.005 });

    assert.deepEqual([empty.ok, empty.count, (await titles()).length], [true, 0, 2]);
    assert.match(unmatched.error.message, /No feature of "Flood" has depth = 9/);
    assert.match(alone.error.message, /needs "other"/);
    assert.match(tiny.error.message, /in metres/);
  });

  await t.test('a buffer can be measured, and so can a path', async () => {
    const made = await map.call('bufferLayer', {
      name: 'Wards',
      distanceMeters: 100,
      dissolve: true,
    });
    const measured = await map.call('measure', { name: 'Within 100 m of Wards' });
    const points = [0, 1].map((longitude) => ({ latitude: 0, longitude }));

    // 1825.65 m by 1109.41 m, a strip along each side, and a quarter circle at each corner.
    assert.ok(Math.abs(made.areaSquareMeters - 2_643_819) < 100, String(made.areaSquareMeters));
    assert.equal(measured.areaSquareMeters, made.areaSquareMeters);
    assert.deepEqual((await map.call('measure', { points })).legsMeters, [111_319.491]);
  });
});
