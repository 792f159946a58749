// These run with WebGL off, which every tool must survive.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { failWith, NO_WEBGL, useMaps } from '../support/map-page.js';
import { A_POINT, TOWN, visibleLayers } from './town.js';

const openMap = useMaps(NO_WEBGL);
const assertClose = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

test('visible layers load, hidden ones wait, and each reports itself', async (t) => {
  const map = await openMap(t, TOWN);
  const { layers } = await map.call('listLayers');

  assert.deepEqual(layers[0], {
    id: 'inspector-layer-0',
    title: 'Shelters',
    group: 'Safety',
    type: 'csv',
    visible: true,
    status: 'ready',
    featureCount: 3,
    bbox: [138, 34.98, 138.002, 35.01],
    fields: ['名称', 'カナ', '緯度', '経度', '洪水', '定員'],
    warnings: [],
    source: 'City office',
    updated: null,
    filter: '',
    bboxAuto: false,
  });
  assert.equal(layers[1].status, 'idle');
  assert.ok(!map.site.requests.some(({ path }) => path.includes('wells')));
});

test('groups, exclusive groups and themes switch the right layers', async (t) => {
  const map = await openMap(t, TOWN);

  assert.equal(
    (await map.call('setLayerVisible', { name: 'Worst', visible: true })).layer.status,
    'ready',
  );
  assert.deepEqual(await visibleLayers(map), ['Shelters', 'Worst']);

  await map.call('setGroupVisible', { name: 'Safety', visible: true });
  await map.call('setGroupVisible', { name: 'Depth', visible: false });
  assert.deepEqual(await visibleLayers(map), ['Shelters', 'Wells']);
  assert.equal((await map.call('exportInspector', { download: false })).text, TOWN.kasc);

  await map.call('setTheme', { name: 'Water' });
  assert.deepEqual(await visibleLayers(map), ['Wells', 'Worst']);
  assert.match(
    (await map.call('exportInspector', { download: false })).text,
    /usual.geojson \| off\n.*worst.geojson\n/,
  );
});

test('the camera tools put the camera where they say', async (t) => {
  const map = await openMap(t, TOWN);

  assert.deepEqual((await map.call('getCamera')).camera, {
    latitude: 35,
    longitude: 138,
    height: 1500,
    pitch: -40,
    heading: 20,
  });
  assert.deepEqual((await map.call('listCameraPresets')).presets, ['Town hall', 'Harbour gate']);

  await map.call('flyToFeature', { latitude: 36, longitude: 139 });
  const { camera, center } = await map.call('getCamera');
  assert.deepEqual([camera.height, camera.pitch, camera.heading], [200, -30, 20]);
  assertClose(center.latitude, 36, 1e-7);

  assert.equal((await map.call('flyToPreset', { name: 'harbour' })).camera.latitude, 35.1);
  assert.deepEqual((await map.call('flyTo', { latitude: 1, longitude: 2 })).camera, {
    latitude: 1,
    longitude: 2,
    height: 200,
    pitch: -30,
    heading: 0,
  });
  assert.equal(
    (await map.call('zoomToExtent', { west: 130, south: 30, east: 132, north: 32 })).camera
      .longitude,
    131,
  );
  assertClose((await map.call('focusLayer', { name: 'Wells' })).camera.longitude, 138.05, 1e-9);
  assert.ok((await visibleLayers(map)).includes('Wells'));

  await map.call('setViewMode', { mode: '2d' });
  assert.equal(
    (await map.call('flyTo', { latitude: 1, longitude: 2, pitch: -20 })).camera.pitch,
    -90,
  );
  // 2,000 m up and 30° down, the preset looks 3.5 km north of its camera.
  assertClose((await map.call('flyToPreset', { name: 'harbour' })).camera.latitude, 35.1312, 1e-4);
});

