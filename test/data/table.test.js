import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fieldValues } from '../../src/data/query/field-values.ts';
import { tablePage, tablePlace } from '../../src/data/query/table.ts';
import { DataFile } from '../../src/data/readers/file.ts';
import { readDataset } from '../../src/data/readers/reader.ts';
import { collection, feature, point } from './support.js';

function datasetOf(features) {
  const blob = new Blob([JSON.stringify(collection(features))]);

  return readDataset('geojson', new DataFile(blob, new AbortController().signal), {});
}

const withRows = (rows) => datasetOf(rows.map((row) => feature(point(138, 35), row)));
const indexes = (dataset, query) => tablePage(dataset, query, 0, 99).rows.map(({ index }) => index);

async function sortedValues(values, descending = false) {
  const dataset = await withRows(values.map((value) => ({ value })));

  return indexes(dataset, { sort: { field: 'value', descending } }).map((index) => values[index]);
}

test('a page holds its rows in the order of the file, with nested and long values as text', async () => {
  const dataset = await withRows([{ a: 1 }, { b: [1] }, { a: 2.5, b: 'x'.repeat(5000) }, { a: 4 }]);

  assert.deepEqual(tablePage(dataset, {}, 1, 2), {
    total: 4,
    featureTotal: 4,
    fields: ['a', 'b'],
    rows: [
      { index: 1, values: ['', '[1]'] },
      { index: 2, values: [2.5, `${'x'.repeat(1000)}…`] },
    ],
  });
  assert.deepEqual(tablePage(dataset, {}, 9, 2).rows, []);
});

test('numbers sort as numbers even when held as text, and empty values stay last', async () => {
  const values = ['10', null, '不明', 9, '１１', ' ', '1,200', '-3', '2.5'];
  const ascending = ['-3', '2.5', 9, '10', '１１', '1,200', '不明'];

  assert.deepEqual(await sortedValues(values), [...ascending, null, ' ']);
  assert.deepEqual(await sortedValues(values, true), [...ascending.toReversed(), null, ' ']);
});

test('texts sort by their numbers, and kana whatever its type or width', async () => {
  for (const ascending of [
    ['第2小学校', '第９小学校', '第10小学校'],
    ['あおば', 'イズミ', 'ｳｴﾉ', 'えき', 'ガーデン', 'きた'],
    ['apple', 'Banana', 'cherry'],
    ['-9007199254740993', '-9007199254740992', '9007199254740992', '9007199254740993'],
  ]) {
    assert.deepEqual(await sortedValues(ascending.toReversed()), ascending);
  }
});

test('equal values keep the order of the file in both directions', async () => {
  const dataset = await withRows(['b', 'a', 'b', 'a'].map((value) => ({ value })));
  const by = (field, descending) => indexes(dataset, { sort: { field, descending } });

  assert.deepEqual(by('value', false), [1, 3, 0, 2]);
  assert.deepEqual(by('value', true), [0, 2, 1, 3]);
  assert.deepEqual(by('gone', true), [0, 1, 2, 3]);
});

test('a search wants every word, in any cell and any kana type, but not across two cells', async () => {
  const dataset = await withRows([
    { name: 'キタ公園', size: 120 },
    { name: 'きた会館', size: 80 },
    { name: '南公園', size: 12 },
  ]);
  const query = { search: 'きた', sort: { field: 'size', descending: false } };

  assert.deepEqual(indexes(dataset, query), [1, 0]);
  assert.deepEqual(indexes(dataset, { search: '公園　１２０' }), [0]);
  assert.deepEqual(indexes(dataset, { search: '園12' }), []);
  assert.deepEqual(
    [0, 1, 2].map((index) => tablePlace(dataset, query, index)),
    [1, 0, -1],
  );
});

test('rows that are not on the map carry their reason, and filtered rows are no rows at all', async () => {
  const read = await datasetOf(
    [point(138, 35), null, point(139, 35), null, null].map((shape) => feature(shape, { a: 1 })),
  );
  const kept = Uint8Array.of(1, 1, 0, 0, 1);
  const unplaced = new Map([[1, { line: 7, reason: { en: 'Why', ja: '理由' } }]]);
  const dataset = { ...read, kept, shapes: read.shapes.only(kept), unplaced };
  const { total, rows } = tablePage(dataset, { unplacedOnly: true }, 0, 9);

  assert.deepEqual(indexes(dataset, {}), [0, 1, 4]);
  assert.equal(tablePlace(dataset, {}, 2), -1);
  assert.equal(total, 2);
  assert.deepEqual(
    rows.map(({ unplaced }) => [unplaced.line, unplaced.reason.en]),
    [
      [7, 'Why'],
      [5, 'It has no position.'],
    ],
  );
});

test('further pages of a query do not read the sorted column again', async () => {
  const read = await withRows(Array.from({ length: 50 }, (_, value) => ({ value })));
  let reads = 0;
  const column = () => (feature) => (reads++, feature);
  const dataset = { ...read, attributes: { fields: ['value'], column } };
  const page = (offset) =>
    tablePage(dataset, { sort: { field: 'value', descending: true } }, offset, 1);

  page(0);
  reads = 0;
  assert.deepEqual(page(10).rows[0].values, [39]);
  assert.equal(reads, 1);
});

test('a search finds numbers and texts in one row, and never across two cells', async () => {
  const dataset = await withRows([
    { name: 'Hall', seats: 120, depth: -0.5 },
    { name: 'Gym 12', seats: 7, depth: null },
    { name: 'Pool', seats: 1, depth: 2 },
  ]);
  const found = (search) => indexes(dataset, { search });

  assert.deepEqual(['12', '１２ hall', '-0.5', 'hall1'].map(found), [[0, 1], [0], [0], []]);
});

test("a field's values are distinct, in natural order, and include what a filter leaves out", async () => {
  const read = await withRows([10, 9, null, 10].map((n) => ({ n, text: n && `No. ${n}` })));
  const dataset = { ...read, kept: Uint8Array.of(1, 0, 0, 0) };

  assert.deepEqual(fieldValues(dataset, 'n'), {
    values: ['9', '10'],
    isNumeric: true,
    isMostlyNumeric: true,
  });
  assert.deepEqual(fieldValues(dataset, 'text'), {
    values: ['No. 9', 'No. 10'],
    isNumeric: false,
    isMostlyNumeric: false,
  });

  const spelt = await withRows(['1,200', '1,200', '８０', '不明', '-'].map((n) => ({ n })));
  assert.equal(fieldValues(spelt, 'n').isMostlyNumeric, true);
});
