import assert from 'node:assert/strict';
import { test } from 'node:test';
import { collection, feature, NO_WEBGL, ring, useMaps } from '../support/map-page.js';

const open = useMaps(NO_WEBGL);

const shelter = (name, x, y, beds) => feature('Point', [x, y], { name, beds });
const district = (code, west) =>
  feature('Polygon', [ring(west, -0.01, west + 0.01, 0.01)], { code });
const TOWN = {
  kasc: `base: none
    geojson: Shelters | shelters.geojson | City Hall | symbol=building | label=name
    geojson: Routes | routes.geojson | Bus Company
    geojson: Districts | districts.geojson | label=code | off`,
  routes: {
    '/city/shelters.geojson': collection(
      shelter('School', 0.015, 0.004, '1,200'),
      shelter('Hall', 0.01, 0.001, 30),
      shelter('Temple', 0.012, 0.009, ''),
      shelter('Camp', 0.05, 0, 5),
    ),
    '/city/routes.geojson': collection(
      feature(
        'LineString',
        [
          [0, 0],
          [0.02, 0],
        ],
        { name: 'Loop' },
      ),
    ),
    '/city/districts.geojson': collection(
      district('W', 0),
      district('M', 0.01),
      district('E', 0.02),
    ),
  },
};

test('selecting by location and counting by area', async (t) => {
  const { call, callAsModel } = await open(t, TOWN);
  const titles = async () => (await call('listLayers', {})).layers.map(({ title }) => title);
  const near = { name: 'Shelters', other: 'Routes', distanceMeters: 500 };

  await t.test(
    'what is near a line comes nearest first, as a layer that undo removes',
    async () => {
      const { count, total, rows, layer, sources } = await call('selectByLocation', near);

      assert.deepEqual([count, total, layer.featureCount], [2, 4, 2]);
      assert.deepEqual(rows, [
        { index: 1, title: 'Hall', distance_m: 110.6, nearest: 'Loop' },
        { index: 0, title: 'School', distance_m: 442.3, nearest: 'Loop' },
      ]);
      assert.equal(layer.title, 'Shelters within 500 m of Routes');
      assert.deepEqual(
        sources.map(({ source }) => source),
        ['City Hall', 'Bus Company'],
      );

      await call('undo', {});
      assert.deepEqual(await titles(), ['Shelters', 'Routes', 'Districts']);
    },
  );

  await t.test('"within" a distance means near, and "disjoint" far', async () => {
    const names = async (relation) =>
      (await call('selectByLocation', { ...near, relation })).rows.map(({ title }) => title);

    assert.deepEqual(await names('within'), ['Hall', 'School']);
    assert.deepEqual(await names('disjoint'), ['Camp', 'Temple']);
  });

  await t.test('either layer can be narrowed in the call', async () => {
    const inside = (value) =>
      call('selectByLocation', {
        name: 'Shelters',
        relation: 'within',
        other: 'Districts',
        where: [{ field: 'beds', op: '>', value: 100 }],
        otherWhere: [{ field: 'code', value }],
      });

    assert.deepEqual((await inside('M')).rows, [{ index: 0, title: 'School', matched: 'M' }]);
    assert.match((await inside('X')).error.message, /No feature of "Districts" has code = X/);
  });

  await t.test('with no match there is no layer, and the closest is named', async () => {
    const before = await titles();
    const result = await call('selectByLocation', {
      name: 'Shelters',
      latitude: 0,
      longitude: 0.06,
      distanceMeters: 100,
    });

    assert.deepEqual([result.ok, result.count, result.layer], [true, 0, undefined]);
    assert.deepEqual(result.closestBeyond, { index: 3, title: 'Camp', distance_m: 1113.2 });
    assert.deepEqual(await titles(), before);
  });

  await t.test('areas come with the greatest figure first, coloured by it', async () => {
    const result = await call('aggregateByArea', {
      name: 'Shelters',
      areas: 'Districts',
      field: 'beds',
    });

    assert.deepEqual(result.rows, [
      { index: 1, title: 'M', count: 2, sum: 1200, mean: 1200 },
      { index: 0, title: 'W', count: 1, sum: 30, mean: 30 },
      { index: 2, title: 'E', count: 0, sum: 0, mean: null },
    ]);
    assert.deepEqual([result.total, result.inNoArea, result.values.blank], [4, 1, 1]);
    assert.ok(new Set(result.layer.legend.map(({ color }) => color)).size > 1);
  });

  await t.test('with draw: false, the map stays as it is and each row is whole', async () => {
    const before = await titles();
    const args = { name: 'Shelters', areas: 'Districts', field: 'beds', draw: false };
    const { rows, warnings, sources } = await call('aggregateByArea', args);

    assert.deepEqual(rows, [
      { code: 'M', count: 2, sum: 1200, mean: 1200 },
      { code: 'W', count: 1, sum: 30, mean: 30 },
      { code: 'E', count: 0, sum: 0, mean: null },
    ]);
    assert.deepEqual([await titles(), warnings.length, sources.length], [before, 1, 2]);
  });

  await t.test('counts lie just over their areas, under what lay over those', async () => {
    const { layer } = await call('aggregateByArea', { name: 'Shelters', areas: 'Districts' });

    assert.deepEqual((await titles()).slice(-2), [layer.title, 'Districts']);
  });

  await t.test('a fine grid tells a model where its cells are', async () => {
    const { forModel } = await callAsModel('aggregateByArea', { name: 'Shelters', cellMeters: 50 });
    const { areaCount, inAreas, rows, indexesIn, layer } = JSON.parse(forModel);

    assert.deepEqual([inAreas, areaCount, indexesIn], [4, 4, layer.title]);
    assert.ok(rows.some(({ longitude }) => Math.abs(longitude - 0.05) < 0.0005));
  });

  await t.test('arguments that do not fit together are refused', async () => {
    for (const [name, args, pattern] of [
      ['selectByLocation', {}, /either "other"/],
      ['selectByLocation', { latitude: 0, longitude: 0 }, /needs "distanceMeters"/],
      ['selectByLocation', { ...near, relation: 'contains' }, /takes no/],
      ['aggregateByArea', {}, /either "areas" or "cellMeters"/],
      ['aggregateByArea', { areas: 'Districts', statistic: 'mean' }, /needs "field"/],
      ['aggregateByArea', { areas: 'Districts', field: 'bed' }, /beds/],
      ['aggregateByArea', { areas: 'Routes' }, /no polygons/],
    ]) {
      assert.match((await call(name, { name: 'Shelters', ...args })).error.message, pattern);
    }
  });
});