test('findNearest measures along the ellipsoid and honours a condition', async (t) => {
  const map = await openMap(t, TOWN);
  const from = { name: 'Shelters', latitude: 35, longitude: 138 };

  const any = await map.call('findNearest', from);
  assert.deepEqual(
    any.results.map(({ title }) => title),
    ['East hall', 'North school', 'South gym'],
  );
  assert.equal(any.source, 'City office');
  // At 35°N a degree of longitude is 91,288 m and a degree of latitude 110,941 m.
  assertClose(any.results[0].distanceMeters, 182.6, 0.1);
  assertClose(any.results[1].distanceMeters, 1109.4, 0.1);

  const where = [
    { field: '洪水', value: '○' },
    { field: '定員', op: '>', value: 1000 },
  ];
  assert.deepEqual(
    (await map.call('findNearest', { ...from, where })).results.map(({ title }) => title),
    ['South gym'],
  );
  assert.match(
    (await map.call('findNearest', { ...from, where: [{ field: '津波', value: 1 }] })).error
      .message,
    /洪水/,
  );
  assert.match(
    (await map.call('findNearest', { name: 'Shelters', latitude: 35 })).error.message,
    /longitude/,
  );
});

test('vectorSearch ignores width, case and kana type, and covers hidden layers', async (t) => {
  const map = await openMap(t, { ...TOWN, kasc: `${TOWN.kasc}csv: Gone | gone.csv | off` });
  const first = async (query) => (await map.call('vectorSearch', { query })).results[0];

  assert.equal((await first('old WELL')).layerId, 'inspector-layer-1');
  assert.equal((await first('ひがしかいかん')).title, 'East hall');
  assert.deepEqual([(await first('ﾐﾅﾐ')).attr, (await first('ﾐﾅﾐ')).latitude], ['カナ', 34.98]);
  assert.equal((await map.call('vectorSearch', { query: 'x' })).unread[0].layer, 'Gone');
});

test('describeLayer gives types and common values', async (t) => {
  const map = await openMap(t, TOWN);
  const { fields } = await map.call('describeLayer', { name: 'Shelters' });
  const field = (name) => fields.find((one) => one.name === name);

  assert.deepEqual([field('定員').type, field('定員').max], ['number', 1200]);
  assert.deepEqual([field('洪水').common, field('洪水').empty], [[{ value: '○', count: 2 }], 1]);
});

test("searchLocation asks the site's geocoder", async (t) => {
  const reply = [
    {
      geometry: { coordinates: [138.3, 34.9] },
      properties: { title: '焼津駅', addressCode: '22212', dataSource: '1' },
    },
  ];
  const map = await openMap(t, {
    config: { services: { geocoder: 'geo' } },
    routes: { '/geo': reply },
  });

  assert.deepEqual((await map.call('searchLocation', { query: '焼津駅' })).results, [
    { title: '焼津駅', address: '静岡県', latitude: 34.9, longitude: 138.3 },
  ]);
  assert.equal(
    (await map.call('searchLocation', { query: 'x', provider: 'yahoo' })).error.code,
    'unavailable',
  );
});

test('basemaps are listed after the two modes, and chosen by id or name', async (t) => {
  const map = await openMap(t, TOWN);
  const selected = async () =>
    (await map.call('listBasemaps')).basemaps.map((one) => `${one.id}${one.selected ? '*' : ''}`);

  await map.call('setBasemap', { name: 'photo' });
  assert.deepEqual(await selected(), [
    'none',
    'transparent',
    'inspector-base-0',
    'inspector-base-1*',
  ]);
  await map.call('setBasemap', { name: 'none' });
  assert.equal((await selected())[0], 'none*');
  assert.match((await map.call('setBasemap', { name: 'Moon' })).error.message, /"Pale"/);
});

