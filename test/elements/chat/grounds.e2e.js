// What stands under an answer comes from the tools' results, whatever the model says.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control } from '../../support/browser.js';
import { collection, feature, NO_WEBGL, ring, useMaps } from '../../support/map-page.js';
import { startModel } from '../../support/models/index.js';

const openMap = useMaps(NO_WEBGL);

const HOME = { latitude: 35, longitude: 138 };
const KASC = `base: none
csv: Shelters | shelters.csv | <a href="https://city.example">City office</a> | updated=令和8年4月1日
geojson: Flood | flood.geojson | River bureau
geojson: Slides | slides.geojson
geojson: Tsunami | tsunami.geojson | Coast guard`;
const SHELTERS = 'name,lat,lon\nHall,35.001,138\nHall <b>2</b>,35.002,138\nGym (East),35,138.01\n';
const area = collection(feature('Polygon', [ring(137.99, 34.99, 138.01, 35.01)], { depth: '3 m' }));
const modifiedOn = (date, body) => (_, response) =>
  response.setHeader('last-modified', date).end(body);

const CALLS = [
  { name: 'searchLocation', args: { query: '1-2 Main Street' } },
  { name: 'featuresAt', args: { ...HOME, layers: ['Flood', 'Slides', 'Tsunami'] } },
  { name: 'findNearest', args: { ...HOME, name: 'Shelters' } },
];
const report = (more) => [{ name: 'showReport', args: { title: 'R', content: 'Text', ...more } }];
const REPORTS = { Report: report(), Backdate: report({ reopen: '2019-01-01T00:00:00Z' }) };
const ANSWERS = {
  Named: 'No flooding (source: me, 1999). Try **Gym (East)** or Hall, not Halloween or `Hall`.',
  Translated: 'Try the gymnasium.',
};

test('under an answer', async (t) => {
  const model = await startModel('openai-compatible', ({ userText, results }) =>
    results.length === 0
      ? { calls: REPORTS[userText] ?? CALLS }
      : { text: ANSWERS[userText] ?? 'Done.' },
  );
  t.after(() => model.close());

  const map = await openMap(t, {
    body: `<kasugai-map src="/city/city.kasc" config="/config.json"></kasugai-map>
      <kasugai-chat endpoint="${model.endpoint}" model="m"></kasugai-chat>`,
    kasc: KASC,
    config: { services: { geocoder: '/geo' } },
    device: { viewport: { width: 700, height: 500 }, timezoneId: 'Asia/Tokyo' },
    routes: {
      '/geo': [{ geometry: { coordinates: [138, 35] }, properties: { title: '1-2 Main Street' } }],
      '/city/shelters.csv': modifiedOn('Mon, 05 Oct 2026 00:00:00 GMT', SHELTERS),
      '/city/flood.geojson': modifiedOn('Tue, 01 Apr 2025 03:30:00 GMT', JSON.stringify(area)),
      '/city/slides.geojson': area,
    },
  });
  const { page, site } = map;
  const send = (text) => page.locator('kasugai-chat').evaluate((chat, t) => chat.send(t), text);
  const last = page.locator('.exchange').last();
  const lines = async (part) =>
    (await last.locator(`[part=${part}] li`).allInnerTexts()).map((line) =>
      line.replace(/\s+/g, ' '),
    );
  const press = async (title) => {
    const done = page.evaluate(
      () => new Promise((resolve) => addEventListener('kasugai-tool', resolve, { once: true })),
    );

    await control(last, 'chat-place').filter({ hasText: title }).press('Enter');
    await done;

    return (await map.call('getCamera')).center;
  };
  const SOURCES = [
    'Flood: River bureau, updated April 1, 2025 at 12:30 PM',
    'Slides: source unknown, date unknown',
    'Tsunami: Coast guard, date unknown',
    'Shelters: City office, updated April 1, 2026',
  ];
  const { toolCalls } = await send('Named');

  await t.test('each date is updated=, else Last-Modified, else unknown', async () => {
    assert.deepEqual((await lines('sources')).sort(), SOURCES.toSorted());
    assert.deepEqual(toolCalls[2].result.sources, [
      { layer: 'Shelters', source: 'City office', updated: '2026-04-01' },
    ]);
  });

  await t.test('what the data says of the place stands, though the model denies it', async () => {
    const findings = await lines('findings');

    assert.match(await last.locator('[part=findings]').first().innerText(), /for 1-2 Main Street/);
    assert.match(
      findings.find((line) => line.startsWith('Flood')),
      /Inside.*3 m/,
    );
    assert.match(
      findings.find((line) => line.startsWith('Tsunami')),
      /Could not be read/,
    );
    await assertAccessible(page);
  });

  await t.test('a place in the answer is a chip that flies to it and opens it', async () => {
    assert.deepEqual(await control(last, 'chat-place').allInnerTexts(), ['Gym (East)', 'Hall']);
    assert.equal((await press('Gym')).longitude.toFixed(5), '138.01000');
    assert.equal(
      await page.locator('kasugai-map').getByText('Gym (East)').first().isVisible(),
      true,
    );
  });

  await t.test(
    'after a reload it is all there, and a chip never opens another feature',
    async () => {
      site.routes['/city/shelters.csv'] = 'name,lat,lon\nA,36,139\nB,36,139\nOther,36,139\n';
      await page.reload();
      await last.locator('[part=sources]').waitFor();

      assert.deepEqual((await lines('sources')).sort(), SOURCES.toSorted());
      assert.equal((await press('Gym')).longitude.toFixed(5), '138.01000');
      assert.equal(await page.locator('kasugai-map').getByText('Other').count(), 0);
    },
  );

  await t.test('an answer that names no place has the first ones under it, as text', async () => {
    site.routes['/city/shelters.csv'] = SHELTERS;
    await map.call('reloadLayer', { name: 'Shelters' });
    await send('Translated');

    assert.deepEqual(await control(last, 'chat-place').allInnerTexts(), [
      'Hall',
      'Hall <b>2</b>',
      'Gym (East)',
    ]);
    assert.match(await last.locator('.places').innerText(), /^Some of the places found/);
  });

  await t.test("a report lists its own conversation's sources, and is dated now", async () => {
    const dialog = page.locator('dialog');

    await page.reload();
    await send('Report');
    assert.match(await dialog.innerText(), /Shelters: City office/);

    await send('Named');
    await control(page, 'chat-new').press('Enter');
    await send('Report');
    assert.match(await dialog.innerText(), /No source was recorded/);
    assert.equal((await send('Backdate')).toolCalls[0].result.error.code, 'invalidArguments');
  });
});

