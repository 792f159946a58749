import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { fitOf, statusOf } from '../../src/data/shelters/cells.ts';
import { OptionReader } from '../../src/project/option-reader.ts';
import { shelterColumns } from '../../src/project/shelter-columns.ts';
import { collection, feature, open, point, polygon, ring, styled } from './support.js';

const ORIGIN = { longitude: 138, latitude: 35 };
const VIEW = [137.9, 34.9, 138.5, 35.1];

const columnsOf = (options, warn) =>
  shelterColumns(new OptionReader(new Map(Object.entries(options)), warn));

/** Shelters in a row to the east of `ORIGIN`, the nearest first, and named by their place in it. */
async function shelters(rows, options, source) {
  const features = rows.map((row, at) =>
    feature(point(138 + (at + 1) / 10_000, 35), { name: `S${at}`, ...row }),
  );
  const opened = await open(collection(features), { shelter: columnsOf(options), ...source });
  const nearest = (query) =>
    opened.engine.nearest('a', { ...ORIGIN, limit: 3, where: [], ...query });

  return { ...opened, nearest, at: (index) => opened.engine.feature('a', index).shelter };
}

const titles = (rows) => rows.map(({ title }) => title);

test('a line names columns bare, or with the hazards that they serve', () => {
  const served = (hazards) => columnsOf({ hazards }).hazards.map(({ serves }) => serves.join());

  assert.deepEqual(
    served('洪水,崖崩れ、土石流及び地滑り,高潮,地震,津波,大規模な火事,内水氾濫,災害種別_火山現象'),
    ['flood', 'landslide', 'stormSurge', 'earthquake', 'tsunami', 'fire', 'inlandFlood', 'volcano'],
  );
  assert.deepEqual(
    served('種類（地震・津波），津波浸水, storm_surge,is_flood,firearms,南海トラフ地震臨時情報'),
    ['earthquake,tsunami', 'tsunami', 'stormSurge', 'flood', '', ''],
  );
  assert.deepEqual(columnsOf({ hazards: 'flood+inlandFlood:A,津波：地震B', status: 'C' }), {
    hazards: [
      { column: 'A', serves: ['flood', 'inlandFlood'] },
      { column: '地震B', serves: ['tsunami'] },
    ],
    status: 'C',
  });
  assert.equal(columnsOf({}), undefined);

  const warnings = [];
  assert.deepEqual(columnsOf({ hazards: 'flod:A' }, ({ en }) => warnings.push(en)).hazards, []);
  assert.match(warnings.join(), /hazards=flod:A is ignored.*flood, inlandFlood/);
});

test('hazard cells are read as cities type them', () => {
  for (const [fit, values] of [
    ['yes', [...'○〇◯◎●可有１', '⭕️', ' ○ ', 1, true, 'TRUE', 'あり', '使用可', 'Yes']],
    [
      'no',
      [
        ...'×✕-－ー―0無',
        '',
        ' ',
        null,
        undefined,
        0,
        false,
        '不可',
        'なし',
        '使用不可',
        '×（浸水）',
      ],
    ],
    ['unknown', ['不明', '？', '調査中']],
  ]) {
    for (const value of values) assert.equal(fitOf(value), fit, String(value));
  }
  for (const remark of ['△', '2階以上', '○（２階以上）', '○※', '(○)', '2', '一部不可'])
    assert.deepEqual(fitOf(remark), { remark });
});

test('a status that is not understood is unknown, never open', () => {
  for (const [status, values] of Object.entries({
    open: ['開設中', '開設', ' ＯＰＥＮ ', '開設中（空きあり）'],
    crowded: ['混雑', 'やや混雑', '開設中（混雑）'],
    full: ['満員', 'Full', '開設中（満員）', '開設中・満員'],
    closed: ['未開設', '閉鎖', 'closed', 'not open', '閉鎖（18時）'],
    unknown: [
      '',
      null,
      undefined,
      '○',
      1,
      true,
      '開設予定',
      '開設準備中',
      '開設（予定）',
      'not full',
    ],
  })) {
    for (const value of values) assert.equal(statusOf(value), status, String(value));
  }
});