test('addLayer goes by the extension, reads Shift_JIS, and writes one line', async (t) => {
  const csv = Uint8Array.from(
    Encoding.convert('名称,緯度,経度\n公民館,35,138\n', { to: 'SJIS', type: 'array' }),
  );
  const map = await openMap(t, { ...TOWN, routes: { ...TOWN.routes, '/halls.CSV': csv } });

  const { layer } = await map.call('addLayer', {
    title: 'Halls',
    target: '/halls.CSV?v=2',
    options: 'attr=City',
  });
  assert.deepEqual(
    [layer.type, layer.status, layer.featureCount, layer.fields[0]],
    ['csv', 'ready', 1, '名称'],
  );
  assert.equal(
    (await map.call('addGeoJsonLayer', { title: 'Parks', url: 'parks.geojson' })).layer
      .featureCount,
    1,
  );

  const [download, { text }] = await Promise.all([
    map.page.waitForEvent('download'),
    map.call('exportInspector'),
  ]);
  assert.equal(
    text,
    `${TOWN.kasc}csv: Halls | /halls.CSV?v=2 | attr=City\ngeojson: Parks | parks.geojson\n`,
  );
  assert.equal(download.suggestedFilename(), 'city.kasc');
  assert.equal(await readFile(await download.path(), 'utf8'), text);
  assert.match((await map.call('fetchData', { url: '/halls.CSV' })).text, /公民館/);
});

test('a refused layer or text changes nothing', async (t) => {
  const routes = {
    ...TOWN.routes,
    '/page.geojson': '<!doctype html><p>Hello',
    '/busy': failWith(503),
  };
  const map = await openMap(t, { ...TOWN, routes });
  const before = await map.call('listLayers');

  for (const [name, args, cause] of [
    ['addLayer', { title: 'A', target: 'missing.geojson' }, /HTTP 404/],
    ['addLayer', { title: 'A', target: '/page.geojson' }, /HTML|web page/i],
    ['addLayer', { title: 'A', target: 'a.czml' }, /cannot draw "czml"/],
    ['addLayer', { title: 'A', target: 'parks.geojson', type: 'title' }, /not a layer type/],
    ['addLayer', { title: 'A\nbase: none', target: 'parks.geojson' }, /line break/],
    ['addGeoJsonLayer', { title: 'A', url: '/busy' }, /HTTP 503/],
    ['addLayer', { title: 'A', target: '/none/{z}/{x}/{y}.png' }, /HTTP 404/],
    ['addDataLayer', { title: 'A', geojson: '{"type":' }, /./],
    [
      'applyInspector',
      { text: 'layer: A | parks.geojson\nlayer: B | missing.geojson | off' },
      /HTTP 404/,
    ],
    ['applyInspector', { text: '3dtiles: A | missing/tileset.json' }, /HTTP 404/],
    ['applyInspector', { text: 'base: A | /none/{z}/{x}/{y}.png' }, /HTTP 404/],
    ['applyInspector', { text: 'Sure! Here it is' }, /no usable line/],
    ['removeDataLayer', { name: 'Shelters' }, /belongs to the project/],
  ]) {
    assert.match((await map.call(name, args)).error.message, cause);
  }

  assert.deepEqual(await map.call('listLayers'), before);
  assert.equal((await map.call('exportInspector', { download: false })).text, TOWN.kasc);
  assert.equal((await map.call('undo')).error.code, 'notFound');
});

test('applyInspector replaces the project, and keeps the data that it still names', async (t) => {
  const map = await openMap(t, TOWN);
  const text =
    'geojson: Parks | parks.geojson\ncsv: Safety/Shelters | shelters.csv | color=red\noops';
  const { layers, diagnostics } = await map.call('applyInspector', { text });

  assert.deepEqual(
    layers.map(({ id, status }) => `${id} ${status}`),
    ['inspector-layer-4 ready', 'inspector-layer-0 ready'],
  );
  assert.deepEqual(
    diagnostics.map(({ line }) => line),
    [3],
  );
  assert.equal(map.site.requests.filter(({ path }) => path.endsWith('shelters.csv')).length, 1);
});

