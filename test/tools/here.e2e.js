import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crc32 } from 'node:zlib';
import { PNG } from 'pngjs';
import { PATIENCE_MS } from '../../src/tools/analysis/here-layers.ts';
import { collection, failWith, feature, NO_WEBGL, ring, useMaps } from '../support/map-page.js';
import { pmtilesOf } from '../support/writers/pmtiles.js';

const open = useMaps(NO_WEBGL);

/** In tile 17/115896/51975, at pixel 198, 17. The numbers are from Python's `math`. */
const HOME = { latitude: 34.87, longitude: 138.32 };
const MODIFIED = 'Tue, 01 Apr 2025 00:00:00 GMT';
const CLEAR = [0, 0, 0, 0];
const DEEP = [255, 145, 145, 255];
const SHALLOW = [247, 245, 169, 255];

/** It claims a gamma of 1, which would brighten every colour if it were applied. */
function tile(colorAt) {
  const png = new PNG({ width: 256, height: 256 });
  for (let at = 0; at < 256 * 256; at++) png.data.set(colorAt(at % 256, at >> 8), at * 4);

  const bytes = PNG.sync.write(png);
  const gamma = Buffer.from('0000000467414d41000186a000000000', 'hex');
  gamma.writeUInt32BE(crc32(gamma.subarray(4, 12)), 12);

  return Buffer.concat([bytes.subarray(0, 33), gamma, bytes.subarray(33)]);
}

const spot = (color, around) => tile((x, y) => (x === 198 && y === 17 ? color : around));
const dated = (bytes) => (_, response) => response.setHeader('last-modified', MODIFIED).end(bytes);
const area = (box, properties) => feature('Polygon', [ring(...box)], properties);

async function ask(map, args) {
  const result = await map.call('featuresAt', { ...HOME, ...args });
  const { evidence, forModel } = await map.callAsModel('featuresAt', { ...HOME, ...args });
  const by = (list, key) => Object.fromEntries(list.map((item) => [item[key], item]));

  return {
    forModel: JSON.parse(forModel),
    layers: by(result.layers, 'layer'),
    findings: by(evidence.findings, 'subject'),
    sources: by(evidence.sources, 'layer'),
  };
}

