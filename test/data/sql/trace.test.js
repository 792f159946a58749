import assert from 'node:assert/strict';
import { test } from 'node:test';
import { query, table } from './support.js';

const LAYERS = {
  shops: table([
    { name: 'a', ward: 'west', size: 1 },
    { name: 'b', ward: 'east', size: 2 },
    { name: 'c', ward: 'west', size: 3 },
    { name: 'd', ward: null, size: 4 },
  ]),
  wards: table([{ ward: 'east' }, { ward: 'west' }, { ward: 'north' }]),
};

/** Each row as its first value, then its shops and wards. Tracing must change no row. */
async function traced(text, trace = 'all') {
  const { rows, features } = await query(text, LAYERS, { trace });

  assert.deepEqual(rows, (await query(text, LAYERS)).rows);

  return rows.map(([first], row) =>
    [first, ...features[row].map((list) => list.join(''))].join('|'),
  );
}

test('a row is traced through groups, joins, subqueries and WITH', async () => {
  for (const [text, expected] of Object.entries({
    'SELECT name FROM shops WHERE size > 2': ['c|2|', 'd|3|'],
    'SELECT count(*) FROM shops': ['4|0123|'],
    'SELECT ward, count(*) FROM shops GROUP BY ALL ORDER BY 1': ['east|1|', 'west|02|', '|3|'],
    'SELECT w.ward, count(name) FROM wards w LEFT JOIN shops s USING (ward) GROUP BY 1': [
      'east|1|0',
      'north||2',
      'west|02|1',
    ],
    'SELECT a.name FROM shops a JOIN shops b ON a.size = b.size + 3': ['d|03|'],
    'WITH n AS (SELECT ward, count(*) AS n FROM shops GROUP BY ward) SELECT n, count(*) FROM (FROM n) GROUP BY n':
      ['1|13|', '2|02|'],
    'SELECT name FROM shops QUALIFY row_number() OVER (ORDER BY size DESC) = 2': ['c|2|'],
    'SELECT ward FROM wards w WHERE NOT EXISTS (FROM shops s WHERE s.ward = w.ward)': ['north||2'],
  })) {
    assert.deepEqual(await traced(text), expected, text);
  }
});

test('equal rows that are merged keep the features of all', async () => {
  for (const [text, expected] of Object.entries({
    'SELECT DISTINCT ward FROM shops': ['west|02|', 'east|1|', '|3|'],
    'SELECT DISTINCT ward FROM shops ORDER BY ward LIMIT 1 OFFSET 1': ['west|02|'],
    'SELECT ward FROM shops UNION SELECT ward FROM wards ORDER BY 1': [
      'east|1|0',
      'north||2',
      'west|02|1',
      '|3|',
    ],
    'SELECT count(*) FROM shops UNION ALL SELECT count(*) FROM wards UNION ALL SELECT 0': [
      '4|0123|',
      '3||012',
      '0||',
    ],
    'SELECT ward FROM shops EXCEPT SELECT ward FROM wards': ['|3|'],
    "SELECT ward FROM shops INTERSECT SELECT ward FROM wards UNION SELECT 'z'": [
      'east|1|0',
      'west|02|1',
      'z||',
    ],
    'WITH RECURSIVE n AS (SELECT min(size) AS i FROM shops UNION SELECT i + 1 FROM n WHERE i < 2) FROM n':
      ['1||', '2||'],
  })) {
    assert.deepEqual(await traced(text), expected, text);
  }
});

test('the cheaper trace names a feature only where a row has one', async () => {
  const perWard = 'SELECT ward, count(*) AS n FROM wards JOIN shops USING (ward) GROUP BY 1';

  assert.deepEqual(await traced(perWard, 'sole'), ['east|1|0', 'west||1']);
  assert.deepEqual(await traced(`SELECT DISTINCT n > 0 FROM (${perWard})`, 'sole'), ['true||']);
  assert.deepEqual(await traced('SELECT count(*) FROM shops WHERE size = 1', 'sole'), ['1||']);
});
