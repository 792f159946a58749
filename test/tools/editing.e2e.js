import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { NO_WEBGL, useMaps } from '../support/map-page.js';
import { startSite } from '../support/site.js';
import { A_POINT, TOWN } from './town.js';

const openMap = useMaps(NO_WEBGL);
const lineOf = async (map, title) =>
  (await map.call('exportInspector', { download: false })).text
    .split('\n')
    .find((line) => line.includes(title));
const downloadsOf = (map, file) =>
  map.site.requests.filter(({ path }) => path.endsWith(file)).length;

test('a filter binds every answer, is saved in the line, and is undone without a download', async (t) => {
  const map = await openMap(t, TOWN);
  const filter = `定員 >= 300 AND 名称 || '|x=' <> '|off'`;

  const { layer } = await map.call('setLayerFilter', {
    name: 'Shelters',
    filter: `${filter} -- why\n`,
  });
  assert.deepEqual([layer.featureCount, layer.filter], [2, filter]);
  assert.ok((await lineOf(map, 'Shelters')).endsWith(`| where=${filter}`));

  const nearest = await map.call('findNearest', {
    name: 'Shelters',
    latitude: 35,
    longitude: 138.002,
  });
  assert.deepEqual(
    nearest.results.map(({ index }) => index),
    [0, 2],
  );
  assert.equal(nearest.filter, filter);
  assert.equal((await map.call('vectorSearch', { query: 'East hall' })).total, 0);
  assert.equal(
    (await map.call('getLayerGeoJson', { name: 'Shelters' })).geojson.features.length,
    2,
  );

  for (const bad of ['定貝 > 1', '定員 >', '1; DROP TABLE x']) {
    assert.equal(
      (await map.call('setLayerFilter', { name: 'Shelters', filter: bad })).ok,
      false,
      bad,
    );
  }
  assert.equal((await map.call('listLayers')).layers[0].filter, filter);

  await map.call('undo');
  assert.equal((await map.call('listLayers')).layers[0].featureCount, 3);
  assert.equal(downloadsOf(map, 'shelters.csv'), 1);
});

test('api.setLayerFilter gives the reasons that KASUGAI Canvas does', async (t) => {
  const map = await openMap(t, { ...TOWN, kasc: `${TOWN.kasc}xyz: Tiles | /t/{z}/{x}/{y}.png` });
  const outcomes = await map.page
    .locator('kasugai-map')
    .evaluate(({ api }) =>
      Promise.all([
        api.setLayerFilter('Shelters', '定員 > 1'),
        api.setLayerFilter('Nothing', '1'),
        api.setLayerFilter('Tiles', '1'),
        api.setLayerFilter('Wells', 'depth > 1'),
      ]),
    );

  assert.deepEqual(outcomes, [
    { ok: true },
    { ok: false, reason: 'notFound' },
    { ok: false, reason: 'unsupported' },
    { ok: false, reason: 'failed' },
  ]);
});

test('edits that are made at once all hold, and the later filter wins', async (t) => {
  const map = await openMap(t, TOWN);

  const results = await map.page
    .locator('kasugai-map')
    .evaluate((element) =>
      Promise.all([
        element.callTool('setLayerFilter', { name: 'Shelters', filter: '定員 > 1000' }),
        element.callTool('styleLayer', { name: 'Shelters', colorBy: '名称' }),
        element.callTool('setLayerOpacity', { name: 'Shelters', opacity: 0.5 }),
        element.callTool('setLayerFilter', { name: 'Shelters', filter: '定員 > 100' }),
      ]),
    );

  assert.deepEqual(
    results.map(({ ok }) => ok),
    [true, true, true, true],
  );
  assert.match(await lineOf(map, 'Shelters'), /opacity=0.5 \| color_by=名称 \| where=定員 > 100$/);
});

test('an edit that is called while the text is being replaced holds', async (t) => {
  const map = await openMap(t, TOWN);

  await map.page
    .locator('kasugai-map')
    .evaluate(
      (element, text) =>
        Promise.all([
          element.callTool('applyInspector', { text }),
          element.callTool('setLayerOpacity', { name: 'Shelters', opacity: 0.5 }),
        ]),
      `${TOWN.kasc}geojson: Parks | parks.geojson`,
    );

  assert.match(await lineOf(map, 'Shelters'), /opacity=0.5/);
  assert.ok(await lineOf(map, 'Parks'));
});

test('a query that names a new origin asks first, when the model wrote it', async (t) => {
  const other = await startSite({ '/b.csv': 'lat,lon\n1,1' });
  t.after(() => other.close());
  const map = await openMap(t, {
    ...TOWN,
    kasc: "base: none\nsql: Q | SELECT 名称, 緯度 AS lat, 経度 AS lon FROM 'shelters.csv'",
  });

  const pending = map.callAsModel('setLayerFilter', {
    name: 'Q',
    filter: `SELECT * FROM '${other.origin}/b.csv'`,
  });
  await map.page.getByRole('button', { name: 'Deny' }).click();

  assert.equal((await pending).result.error.code, 'denied');
  assert.deepEqual(other.requests, []);
  assert.equal((await map.call('listLayers')).layers[0].featureCount, 3);
  assert.match(
    (await map.call('setLayerFilter', { name: 'Q', filter: '' })).error.message,
    /cannot be empty/,
  );
});