test('featuresAt', async (t) => {
  const national = '/raster/01_flood_l2_shinsuishin_data';
  const xyz = (title, options = 'legend=flood | maxZoom=17') =>
    `xyz: ${title} | /${title}/{z}/{x}/{y}.png | ${options}`;
  const at = (title) => `/${title}/17/115896/51975.png`;
  const map = await open(t, {
    kasc: [
      'base: none',
      `xyz: National | ${national}/{z}/{x}/{y}.png | Portal | off`,
      ...['Dry', 'Gap', 'Down', 'Page', 'Edge'].map((title) => xyz(title)),
      xyz('Own', 'legend=#f7f5a9 Ankle, #ff9191 1,000 mm or more'),
      xyz('Boxed', 'legend=flood | bbox=139,35,140,36'),
      'pmtiles: Archive | /flood.pmtiles | legend=tsunami',
      xyz('Picture', ''),
      xyz('Photo', 'legend=off'),
      'geojson: Flood | flood.geojson | City | coverage=Town | off',
      'geojson: Unbounded flood | flood.geojson',
      "geojson: Filtered flood | flood.geojson | where=depth = '1 m'",
      'geojson: Lost | flood.geojson | coverage=Nowhere',
      'geojson: Town | town.geojson',
      'geojson: Pumps | pumps.geojson | Works',
      'geojson: Broken | missing.geojson | off',
      'geotiff: Grid | grid.tif',
    ].join('\n'),
    routes: {
      [`${national}/17/115896/51975.png`]: dated(spot(DEEP, SHALLOW)),
      [at('Dry')]: tile((x) => (x >= 208 ? DEEP : CLEAR)),
      '/Gap/16/*': tile(() => DEEP),
      '/Gap/17/115897/51975.png': tile(() => DEEP),
      '/Down/*': failWith(503),
      '/Page/*': '<html>Maintenance</html>',
      [at('Edge')]: spot([0, 0, 132, 255], DEEP),
      [at('Own')]: spot([255, 145, 145, 160], CLEAR),
      '/flood.pmtiles': pmtilesOf(tile(() => SHALLOW)),
      '/Boxed/*': tile(() => DEEP),
      '/city/flood.geojson': collection(
        area([138.31, 34.86, 138.33, 34.88], { depth: '3 m', fill: '#f00' }),
        area([138.315, 34.865, 138.325, 34.875], { depth: '1 m' }),
      ),
      '/city/town.geojson': collection(area([138.2, 34.8, 138.335, 34.9], { name: 'Rivertown' })),
      '/city/pumps.geojson': collection(feature('Point', [138.32, 34.8701], { name: 'Pump 1' })),
    },
  });
  const statuses = ({ layers }) =>
    Object.fromEntries(Object.values(layers).map(({ layer, status }) => [layer, status]));
  const home = await ask(map);

  await t.test('keeps inside, outside, no data and unreadable apart, layer by layer', () => {
    assert.deepEqual(statuses(home), {
      National: 'inside',
      Dry: 'outside',
      Gap: 'noData',
      Down: 'unreadable',
      Page: 'unreadable',
      Edge: 'unreadable',
      Own: 'inside',
      Boxed: 'noData',
      Archive: 'inside',
      Picture: 'unreadable',
      Flood: 'inside',
      'Unbounded flood': 'inside',
      'Filtered flood': 'inside',
      Lost: 'inside',
      Town: 'inside',
      Pumps: 'outside',
      Broken: 'unreadable',
      Grid: 'unreadable',
    });
    assert.doesNotMatch(JSON.stringify(home), /safe|安全/i);
  });

  await t.test('reads the exact pixel of a tile, and cites its date', () => {
    assert.deepEqual(home.layers.National.class, { label: 'Water depth 5–10 m', color: '#ff9191' });
    assert.equal(home.findings.National.text.ja, '区域内です（浸水深 5 m 以上 10 m 未満）。');
    assert.equal(home.sources.National.updated, '2025-04-01T00:00:00.000Z');
    assert.equal(
      map.site.requests.filter(({ path }) => path.startsWith(national) && !path.includes('/17/'))
        .length,
      0,
    );
    assert.deepEqual([home.layers.Own.class.label, home.layers.Own.zoom], ['1,000 mm or more', 17]);
    assert.match(home.findings.Dry.text.en, /^Outside.*only 10 m away \(Water depth 5–10 m\)/);
    assert.match(home.findings.Edge.text.en, /^Could not be read.*edge of: Water depth 5–10 m/);
    assert.deepEqual([home.layers.Archive.class.color, home.layers.Archive.zoom], ['#f7f5a9', 14]);
  });

  await t.test('keeps a URL for the model, and out of the finding', () => {
    assert.equal(
      home.findings.Down.text.en,
      'Could not be read. The data did not arrive (HTTP 503).',
    );
    assert.doesNotMatch(JSON.stringify(home.findings), /http:/);
    assert.match(home.layers.Broken.meaning, /missing\.geojson/);
  });

  await t.test('states every overlapping depth, and is loud only about hazards', () => {
    assert.deepEqual(home.layers.Flood.features, [
      { index: 1, title: '', properties: { depth: '1 m' } },
      { index: 0, title: '', properties: { depth: '3 m' } },
    ]);
    assert.deepEqual(
      ['Flood', 'Town', 'Pumps', 'Broken'].map((title) => home.findings[title].tone),
      ['alert', 'plain', 'plain', 'unknown'],
    );
    assert.equal(home.findings.Flood.text.en, 'Inside: depth 1 m; depth 3 m.');
    assert.equal(home.findings.Pumps.text.en, 'Within 20 m: Pump 1.');
    assert.match(home.findings['Filtered flood'].text.en, /filter hides an area/);
  });

  await t.test('tells outside from beyond what a layer covers', async () => {
    const layers = ['Flood', 'Unbounded flood', 'Lost'];
    const east = (longitude) => ask(map, { longitude, layers });
    const [inTown, nextTown, far] = await Promise.all([138.333, 138.34, 139.7].map(east));
    const row = (answer) => layers.map((layer) => answer.layers[layer].status);

    assert.deepEqual(row(inTown), ['outside', 'outside', 'unreadable']);
    assert.deepEqual(row(nextTown), ['noData', 'outside', 'unreadable']);
    assert.deepEqual(row(far), ['noData', 'noData', 'unreadable']);
    assert.equal(Math.round(inTown.layers.Flood.nearest.distanceMeters), 274);
    assert.match(nextTown.findings['Unbounded flood'].text.en, /914 m.*may not cover/);
    assert.match(inTown.findings.Lost.text.en, /coverage=Nowhere/);
  });

  await t.test('does not let a filter turn inside into a plain outside', async () => {
    const { layers, findings } = await ask(map, { longitude: 138.311 });
    const { status, filteredOut, filter } = layers['Filtered flood'];

    assert.deepEqual([status, filteredOut, filter], ['outside', 1, "depth = '1 m'"]);
    assert.equal(findings['Filtered flood'].tone, 'alert');
    assert.equal(findings.Pumps, undefined);
  });

  await t.test('cites only the layers that have a finding', async () => {
    const { layers, findings, sources } = await ask(map, { longitude: 138.311 });

    assert.deepEqual(Object.keys(sources).sort(), Object.keys(findings).sort());
    assert.deepEqual([sources.Pumps, layers.Pumps.source], [undefined, 'Works']);
  });

  await t.test('asks a computed layer only by name, and gives no verdict from it', async () => {
    await map.call('bufferLayer', { name: 'Flood', distanceMeters: 800, title: 'Wider flood' });
    const dry = { longitude: 138.333 };
    const named = await ask(map, { ...dry, layers: ['Wider flood'] });
    const { text, tone } = named.findings['Wider flood'];

    assert.equal((await ask(map, dry)).layers['Wider flood'], undefined);
    assert.equal(tone, 'unknown');
    assert.match(text.en, /^Within the computed shape\. .*no verdict on hazards/);
    assert.doesNotMatch(text.en, /3 m/);
  });

  await t.test('tells a model of every layer, however wide its rows are', async () => {
    const wide = Object.fromEntries(
      Array.from({ length: 200 }, (_, at) => [`f${at}`, 'x'.repeat(99)]),
    );
    map.site.routes['/wide.geojson'] = collection(
      area([138, 34, 139, 35], { ...wide, depth: '9 m' }),
    );

    await map.call('addGeoJsonLayer', { title: 'Wide', url: '/wide.geojson' });
    const { forModel, layers } = await ask(map);

    assert.deepEqual(
      forModel.layers.map(({ layer }) => layer),
      Object.keys(layers),
    );
    assert.equal(
      forModel.layers.find(({ layer }) => layer === 'Wide').meaning,
      'Inside: depth 9 m.',
    );
  });

  await t.test('goes on without a layer that stalls', async () => {
    const asked = new Promise((resolve) => (map.site.routes['/Gap/17/*'] = resolve));

    await map.page.clock.install();
    const call = map.call('featuresAt', { ...HOME, layers: ['Gap', 'Boxed'] });
    await asked;
    await map.page.clock.fastForward(PATIENCE_MS);
    const [stalled, other] = (await call).layers;

    assert.deepEqual([stalled.status, other.status], ['unreadable', 'noData']);
    assert.match(stalled.meaning, /taking long/);
  });

  await t.test('refuses a layer that is not there', async () => {
    const { error } = await map.call('featuresAt', { ...HOME, layers: ['Floof'] });

    assert.equal(error.code, 'notFound');
  });
});
