// Five questions that residents ask, on the demo's page and data, each in three calls or fewer.
//
// The expected figures are from Debian's GDAL 3.6 with GEOS: ST_Intersects for the depth and the
// counts; ST_Distance in EPSG:6676 for the bus routes, where the shelters closest to the limit are
// 454 m and 522 m away; and an azimuthal equidistant projection for the nearest shelter.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertAccessible, control } from './support/browser.js';
import { openDemo } from './support/demo-page.js';
import { pixelsOf, useMaps } from './support/map-page.js';
import { startModel } from './support/models/index.js';

const openMap = useMaps();

/** The first is the address of a shelter that is not for floods. */
const ADDRESSES = {
  静岡県焼津市中島1183: [138.2725501, 34.79673252],
  静岡県焼津市岡当目1: [138.321614, 34.879484],
};
const [GYM, LOWLAND] = Object.keys(ADDRESSES);
const AEDS = Object.fromEntries(
  `高新田 2,焼津第6 2,大井川東 8,焼津第7 3,豊田第8 1,焼津第2 7,東益津第16 1,和田第21 0,小川第11 3,
  焼津第4 2,豊田第10 5,飯淵 0,大富第20 1,大富第19 0,利右衛門 1,豊田第9 1,大富第18 4,吉永 3,和田第22 5,
  港第23 1,焼津第5 2,焼津第1 3,焼津第3 6,港第14 5,小川第12 1,東益津第15 4,小川第13 4,東益津第17 1,
  西島 1,上新田 0,中島 1,下江留 3,つつじ平 0,上泉 1,相川 0`
    .split(/,\s*/)
    .map((pair) => pair.split(' '))
    .map(([name, count]) => [`${name}自治会`, Number(count)]),
);
const FAR_FROM_BUSES = [
  '下小杉地区コミュニティ防災センター',
  '（県）焼津中央高等学校',
  '豊田地域交流センター',
  '大井川西小学校',
  '豊田中学校',
  '大井川体育館',
];

const QUESTIONS = {
  shelter: `${GYM}から一番近い洪水の避難所は？`,
  flood: `${LOWLAND}は浸水区域ですか？深さは？`,
  aeds: '自治会ごとの AED の数は？地図を色分けしてグラフにして。',
  buses: 'バス路線から 500 m 以内の避難所は？',
  briefing: 'これを資料にまとめて。',
};

const at = ({ results: [{ latitude, longitude }] }) => ({ latitude, longitude });
/** What the model remembers of earlier turns. */
const earlier = {};

/** Each step has only the results before it. It gives a call, or the answer. */
const STEPS = {
  [QUESTIONS.shelter]: [
    () => ['searchLocation', { query: GYM }],
    (found) => ['findNearest', { name: '避難所', hazard: 'flood', ...at(found) }],
    (_, { layerId, results }) => ['showFeature', { name: layerId, index: results[0].index }],
    (_, { results: [first] }) =>
      `${first.title}です。直線で ${Math.round(first.distanceMeters)} m。`,
  ],
  [QUESTIONS.flood]: [
    () => ['searchLocation', { query: LOWLAND }],
    (found) => ['featuresAt', at(found)],
    (_, { layers }) => {
      const { status, features } = layers.find(({ layer }) => layer.startsWith('内水'));

      return `${status}：${features.map(({ properties }) => properties['最大浸水深'])}`;
    },
  ],
  [QUESTIONS.aeds]: [
    () => ['loadTools', { groups: ['analysis'] }],
    () => ['aggregateByArea', { name: 'AED', areas: '自治会区域' }],
    (_, { layer }) => {
      const sql = `SELECT 自治会名, count AS 台数 FROM "${layer.title}" ORDER BY count DESC`;

      return ['showChart', { type: 'bar', title: '自治会別の AED', sql }];
    },
    (_, { total, rows: [first] }, { handle }) => {
      earlier.chart = handle;

      return `全部で ${total} 台、最多は${first.title}の ${first.count} 台です。`;
    },
  ],
  [QUESTIONS.buses]: [
    () => ['loadTools', { groups: ['analysis'] }],
    () => ['selectByLocation', { name: '避難所', other: 'バス路線', distanceMeters: 500 }],
    (_, { count, total }) => (earlier.buses = `${total} か所のうち ${count} か所です。`),
  ],
  [QUESTIONS.briefing]: [
    () => ['loadTools', { groups: ['report'] }],
    () => {
      const content = `## バス\n${earlier.buses}\n\n![地図](map:)\n\n## AED\n![台数](${earlier.chart})\n\n[焼津駅](view:34.8717,138.3186)`;

      return ['showReport', { title: '避難所とバス', content }];
    },
    () => 'まとめました。',
  ],
};

function script({ userText, results, tools }) {
  const step = STEPS[userText][results.length](...results.map(({ result }) => result));
  if (typeof step === 'string') return { text: step };

  const [name, args] = step;

  return JSON.stringify(tools).includes(`"${name}"`)
    ? { calls: [{ name, args }] }
    : { text: `${name} was not declared.` };
}