test('a style is saved in the text, so that another map opens with it', async (t) => {
  const map = await openMap(t, TOWN);
  const original = await lineOf(map, 'Shelters');
  const style = (args) => map.call('styleLayer', { name: 'Shelters', ...args });

  const { layer } = await style({ colorBy: '名称', label: 'かな', palette: 'tol' });
  assert.deepEqual(layer.legend.map(({ label }) => label).sort(), [
    'East hall',
    'North school',
    'South gym',
  ]);

  const switched = await map.call('setLayerLegendVisible', {
    name: 'Shelters',
    label: 'east hall',
    visible: false,
  });
  assert.deepEqual(
    switched.layer.legend.filter(({ visible }) => !visible).map(({ label }) => label),
    ['East hall'],
  );

  const saved = await lineOf(map, 'Shelters');
  for (const [args, cause] of [
    [{ colorBy: '名前' }, /No field "名前"/],
    [{ sizeBy: '名称' }, /number/],
    [{ color: 'blurple' }, /not a colour/],
    [{ color: 'red', colorBy: '定員' }, /not both/],
  ]) {
    assert.match((await style(args)).error.message, cause);
  }
  assert.equal(await lineOf(map, 'Shelters'), saved);

  const again = await openMap(t, { ...TOWN, kasc: `base: none\n${saved}` });
  assert.deepEqual((await again.call('listLayers')).layers[0].legend, switched.layer.legend);

  await style({ palette: 'auto' });
  assert.equal(await lineOf(map, 'Shelters'), saved.replace(' | palette=tol', ''));

  assert.equal((await style({ reset: true })).layer.legend, undefined);
  assert.equal(await lineOf(map, 'Shelters'), original);
});

test('a layer moves in the text, a temporary one stays out of it, and Undo restores the order', async (t) => {
  const map = await openMap(t, TOWN);
  const titles = async () => (await map.call('listLayers')).layers.map(({ title }) => title);

  await map.call('addDataLayer', { title: 'Mine', geojson: A_POINT });
  await map.call('moveLayer', { name: 'Mine', above: 'Wells' });
  await map.call('moveLayer', { name: 'Shelters', below: 'Worst' });
  assert.deepEqual(await titles(), ['Mine', 'Wells', 'Usual', 'Worst', 'Shelters']);

  const { text } = await map.call('exportInspector', { download: false });
  assert.deepEqual(text.split('\n').sort(), TOWN.kasc.split('\n').sort());
  assert.ok(text.indexOf('Shelters') > text.indexOf('worst.geojson'));

  await map.call('undo');
  assert.deepEqual(await titles(), ['Shelters', 'Mine', 'Wells', 'Usual', 'Worst']);
});

test('an export holds the filtered rows, and opens again as a file', async (t) => {
  const map = await openMap(t, TOWN);
  await map.call('setLayerFilter', { name: 'Shelters', filter: `洪水 = '○'` });

  for (const format of ['csv', 'geojson']) {
    const [download, result] = await Promise.all([
      map.page.waitForEvent('download'),
      map.call('exportLayer', { name: 'Safety/Shelters', format }),
    ]);
    assert.deepEqual([download.suggestedFilename(), result.rows], [`Shelters.${format}`, 2]);

    const { layers } = await map.page
      .locator('kasugai-map')
      .evaluate(
        (element, [bytes, name]) =>
          element.callTool('addFile', { file: new File([new Uint8Array(bytes)], name) }),
        [[...readFileSync(await download.path())], `Copy.${format}`],
      );
    assert.deepEqual(
      [layers[0].title, layers[0].featureCount, layers[0].bbox],
      ['Copy', 2, [138, 34.98, 138, 35.01]],
    );
  }
});