test('a layer added while the text is being replaced is not lost', async (t) => {
  const { page, call } = await openMap(t, TOWN);

  await page.evaluate(() => {
    const map = document.querySelector('kasugai-map');

    return Promise.all([
      map.callTool('applyInspector', { text: 'geojson: A | parks.geojson' }),
      map.callTool('addLayer', { title: 'B', target: 'usual.geojson' }),
    ]);
  });

  assert.deepEqual(await visibleLayers({ call }), ['A', 'B']);
});

test('a layer that never arrives holds up neither the opening view, nor search, nor undo', async (t) => {
  const map = await openMap(t, {
    body: '<kasugai-map src="/city/city.kasc"></kasugai-map>',
    kasc: 'csv: Shelters | shelters.csv\ngeojson: Stuck | /stuck',
    routes: { ...TOWN.routes, '/stuck': (_, response) => response.write('{') },
  });
  const { results, unread } = await map.call('vectorSearch', { query: 'gym' });

  assert.deepEqual(
    [results[0].title, unread],
    ['South gym', [{ layer: 'Stuck', error: 'It is still loading.' }]],
  );
  assertClose((await map.call('getCamera')).camera.longitude, 138.001, 1e-6);
  await map.call('setLayerVisible', { name: 'Shelters', visible: false });
  assert.equal((await map.call('undo')).ok, true);
});

test('a mistyped row is kept, but does not pull the view away from the rest', async (t) => {
  const map = await openMap(t, {
    kasc: 'csv: A | /a.csv\ngeojson: Wrong type | /a.csv',
    routes: { '/a.csv': `lat,lon\n${'35.5,139.75\n'.repeat(20)}35.5,39.75\n` },
  });
  const { layers } = await map.call('listLayers');

  assert.deepEqual([layers[0].featureCount, layers[0].bbox[0]], [21, 39.75]);
  assert.equal((await map.call('getCamera')).camera.longitude, 139.75);
  assert.equal((await map.call('focusLayer', { name: 'A' })).camera.longitude, 139.75);
  assert.match(layers[1].error, /"csv" layer/);
});

test('two layers on one file each answer under their own name', async (t) => {
  const map = await openMap(t, { ...TOWN, kasc: 'csv: A | shelters.csv\ncsv: B | shelters.csv' });
  const { results } = await map.call('vectorSearch', { query: 'gym' });

  assert.deepEqual(results.map(({ layer }) => layer).sort(), ['A', 'B']);
});

test('a project saved as Shift_JIS reads as UTF-8 does', async (t) => {
  const text = 'title: 避難所マップ\r\ncsv: 防災/避難所 | shelters.csv | 焼津市\r\n';
  const map = await openMap(t, {
    ...TOWN,
    kasc: Uint8Array.from(Encoding.convert(text, { to: 'SJIS', type: 'array' })),
  });

  assert.equal((await map.call('exportInspector', { download: false })).text, text);
});

test('one api serves every project that the element opens', async (t) => {
  const { page } = await openMap(t, {
    ...TOWN,
    routes: { ...TOWN.routes, '/other.kasc': 'cam: Other | 1 | 2' },
  });
  const values = await page.evaluate(async () => {
    const map = document.querySelector('kasugai-map');
    const { api } = map;
    const listener = () => {};

    await api.on('camera-changed', listener);
    map.src = '/other.kasc';

    return [
      await api.listCameraPresets(),
      await api.off('camera-changed', listener),
      Object.keys(api).includes('flyTo'),
      typeof api.nothing,
    ];
  });

  assert.deepEqual(values, [['Other'], true, true, 'undefined']);
});

test("a page's data goes in and comes out whole, unstamped", async (t) => {
  const map = await openMap(t);

  for (const geojson of [
    A_POINT,
    [A_POINT],
    JSON.stringify(A_POINT),
    { type: 'FeatureCollection', features: [A_POINT] },
  ]) {
    const { layer } = await map.call('addDataLayer', { title: 'Mine', geojson });

    assert.equal(layer.aiGenerated, undefined);
    assert.deepEqual((await map.call('getLayerGeoJson', { name: layer.id })).geojson.features, [
      A_POINT,
    ]);
    assert.equal((await map.call('removeDataLayer', { name: 'Mine' })).ok, true);
  }
  assert.deepEqual((await map.call('listLayers')).layers, []);
});

