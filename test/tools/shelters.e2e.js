// `hazards=` and `status=`, from the line to the answer, the popup, the legend and the pixels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control } from '../support/browser.js';
import { failWith, NO_WEBGL, pixelsOf, useMaps } from '../support/map-page.js';

const openBlind = useMaps(NO_WEBGL);
const openDrawn = useMaps();

const HERE = { latitude: 35, longitude: 138 };
const SITES = [
  ['Park', '', '○'],
  ['Hall', '○', ''],
  ['Gym', '○', '○'],
  ['School', '2階以上', '○'],
  ['Library', '○', '×'],
];
const STORM = ['開設中', '閉鎖', '満員', '', '開設中'];
const csvOf = (statuses) =>
  [
    '名称,緯度,経度,洪水,地震・津波,開設状況',
    ...SITES.map(([name, ...fits], at) => [name, 35, 138 + (at + 1) / 1000, ...fits, statuses[at]]),
  ].join('\n');
const LINE = 'csv: Shelters | shelters.csv | The city | hazards=洪水,地震・津波 | status=開設状況';
const WITH_CHAT = '<kasugai-map src="/city/city.kasc"></kasugai-map><kasugai-chat></kasugai-chat>';

test('answers, the popup and the legend honour hazards and status', async (t) => {
  const map = await openBlind(t, {
    kasc: `base: none
      ${LINE} | refresh=1 | updated=2026-09-01
      csv: Fire stations | shelters.csv
      cam: Here | 35 | 138 | h=900 | p=-90`,
    routes: { '/city/shelters.csv': csvOf(STORM) },
    body: WITH_CHAT,
  });
  const { page, site } = map;
  const popup = page.locator('[part~=popup]');
  const nearest = (args) => map.call('findNearest', { name: 'Shelters', ...HERE, ...args });
  const send = (text) =>
    page.locator('kasugai-chat').evaluate((chat, text) => chat.send(text), text);
  const gymAfter = async (name, args) => {
    const { places } = (await map.callAsModel(name, args)).evidence;
    const { tone, text } = places.find(({ finding }) => finding?.subject === 'Gym').finding;

    return [tone, text.en.split('\n')[0]];
  };
  const pairs = (rows, field) => rows.map((row) => `${row.title} ${row[field]}`);
  await page.evaluate(() => customElements.whenDefined('kasugai-chat'));
  await map.idle();

  await t.test('only shelters for the hazard that take people are offered', async () => {
    const found = await nearest({ hazard: 'flood' });

    assert.deepEqual(pairs(found.results, 'status'), ['School unknown', 'Library open']);
    assert.deepEqual(found.results[0].conditional, { flood: '2階以上' });
    assert.deepEqual(pairs(found.passedOver, 'why'), [
      'Park not designated for flood',
      'Hall closed',
      'Gym full',
    ]);
    assert.equal(found.nearestOpen.title, 'Library');
    assert.equal(
      (await nearest({ hazard: 'flood', includeClosed: true })).results[0].title,
      'Hall',
    );
  });

  await t.test('a model that names no hazard still has the top result described', async () => {
    const { evidence } = await map.callAsModel('findNearest', { name: 'Shelters', ...HERE });

    assert.deepEqual(
      evidence.findings.map(({ subject, text }) => [subject, text.en]),
      [['Park', 'Status: Open\nNot for: Flood\nDesignated for: Earthquake, Tsunami']],
    );
  });

  await t.test('a shelter carries its finding, whichever tool has found it', async () => {
    for (const [name, args] of [
      ['findNearest', { name: 'Shelters', ...HERE, includeClosed: true }],
      ['vectorSearch', { query: 'Gym' }],
      ['queryLayers', { sql: 'SELECT 名称 FROM Shelters' }],
      ['selectByLocation', { name: 'Shelters', ...HERE, distanceMeters: 900, title: 'Near' }],
    ]) {
      assert.deepEqual(await gymAfter(name, args), ['alert', 'Status: Full'], name);
    }
    await map.call('removeDataLayer', { name: 'Near' });
  });

  await t.test('a shelter at the very point has no distance', async () => {
    const args = { name: 'Shelters', latitude: 35, longitude: 138.00201 };
    const { evidence } = await map.callAsModel('findNearest', args);

    assert.ok(evidence.findings.some(({ text }) => text.en === 'At this very place, but closed.'));
  });

  await t.test('a hazard that the layer has no column for cannot be told', async () => {
    for (const [args, notice] of [
      [{ hazard: 'volcano' }, /cannot tell.*covers: Flood, Earthquake, Tsunami/],
      [{ hazard: 'flood', name: 'Fire stations' }, /cannot tell.*Try "Shelters"/],
    ]) {
      const found = await nearest(args);

      assert.deepEqual([found.results, found.cannotTell], [[], true]);
      assert.match(found.notice, notice);
    }
  });

  await t.test('the chat answers without a model', async () => {
    const { text } = await send('Where is the nearest flood shelter?');

    assert.match(text, /In Shelters for flood, the nearest .* is School: 365 m/);
    assert.equal(text.match(/Status unknown.*\nOn a condition: Flood “2階以上”/g).length, 1);
    assert.match(text, /Hall: Nearer \(183 m\), but closed[^]*The city, updated September 1, 2026/);
    assert.match((await send('nearest shelter to Gym for volcano')).text, /cannot tell/);
    assert.match((await send('nearest fire station to Gym')).text, /In Fire stations, Gym/);
    assert.match((await send('Is Gym in the flood area?')).text, /No layer .* cannot tell/);
  });

  await t.test('an open popup follows the status', async () => {
    await map.call('showFeature', { name: 'Shelters', index: 4 });
    assert.match(
      await popup.innerText(),
      /Open\s+Updated September 1, 2026[^]*Designated for\s+Flood\s+Not for\s+Earthquake, Tsunami/,
    );
    await assertAccessible(page);

    site.routes['/city/shelters.csv'] = csvOf(Array(5).fill('未開設'));
    await popup.getByText('Closed', { exact: true }).waitFor();
  });

  await t.test('on a day when all are closed, the nearest is given as closed', async () => {
    const found = await nearest({ hazard: 'flood', limit: 1 });

    assert.deepEqual([pairs(found.results, 'status'), found.noneOpen], [['Hall closed'], true]);
    assert.match(found.notice, /Every match for flood is closed now/);
  });

  await t.test('stale data has no known status, until it is current again', async () => {
    site.routes['/city/shelters.csv'] = failWith(503);
    await popup.getByText('It last said “Closed”').waitFor();
    assert.doesNotMatch(await popup.innerText(), /未開設/);

    const [first] = (await nearest({ hazard: 'flood' })).results;
    assert.deepEqual([first.status, first.lastStatus], ['unknown', 'closed']);
    assert.match((await gymAfter('vectorSearch', { query: 'Gym' }))[1], /unknown.*said “Closed”/);

    site.routes['/city/shelters.csv'] = csvOf(STORM);
    await popup.getByText('Open', { exact: true }).waitFor();
  });
});