test('rows with only an address are placed on request, and doubtful ones say why they are not', async (t) => {
  const hit = (title, longitude) => ({
    geometry: { coordinates: [longitude, 35] },
    properties: { title },
  });
  const answers = {
    '焼津市本町2-16-32': [hit('静岡県焼津市本町二丁目１６番３２号', 138.32)],
    '焼津市栄町1-2': [hit('静岡県焼津市栄町一丁目２番', 138.31)],
    焼津市田尻9999: [hit('静岡県焼津市田尻', 138.3)],
    '栄町1-2': [
      hit('静岡県焼津市栄町一丁目２番', 138.31),
      hit('愛知県春日井市栄町一丁目２番', 137),
    ],
  };
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Halls | a.csv',
    config: { services: { geocoder: '/geocoder' } },
    routes: {
      '/city/a.csv': `名称,住所\nA,焼津市本町2-16-32\nB,焼津市田尻9999\nC,栄町1-2\nD,焼津市本町2-16-32`,
      '/geocoder': (request, response) =>
        response.end(
          JSON.stringify(answers[new URL(request.url, 'http://x').searchParams.get('q')]),
        ),
    },
  });
  assert.equal((await map.call('listLayers')).layers[0].unplacedCount, 4);
  assert.equal(downloadsOf(map, 'geocoder'), 0);

  const { placed, layer } = await map.call('geocodeLayer', { name: 'Halls' });
  assert.deepEqual([placed, layer.unplacedCount, layer.bbox], [2, 2, [138.32, 35, 138.32, 35]]);
  assert.equal(downloadsOf(map, 'geocoder'), 3);

  const { unplaced } = await map.call('describeLayer', { name: 'Halls' });
  assert.deepEqual(
    unplaced.map(({ line }) => line),
    [3, 4],
  );
  assert.match(unplaced[0].reason, /matched only 静岡県焼津市田尻/);
  assert.match(unplaced[1].reason, /could be (?=.*焼津市)(?=.*春日井市)/);
  assert.doesNotMatch(layer.warnings.join(), /nothing is on the map/);

  const inTown = await map.call('geocodeLayer', { name: 'Halls', area: '焼津市' });
  assert.deepEqual([inTown.placed, inTown.layer.featureCount], [1, 3]);

  await map.call('undo');
  assert.equal((await map.call('listLayers')).layers[0].featureCount, 2);
});

test('a colour keeps its meaning through filters and updates', async (t) => {
  const rows = (...states) =>
    ['state,size,lat,lon', ...states.map((state, row) => `${state},${row},35,138`)].join('\n');
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: States | a.csv | color_by=state\ncsv: Sizes | a.csv | color_by=size | classes=2',
    routes: { '/city/a.csv': rows('full', 'open', 'open', 'open') },
  });
  const legends = async () =>
    (await map.call('listLayers')).layers.map(({ legend }) =>
      legend.map(({ label, color }) => [label, color]),
    );
  const [states, sizes] = await legends();

  for (const name of ['States', 'Sizes'])
    await map.call('setLayerFilter', { name, filter: 'size > 1' });
  assert.deepEqual(await legends(), [states, sizes]);

  map.site.routes['/city/a.csv'] = rows('full', 'open', 'open', 'full', 'closed');
  for (const name of ['States', 'Sizes']) await map.call('reloadLayer', { name });
  const [newStates, newSizes] = await legends();
  assert.deepEqual(newStates.slice(0, 2), states);
  assert.equal(newStates[2][0], 'closed');
  assert.deepEqual(newSizes, [sizes[0], ['2 – 4', sizes[1][1]]]);
});

test("undoing the assistant's turn takes its options out of a line that the user has edited since", async (t) => {
  const map = await openMap(t, TOWN);
  const original = await lineOf(map, 'Shelters');

  await map.callAsModel('setLayerFilter', { name: 'Shelters', filter: '定員 > 100' }, 'turn');
  await map.callAsModel('styleLayer', { name: 'Shelters', colorBy: '名称' }, 'turn');
  await map.callAsModel('addDataLayer', { title: 'Mine', geojson: A_POINT }, 'turn');
  for (const name of ['Shelters', 'Mine'])
    await map.call('setLayerOpacity', { name, opacity: 0.5 });
  await map.call('undo', { turn: 'turn' });

  assert.equal(await lineOf(map, 'Shelters'), `${original} | opacity=0.5`);
  assert.equal((await map.call('listLayers')).layers.length, 4);
});

test('a text that would break a working layer is refused by line, and one that is applied is what a reset returns to', async (t) => {
  const map = await openMap(t, TOWN);
  const apply = (options) =>
    map.call('applyInspector', { text: `base: none\ncsv: Shelters | shelters.csv | ${options}` });

  for (const options of ['where=定員 =', 'columns=nope']) {
    assert.match((await apply(options)).error.message, /^Line 2: /);
  }
  assert.equal((await map.call('exportInspector', { download: false })).text, TOWN.kasc);

  await apply('color_by=定員');
  await map.call('styleLayer', { name: 'Shelters', colorBy: '名称' });
  await map.call('styleLayer', { name: 'Shelters', reset: true });
  assert.match(await lineOf(map, 'Shelters'), /shelters.csv \| color_by=定員$/);
});

test("a model is not given the project's keys, and its edit of the text keeps them", async (t) => {
  const secrets = ['geojson: Private | /a.geojson?apikey=hush | off', 'yahooAppId: hush'];
  const map = await openMap(t, {
    kasc: ['base: none', ...secrets].join('\n'),
    config: { levels: { applyInspector: 'P0' } },
  });
  const { result, forModel } = await map.callAsModel('exportInspector', { download: false });

  assert.doesNotMatch(JSON.stringify([result, forModel]), /hush/);
  await map.callAsModel('applyInspector', { text: `title: New\n${result.text}` });
  assert.deepEqual((await map.call('exportInspector', { download: false })).text.split('\n'), [
    'title: New',
    'base: none',
    ...secrets,
  ]);
});