test('one column may list the hazards', async () => {
  const cells = [
    '洪水、地震・津波',
    '洪水（2階以上）, 地震',
    '地震 津波',
    ['flood', 'earthquake'],
    '洪水×／地震○',
    '地震（津波を除く）',
    '洪水以外',
    '洪水× 地震○',
    '',
  ];
  const { at, nearest } = await shelters(
    cells.map((対応災害) => ({ 対応災害 })),
    { hazards: '対応災害' },
  );

  assert.deepEqual(
    cells.map((_, index) => [at(index).hazards.join(), at(index).notFor.join()]),
    [
      ['flood,earthquake,tsunami', ''],
      ['earthquake', 'tsunami'],
      ['earthquake,tsunami', 'flood'],
      ['flood,earthquake', 'tsunami'],
      ['earthquake', 'flood,tsunami'],
      ['', 'flood,tsunami'],
      ['', ''],
      ['', 'tsunami'],
      ['', ''],
    ],
  );
  assert.deepEqual(at(1).conditional, { flood: '洪水(2階以上)' });
  assert.deepEqual(nearest().shelters.hazards, ['flood', 'earthquake', 'tsunami']);
});

test('columns for one hazard that disagree make a condition, and * is every feature', async () => {
  const { at } = await shelters(
    [
      { 土石流: 1, 崖崩れ: 1 },
      { 土石流: 1, 崖崩れ: 0 },
    ],
    { hazards: '土石流,崖崩れ,tsunami:*' },
  );

  assert.deepEqual(at(0).hazards, ['landslide', 'tsunami']);
  assert.deepEqual(at(1).conditional, { landslide: '土石流: ○, 崖崩れ: ×' });
});

test('a column that is missing or unreadable warns, and nothing fits by it', async () => {
  const { warnings, nearest, at } = await shelters([{ 洪水時: '○', A: '○', 状況: '準備中' }], {
    hazards: '洪水,A',
    status: '状況',
  });

  assert.equal(warnings.length, 3);
  assert.match(warnings.join('\n'), /No column "洪水".*"洪水時"[^]*hazards=flood:A[^]*"準備中"/);
  assert.deepEqual(at(0), { status: 'unknown', statusText: '準備中', hazards: [], notFor: [] });
  assert.deepEqual(nearest({ hazard: 'flood' }).rows, []);
  assert.deepEqual(nearest({ hazard: 'flood' }).shelters.hazards, []);
});

test('the nearest shelters are those that brute force gives', async () => {
  const row = fc.record({
    洪水: fc.constantFrom('○', '', '△', '不明'),
    s: fc.constantFrom('open', 'crowded', 'full', 'closed', 'closed', 'unknown'),
  });
  const query = fc.record({
    hazard: fc.constantFrom('flood', undefined),
    includeClosed: fc.boolean(),
    isStale: fc.boolean(),
  });
  const agrees = async (rows, asked) => {
    const { nearest } = await shelters(rows, { hazards: '洪水', status: 's' });
    const found = nearest(asked);
    const all = rows.map(({ 洪水, s }, at) => ({
      title: `S${at}`,
      status: asked.isStale ? 'unknown' : s,
      fits: !asked.hazard || ['○', '△'].includes(洪水),
    }));
    const fitting = all.filter(({ fits }) => fits);
    const taking = fitting.filter(({ status }) => !['closed', 'full'].includes(status));
    const offered = asked.includeClosed || taking.length === 0 ? fitting : taking;
    const nearer = all.slice(0, Math.max(all.indexOf(offered[0]), 0));
    const reported = [true, false].flatMap((kind) =>
      nearer.filter(({ fits }) => fits === kind).slice(0, 3),
    );
    const firstOpen = fitting.find(({ status }) => ['open', 'crowded'].includes(status));

    assert.deepEqual(
      found.rows.map(({ title, shelter }) => [title, shelter.status]),
      offered.slice(0, 3).map(({ title, status }) => [title, status]),
    );
    assert.equal(found.matching, fitting.length);
    assert.deepEqual(
      titles(found.shelters.passedOver),
      titles(nearer.filter((one) => reported.includes(one))),
    );
    assert.equal(
      found.shelters.nearestOpen?.title,
      firstOpen === offered[0] ? undefined : firstOpen?.title,
    );
  };

  await fc.assert(fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 12 }), query, agrees), {
    seed: 4,
    numRuns: 300,
  });
});

