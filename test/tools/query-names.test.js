import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Store } from '../../src/project/store.ts';
import { layersIn } from '../../src/tools/analysis/query-names.ts';
import { problem } from '../data/support.js';

const TITLES = [
  'Safety/Shelters',
  'Bus',
  'Bus routes',
  '避難所（洪水）',
  'East/Parks',
  'West/Parks',
  'AED (2024)',
  'wells.csv',
  'Order',
];
const store = new Store(
  TITLES.map((title) => `geojson: ${title} | a.geojson`).join('\n'),
  'https://example.org/',
);

function read(text) {
  const { sql, written } = layersIn(text, store.state);

  return [sql, ...[...written.keys()].map(({ fullTitle }) => fullTitle)];
}

test('a layer is named by id, full title or last part, with or without quotes', () => {
  for (const [text, ...expected] of [
    ['FROM shelters s', 'FROM "shelters" s', 'Safety/Shelters'],
    ['FROM Safety/Shelters', 'FROM "Safety/Shelters"', 'Safety/Shelters'],
    ["FROM 'west / parks'", 'FROM "west / parks"', 'West/Parks'],
    ['FROM `Bus`, order', 'FROM "Bus", "order"', 'Bus', 'Order'],
    [
      'FROM bus routes r JOIN Bus b ON 1',
      'FROM "bus routes" r JOIN "Bus" b ON 1',
      'Bus routes',
      'Bus',
    ],
    [
      'FROM 避難所（洪水） WHERE 避難所（洪水）.a',
      'FROM "避難所（洪水）" WHERE "避難所（洪水）".a',
      '避難所（洪水）',
    ],
    [
      'FROM (FROM 避難所(洪水)), AED (2024)',
      'FROM (FROM "避難所(洪水)"), "AED (2024)"',
      '避難所（洪水）',
      'AED (2024)',
    ],
    [
      'SELECT inspector-layer-1.a FROM Inspector-Layer-1',
      'SELECT "inspector-layer-1".a FROM "Inspector-Layer-1"',
      'Bus',
    ],
    ['FROM wells.csv', 'FROM "wells.csv"', 'wells.csv'],
    [
      "SELECT extract(year FROM d), 'FROM x' FROM Bus",
      `SELECT extract(year FROM d), 'FROM x' FROM "Bus"`,
      'Bus',
    ],
  ]) {
    assert.deepEqual(read(text), expected);
  }
});

test('a table that WITH defines hides a layer, but only after its definition', () => {
  assert.deepEqual(read('WITH parks AS (FROM Bus) FROM parks').slice(1), ['Bus']);
  assert.deepEqual(read('WITH bus AS (FROM bus) FROM bus'), [
    'WITH bus AS (FROM "bus") FROM bus',
    'Bus',
  ]);
  assert.deepEqual(read('FROM (WITH bus(a) AS (SELECT 1) FROM bus), bus').slice(1), ['Bus']);
  assert.deepEqual(read('WITH RECURSIVE r AS (SELECT 1 UNION FROM r) FROM r').slice(1), []);
});

test('a name that is wrong or ambiguous lists the candidates', () => {
  assert.throws(() => read('FROM Parks'), problem('ambiguous', /East\/Parks.*West\/Parks/));
  assert.throws(
    () => read('FROM shelter s'),
    problem('notFound', /"shelter".*Did you mean "Shelters"/),
  );
  assert.throws(() => read('FROM inspector-layer-99'), problem('notFound', /"inspector-layer-99"/));
  assert.throws(() => read("FROM 'data/a.csv'"), problem('notFound', /No layer/));
});