test('the five questions', async (t) => {
  const model = await startModel('gemini', script);
  t.after(() => model.close());

  const geocoder = (request, response) => {
    const title = new URL(request.url, 'http://localhost').searchParams.get('q');
    const hit = { geometry: { coordinates: ADDRESSES[title] }, properties: { title } };

    response.end(JSON.stringify([hit]));
  };
  const map = await openDemo(openMap, t, { provider: 'gemini', model, geocoder });
  const { page } = map;
  const last = page.locator('.exchange').last();
  const under = (part) => last.locator(`[part=${part}]`).allInnerTexts().then(String);
  const ask = async (question) => {
    const answer = await page
      .locator('kasugai-chat')
      .evaluate((chat, text) => chat.send(text), question);
    const failed = answer.toolCalls.filter(({ result }) => !result.ok);

    assert.deepEqual([answer.stopReason, failed, model.violations], ['done', [], []]);
    assert.ok(answer.toolCalls.length <= 3);
    await map.idle();

    return answer;
  };
  const rowsOf = async (sql) => (await map.call('queryLayers', { sql })).rows;

  await t.test('which flood shelter is nearest to this address', async () => {
    assert.equal((await ask(QUESTIONS.shelter)).text, '大井川中学校です。直線で 957 m。');
    assert.deepEqual(await control(last, 'chat-place').allInnerTexts(), ['大井川中学校']);
    assert.match(await under('findings'), /大井川中学校.*不明/s);
    assert.match(await under('sources'), /避難所：焼津市オープンデータ/);
  });

  await t.test('the model has been told the rules for such answers', () => {
    const told = JSON.stringify(model.requests[0].body.systemInstruction);

    assert.match(told, /Match a shelter to the hazard/);
    assert.match(told, /If the data cannot answer, say so/);
    assert.match(told, /Distances are straight lines/);
    assert.match(told, /Never give an evacuation order or call a place safe/);
  });

  await t.test('is this address in the flood area, and how deep', async () => {
    assert.equal((await ask(QUESTIONS.flood)).text, 'inside：0.5~1.0m未満の区域');
    assert.match(await under('findings'), new RegExp(`${LOWLAND}.*内水.*区域内.*0.5~1.0m`, 's'));
  });

  await t.test('how many AEDs are in each district, on the map and as a chart', async () => {
    const { text, toolCalls } = await ask(QUESTIONS.aeds);
    const { rows, layer } = toolCalls[1].result;
    const charted = await last
      .locator('kasugai-chat-chart tbody tr')
      .evaluateAll((lines) =>
        lines.map(({ cells }) => [...cells].map((c) => c.textContent.trim())),
      );

    assert.equal(text, '全部で 82 台、最多は大井川東自治会の 8 台です。');
    assert.deepEqual(Object.fromEntries(rows.map(({ title, count }) => [title, count])), AEDS);
    assert.deepEqual(Object.fromEntries(charted.map(([name, count]) => [name, +count])), AEDS);

    assert.ok((await map.call('getCamera')).camera.height > 15_000, 'the whole city is in view');

    const globe = control(page, 'globe');
    const coloured = await pixelsOf(globe);
    await map.call('setLayerVisible', { name: layer.id, visible: false });
    await map.idle();
    const plain = await pixelsOf(globe);
    const middle = [plain.width / 2, plain.height / 2];

    assert.ok(layer.legend.length >= 4);
    assert.notDeepEqual(coloured.at(...middle), plain.at(...middle));
    await map.call('undo');
    await assertAccessible(page);
  });

  await t.test('which shelters lie within 500 m of a bus route', async () => {
    const { text, toolCalls } = await ask(QUESTIONS.buses);
    const { id } = toolCalls[1].result.layer;
    const others = `SELECT 名称 FROM 避難所 WHERE 名称 NOT IN (SELECT 名称 FROM "${id}")`;
    const joined = `SELECT count(DISTINCT s."NO") AS n FROM 避難所 s JOIN バス路線 b
      ON ST_DWithin(s.geometry, b.geometry, 500)`;

    assert.equal(text, '56 か所のうち 50 か所です。');
    assert.deepEqual((await rowsOf(others)).map(({ 名称 }) => 名称).sort(), FAR_FROM_BUSES.sort());
    assert.deepEqual(await rowsOf(joined), [{ n: 50 }]);
  });

  await t.test('make a briefing on this', async () => {
    await ask(QUESTIONS.briefing);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      control(page, 'report-download').click(),
    ]);
    const file = readFileSync(await download.path(), 'utf8');

    assert.match(file, /56 か所のうち 50 か所です.*<img[^>]+src="data:image.*大井川東自治会/s);
    assert.match(file, /バス路線[^<]*：焼津市オープンデータ/);

    await page.keyboard.press('Escape');
    await control(last, 'chat-report').click();
    await control(page, 'report-download').waitFor();
  });
});
