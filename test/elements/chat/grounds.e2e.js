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
const ANSWERS = {
  Named: 'No flooding (source: me, 1999). Try **Gym (East)** or Hall, not Halloween or `Hall`.',
  Translated: 'Try the gymnasium.',
};

test('under an answer', async (t) => {
  const model = await startModel('openai-compatible', ({ userText, results }) =>
    results.length === 0 ? { calls: CALLS } : { text: ANSWERS[userText] },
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

    assert.match(await last.locator('[part=findings]').innerText(), /for 1-2 Main Street/);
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
  });
});