test("Kasugai's sites have the hazards that their flags give", async () => {
  const text = readFileSync('demo/kasugai/data/emergency-evacuation-sites.geojson', 'utf8');
  const [, hazards] = /hazards=(\S+)/.exec(readFileSync('demo/kasugai/city.kasc', 'utf8'));
  const { engine, warnings } = await open(text, { shelter: columnsOf({ hazards }) });
  const rows = JSON.parse(text).features.map(({ properties }) => properties);

  assert.deepEqual(warnings, []);
  for (const [hazard, column] of Object.entries({
    flood: '洪水',
    landslide: '崖崩れ、土石流及び地滑り',
    inlandFlood: '内水氾濫',
    tsunami: '津波',
  })) {
    const { matching } = engine.nearest('a', { ...ORIGIN, limit: 1, where: [], hazard });

    assert.equal(matching, rows.filter((row) => row[column] === '1').length, hazard);
  }
});

const STATES = ['open', 'closed', 'full', ''].map((s, size) => ({ s, size }));
const QML = `<qgis><renderer-v2 type="singleSymbol"><symbols><symbol type="marker" name="0">
  <layer class="SimpleMarker"><prop k="color" v="0,200,0,255"/><prop k="size" v="4"/></layer>
  </symbol></symbols></renderer-v2></qgis>`;

for (const [name, source] of Object.entries({
  'no style': {},
  'columns=': { columns: ['name'] },
  color_by: { thematic: { colorBy: 'size' } },
  'a QML': { qml: new Blob([QML]) },
})) {
  test(`markers carry their status with ${name}, until the data is stale`, async () => {
    const { engine, warnings } = await shelters(STATES, { status: 's' }, source);
    const statuses = async (style) =>
      (await engine.markers([styled('a', style)], VIEW, 1))
        .filter(({ pin, glyph }) => (source.qml ? glyph : (pin ?? glyph)))
        .sort((a, b) => a.index - b.index)
        .map(({ status }) => status);

    assert.deepEqual(warnings, []);
    assert.deepEqual(await statuses(), ['open', 'closed', 'full', 'unknown']);
    assert.deepEqual(await statuses({ isStale: true }), Array(4).fill('unknown'));
    assert.equal(
      engine.legend(styled('a')).reduce((sum, { count }) => sum + count, 0),
      4,
    );
  });
}

test('a cluster has a status only if all its shelters do', async () => {
  const clusterOf = async (states, isStale) => {
    const { engine } = await shelters(
      states.map((s) => ({ s })),
      { status: 's' },
    );
    const [cluster] = await engine.markers([styled('a', { cluster: true, isStale })], VIEW, 100);

    assert.equal(cluster.cluster.count, states.length);
    assert.notEqual(cluster.pin.color, '#ff0000');

    return cluster.status;
  };

  assert.equal(await clusterOf(['closed', 'closed']), 'closed');
  assert.equal(await clusterOf(['open', 'closed', 'open']), undefined);
  assert.equal(await clusterOf(['open', 'open'], true), 'unknown');
});

test('a crowd of shelters gets its pins and signs back from close by', async () => {
  const rows = Array.from({ length: 2_100 }, (_, at) => STATES[at % 2]);
  const { engine } = await shelters(rows, { status: 's' });
  const near = await engine.markers([styled('a')], [138, 34.9, 138.00025, 35.1], 1);

  assert.deepEqual(await engine.markers([styled('a')], VIEW, 100), []);
  assert.deepEqual(near.map(({ status, pin }) => [status, pin.color === '#ff0000']).sort(), [
    ['closed', false],
    ['open', true],
  ]);
});

test('a closed park is passed over by someone who stands in it', async () => {
  const parks = [
    feature(polygon(ring(137.99, 34.99, 138.01, 35.01)), { name: 'Here', s: '閉鎖' }),
    feature(polygon(ring(138.02, 34.99, 138.03, 35.01)), { name: 'Next', s: '開設中' }),
  ];
  const { engine } = await open(collection(parks), { shelter: columnsOf({ status: 's' }) });
  const { rows, shelters } = engine.nearest('a', { ...ORIGIN, limit: 3, where: [] });

  assert.deepEqual([titles(rows), titles(shelters.passedOver)], [['Next'], ['Here']]);
});