test('signs are drawn on pins, areas and crowds, and go when the data is stale', async (t) => {
  const [OPEN, FULL] = [
    [20, 116, 63],
    [179, 38, 30],
  ];
  const crowd = Array.from({ length: 2_100 }, (_, at) =>
    [34.99 + Math.floor(at / 50) / 2000, 137.99 + (at % 50) / 2000, '満員'].join(),
  );
  const map = await openDrawn(t, {
    kasc: `base: none
      ${LINE} | color=#0000ff
      csv: Crowd | crowd.csv | status=s | color=#0000ff | off
      csv: Park | park.csv | status=s | color=#0000ff | off
      cam: Here | 35 | 138.003 | h=900 | p=-90`,
    routes: {
      '/city/shelters.csv': csvOf(['開設中', '閉鎖', '', '', '']),
      '/city/crowd.csv': ['lat,lon,s', ...crowd].join('\n'),
      '/city/park.csv':
        'wkt,s\n"POLYGON((138.003 34.998,138.004 34.998,138.004 34.999,138.003 34.998))",full',
    },
  });
  const count = async (color) => {
    await map.idle();

    return (await pixelsOf(control(map.page, 'globe'))).count(color);
  };

  assert.ok((await count(OPEN)) > 60);
  assert.equal(await count(FULL), 0);
  for (const name of ['Crowd', 'Park']) {
    await map.call('setLayerVisible', { name, visible: true });
    assert.ok((await count(FULL)) > 30, name);
    await map.call('setLayerVisible', { name, visible: false });
  }

  map.site.routes['/city/shelters.csv'] = failWith(503);
  await map.page.evaluate(() => dispatchEvent(new Event('online')));
  assert.equal(await count(OPEN), 0);

  await control(map.page, 'open-legend').click();
  assert.match(
    await map.page.locator('.legend').innerText(),
    /^Shelters\s+Status unknown\s+The data could not/,
  );
});