test('fetchData stops at its limit without breaking a character', async (t) => {
  const map = await openMap(t, { routes: { '/long.txt': '焼津市 '.repeat(500_000) } });
  const { text, truncated, status } = await map.call('fetchData', { url: '/long.txt' });

  assert.deepEqual([truncated, status], [true, 200]);
  assert.ok(text === '焼津市 '.repeat(100_000));
});

test('a failed layer is an error with its cause, and a retry mends it', async (t) => {
  const map = await openMap(t, {
    ...TOWN,
    routes: { ...TOWN.routes, '/city/shelters.csv': failWith(500) },
  });
  const { layers } = await map.call('listLayers');

  assert.deepEqual([layers[0].status, layers[2].status], ['failed', 'ready']);
  assert.match((await map.call('findNearest', { name: 'Shelters' })).error.message, /HTTP 500/);

  map.site.routes['/city/shelters.csv'] = TOWN.routes['/city/shelters.csv'];
  assert.equal((await map.call('reloadLayer', { name: 'Shelters' })).ok, true);
  assert.equal((await map.call('listLayers')).layers[0].featureCount, 3);
});

test('bad calls resolve with an error that says what to mend', async (t) => {
  const map = await openMap(t, TOWN);
  const errorOf = async (name, args) => Object.values((await map.call(name, args)).error).join(' ');

  assert.match(await errorOf('flyto'), /^unknownTool .*"flyTo"/);
  assert.match(
    await errorOf('flyTo', { lat: 1, longitude: 2 }),
    /^invalidArguments .*"latitude" is required.*"lat" is not an argument/,
  );
  assert.match(await errorOf('flyTo', { latitude: 138, longitude: 35 }), /"latitude".*<=90/);
  assert.match(await errorOf('flyTo', 'Tokyo'), /^invalidArguments/);
  assert.match(await errorOf('setToolMaxSteps', { steps: 21 }), /<=20/);
  assert.match(await errorOf('showFeature', { name: 'Shelters', index: 3 }), /^notFound/);
  assert.match(
    await errorOf('focusLayer', { name: 'Shelter' }),
    /^notFound No layer "Shelter". Did you mean "Shelters"\?/,
  );
  assert.equal((await map.call('flyTo', { latitude: 1, longitude: 2, height: null })).ok, true);
});

test('the positional api gives the values that KASUGAI Canvas gives', async (t) => {
  const { page } = await openMap(t, TOWN);
  const values = await page.evaluate(async (point) => {
    const { api } = document.querySelector('kasugai-map');
    const heard = [];

    await api.on('ready', () => heard.push('ready'));
    await api.on('camera-changed', ({ latitude }) => heard.push(latitude));

    return [
      await api.flyTo({ latitude: 1, longitude: 2 }, 0),
      await api.getCamera(),
      await api.setLayerVisible('Wells', true),
      await api.setLayerVisible('Nothing', true),
      await api.addLayer('Parks', 'parks.geojson', { type: 'geojson', options: 'off' }),
      await api.addDataLayer('Mine', point),
      await api.getLayerGeoJson('Nothing'),
      (await api.listLayers()).length,
      (await api.vectorSearch('gym'))[0].value,
      (await api.executeChatTool('listCameraPresets')).ok,
      heard,
    ];
  }, A_POINT);

  assert.deepEqual(values, [
    undefined,
    { latitude: 1, longitude: 2, height: 2000, pitch: 0, heading: 0 },
    true,
    false,
    true,
    { id: 'data-layer-0', title: 'Mine' },
    null,
    6,
    'South gym',
    true,
    ['ready', 1],
  ]);
});
