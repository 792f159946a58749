import assert from 'node:assert/strict';
import { test } from 'node:test';
import { NO_WEBGL, useMaps } from '../support/map-page.js';
import { A_POINT, TOWN, visibleLayers } from './town.js';

const openMap = useMaps(NO_WEBGL);
const textOf = async (map) => (await map.call('exportInspector', { download: false })).text;

test("one undo reverses a whole turn, camera included, and leaves the user's edits", async (t) => {
  const map = await openMap(t, TOWN);
  const { camera } = await map.call('getCamera');

  for (const [name, args] of [
    ['setLayerVisible', { name: 'Shelters', visible: false }],
    ['addLayer', { title: 'Parks', target: 'parks.geojson' }],
    ['addDataLayer', { title: 'Sketch', geojson: A_POINT }],
    ['setBasemap', { name: 'none' }],
    ['flyToPreset', { name: 'Harbour gate' }],
  ]) {
    assert.equal((await map.callAsModel(name, args, 'turn-1')).undoable, true, name);
  }
  assert.equal((await map.callAsModel('listLayers', {}, 'turn-1')).undoable, false);
  await map.call('setLayerVisible', { name: 'Wells', visible: true });
  await map.call('addLayer', { title: 'My parks', target: 'parks.geojson' });

  assert.equal((await map.callAsModel('undo', { turn: 'turn-1' })).result.ok, true);
  assert.deepEqual(await visibleLayers(map), ['Shelters', 'Wells', 'Usual', 'My parks']);
  assert.equal(await textOf(map), `${TOWN.kasc}geojson: My parks | parks.geojson\n`);
  assert.deepEqual((await map.call('getCamera')).camera, camera);
  assert.equal(
    (await map.call('listBasemaps')).basemaps.find(({ selected }) => selected).title,
    'Pale',
  );
  assert.equal((await map.callAsModel('undo', {})).result.error.code, 'notFound');
});

test('undo steps back through removals, themes and a replaced project', async (t) => {
  const map = await openMap(t, TOWN);

  await map.call('addDataLayer', { title: 'Mine', geojson: A_POINT });
  await map.call('removeDataLayer', { name: 'Mine' });
  await map.call('setTheme', { name: 'Water' });
  await map.call('applyInspector', { text: 'title: Empty' });
  for (let step = 0; step < 3; step++) await map.call('undo');

  assert.equal(await textOf(map), TOWN.kasc);
  assert.deepEqual(await visibleLayers(map), ['Shelters', 'Usual', 'Mine']);
  assert.deepEqual((await map.call('getLayerGeoJson', { name: 'Mine' })).geojson.features, [
    A_POINT,
  ]);
});

test('undo does not show a second member of an exclusive group', async (t) => {
  const map = await openMap(t, {
    ...TOWN,
    kasc: `${TOWN.kasc}geojson: Depth//Third | parks.geojson | off`,
  });

  await map.callAsModel('setLayerVisible', { name: 'Worst', visible: true }, 'turn-1');
  await map.call('setLayerVisible', { name: 'Third', visible: true });
  await map.call('undo', { turn: 'turn-1' });

  assert.deepEqual(await visibleLayers(map), ['Shelters', 'Third']);
});