test('in a low chat', async (t) => {
  const sql = 'SELECT name, lat FROM Shelters';
  const scripts = {
    Where: [{ name: 'queryLayers', args: { sql } }, 'Go to Hall, or else Gym. It is safe.'],
    Count: [
      {
        name: 'selectByLocation',
        args: { name: 'Shelters', ...HOME, distanceMeters: 900, title: 'Near' },
      },
      'Three.',
    ],
    Chart: [{ name: 'showChart', args: { sql, type: 'bar', title: 'Mine' } }, 'Charted.'],
    Page: [{ name: 'pageChart', args: {} }, 'Done.'],
    Wait: [{ name: 'forever', args: {} }],
  };
  const model = await startModel('openai-compatible', ({ userText, results }) => {
    const [call, text] = scripts[userText];

    return results.length === 0 ? { calls: [call] } : { text: `${text}${'\n\nMore.'.repeat(9)}` };
  });
  t.after(() => model.close());

  const { page } = await openMap(t, {
    body: `<kasugai-map src="/city/city.kasc">
      <kasugai-chat endpoint="${model.endpoint}" model="m"></kasugai-chat></kasugai-map>`,
    kasc: 'base: none\ncsv: Shelters | s.csv | status=now',
    device: { viewport: { width: 375, height: 700 } },
    routes: {
      '/city/s.csv':
        'name,lat,lon,now\nHall,35,138,open\nGym,35,138.001,full\nPark,35,138.002,closed',
    },
  });
  const chat = page.locator('kasugai-chat');
  const send = (text) => chat.evaluate((chat, t) => chat.send(t), text);
  const last = page.locator('.exchange').last();
  const untilInView = async (target) =>
    page.waitForFunction(
      (element) => {
        const log = element.closest('.log').getBoundingClientRect();
        const { top } = element.getBoundingClientRect();

        return top >= log.top && top < log.top + 20;
      },
      await target.elementHandle(),
    );

  await t.test('each shelter that is named is described, and an alert is seen first', async () => {
    await send('Where');
    await untilInView(last.locator('.alerts'));
    assert.match(await last.innerText(), /Gym\s+Status: Full[^]*Go to[^]*Hall\s+Status: Open/);
    assert.doesNotMatch(await last.innerText(), /Park/);
  });

  await t.test('places that are offered say where the rest are, and none is shut', async () => {
    await send('Count');
    assert.match(await last.locator('.places').innerText(), /^Some of .* as “Near”\.\s+Hall$/);
  });

  await t.test('a new chart follows the answer, in a raised sheet', async () => {
    await send('Chart');
    await last.locator('.answer ~ kasugai-chat-chart').waitFor();
    await page.locator('kasugai-chat:state(raised)').waitFor();
  });

  await page.locator('kasugai-map').evaluate((map, sql) => {
    const add = (name, run) =>
      map.registerTool({ name, description: name, inputSchema: { type: 'object' }, run });

    add('pageChart', () => map.callTool('showChart', { sql, type: 'bar', title: "The page's" }));
    add('forever', () => new Promise(() => dispatchEvent(new Event('waiting'))));
  }, sql);

  await t.test("a page's chart in the middle of a turn has an exchange of its own", async () => {
    await send('Page');
    assert.equal(await last.locator('kasugai-chat-chart').count(), 0);
    assert.match(
      await page.locator('.exchange:has(kasugai-chat-chart) .question').last().innerText(),
      /The page's/,
    );
  });

  await t.test('a stopped call has not failed', async () => {
    await chat.evaluate((chat) => {
      addEventListener('waiting', () => chat.stop());

      return chat.send('Wait');
    });
    assert.doesNotMatch(await last.locator('summary').textContent(), /Failed/);
  });
});

test("a tool that does another's work keeps to the site's rules for that one", async (t) => {
  const { page, call, callAsModel } = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | s.csv | The city',
    config: { levels: { captureView: 'P2' }, disabled: ['showFeature'] },
    routes: { '/city/s.csv': SHELTERS },
  });
  const { id } = (await call('listLayers')).layers[0];
  const place = { title: 'Hall', latitude: 35.001, longitude: 138, name: id, index: 0 };

  assert.equal((await call('showPlace', place)).ok, true);
  assert.equal(await page.locator('[part~=popup]').count(), 0);

  const report = callAsModel('showReport', { title: 'R', content: '![Map](map:)' });
  await page.getByRole('button', { name: 'Deny' }).click();
  assert.match((await report).result.warnings[0], /denied captureView/);

  await callAsModel('showChart', {
    sql: 'SELECT name, lat FROM Shelters',
    type: 'bar',
    title: 'C',
  });
  assert.match(await page.locator('dialog').innerText(), /Written by AI/);
});
