import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from '../../src/data/engine.ts';
import { Survey } from '../../src/layers/tileset-survey.ts';
import { testSql } from '../data/sql-support.js';

const sql = testSql();
const engine = createEngine(async () => sql);
const worker = {
  call: (use) =>
    use({
      ...engine,
      sort: (key, request) => engine.sort(key, structuredClone(request)),
      describe: async (key) => engine.describe(key),
    }),
};

/** A tile with these columns. `asked` lists those that were read. */
function tile(columns) {
  const count = Object.values(columns)[0].length;
  const asked = new Set();
  const column = (field, stride) => {
    asked.add(field);

    return (columns[field] ?? Array(count).fill(null)).filter((_, at) => at % stride === 0);
  };

  return { count, fields: Object.keys(columns), column, asked };
}

function surveyOf(...tiles) {
  const survey = new Survey(worker);

  survey.take(tiles, true);

  return survey;
}

const colorsOf = ({ legend }) =>
  Object.fromEntries(legend.map(({ label, color }) => [label, color]));

test('a filter is the SQL of vector layers, over tiles whose fields differ', async () => {
  const tiles = [
    tile({
      'bldg:高さ': [5, 30, null],
      用途: ['住宅', '商業施設', '住宅'],
      attributes: [{}, {}, {}],
    }),
    tile({ 'bldg:高さ': [40, 50], 浸水深: [0.5, 3] }),
  ];
  const kept = async (where) => {
    const { classes } = await surveyOf(...tiles).sort({ where });

    return tiles.flatMap((one) => [...classes.get(one)]).join('');
  };

  assert.equal(await kept('"bldg:高さ" BETWEEN 10 AND 45'), '01010');
  assert.equal(await kept("用途 LIKE '%施設' OR 浸水深 > 1"), '01001');
  assert.equal(await kept('用途 IS NULL'), '00011');
  assert.ok(!tiles[0].asked.has('attributes'));
  await assert.rejects(kept('"bldg:高" > 1'), /Did you mean "bldg:高さ"/);
  await assert.rejects(kept('ST_Area(geom) > 1'), /"geom"/);
});

test('a filter reaches into nested attributes', async () => {
  const one = tile({ attributes: [{ 階数: 2 }, { 階数: 9 }] });
  const { classes } = await surveyOf(one).sort({ where: "json_extract(attributes, '$.階数') > 3" });

  assert.deepEqual([...classes.get(one)], [0, 1]);
});

test('categories keep their colours as tiles come and go', async () => {
  const recipe = { thematic: { colorBy: 'use' } };
  const survey = surveyOf(tile({ use: ['house', 'shop'] }));
  const before = colorsOf(await survey.sort(recipe));

  survey.take([tile({ use: ['barn', 'shop', ''] })], true);
  const after = colorsOf(await survey.sort(recipe));

  assert.deepEqual(Object.keys(after), ['house', 'shop', 'barn', 'No value']);
  assert.deepEqual([after.house, after.shop], [before.house, before.shop]);
});

test('ranges rest on the first whole view, have open ends, and stay until they are asked for anew', async () => {
  const recipe = { thematic: { colorBy: 'h', classes: 3 } };
  const [first, second, later] = [
    [1, 2, 3],
    [10, 20, 30, 40, 50, 60],
    [-5, 500, 600, 700, 800, 900],
  ].map((h) => tile({ h }));
  const survey = new Survey(worker);

  survey.take([first], false);
  await survey.sort(recipe);
  survey.take([first, second], true);
  const before = colorsOf(await survey.sort(recipe));
  assert.deepEqual(Object.keys(before), ['≤ 3', '4 – 30', '> 30']);

  survey.take([later], true);
  const after = await survey.sort(recipe);
  assert.deepEqual(colorsOf(after), before);
  assert.deepEqual([...after.classes.get(later)], [1, 3, 3, 3, 3, 3]);
  assert.deepEqual(Object.keys(colorsOf(await survey.sort(recipe, true))), [
    '≤ 500',
    '501 – 700',
    '> 700',
  ]);
});

test('a style that cannot be made leaves the filter in force', async () => {
  const one = tile({ use: ['house', 'shop'] });
  const { classes, styleProblem } = await surveyOf(one).sort({
    where: "use = 'shop'",
    thematic: { colorBy: 'use', method: 'equal' },
  });

  assert.deepEqual([...classes.get(one)], [0, 1]);
  assert.match(styleProblem.en, /does not hold numbers/);
});

test('a sample is spread over all the tiles', async () => {
  const survey = surveyOf(tile({ h: [1, 2, 3, 4, 5] }), tile({ h: [6, 7, 8] }));
  const [{ common }] = await survey.read(
    () => true,
    (remote, key) => remote.describe(key),
    4,
  );

  assert.deepEqual(
    common.map(({ value }) => value),
    [1, 3, 5, 6, 8],
  );
});
