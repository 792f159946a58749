import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import Papa from 'papaparse';
import { toCsv } from '../../src/data/export.ts';
import { read } from './reading.js';
import { feature, line, point, polygon, ring } from './support.js';

const bytesOf = async (dataset) => Buffer.from(await toCsv(dataset).arrayBuffer());
const csvOf = async (features) => bytesOf((await read('geojson', features)).dataset);
const cellsOf = (bytes) => Papa.parse(bytes.toString().trimEnd(), { delimiter: ',' }).data;

test('points get coordinate columns, after a BOM and with CRLF, unplaced rows included', async () => {
  const csv = await csvOf([
    feature(point(139.75, -35.5), { 名称: 'A, "B"', size: -3, tags: ['x'] }),
    feature(null, { 名称: 'two\nlines' }),
  ]);

  assert.equal(
    csv.toString(),
    '\uFEFF名称,size,tags,longitude,latitude\r\n"A, ""B""",-3,"[""x""]",139.75,-35.5\r\n"two\nlines",,,,\r\n',
  );
});

test('ids and heights get columns where there are any', async () => {
  assert.deepEqual(cellsOf(await csvOf([{ ...feature(point(1, 2, 30)), id: 'a' }])), [
    ['id', 'altitude', 'longitude', 'latitude'],
    ['a', '30', '1', '2'],
  ]);
});

test('no cell or header can run as a formula, and each reads back as it was', async () => {
  for (const text of ['=1+1', '+81 90', '-2+3', '@SUM(A1)', '＝A1', ' =A1', '\t=A1', "'=A1"]) {
    const csv = await csvOf([feature(point(1, 2), { [text]: text })]);
    const [[header], [cell]] = cellsOf(csv);

    assert.deepEqual([header, cell], [`'${text}`, `'${text}`]);
    assert.equal((await read('csv', csv)).rows[0][text.trim()], text.trim());
  }
});

test('codes are marked as text for Excel, and quantities and dates are not', async () => {
  const codes = ['007', '9007199254740993', 7000020232068, '1-2-3', '3-14', '12E3'];
  const plain = [120, -1.5, 1e-7, '2024-04-01', '-'];
  const row = { ...[...codes, ...plain] };
  const csv = await csvOf([feature(point(1, 2), row)]);

  assert.deepEqual(cellsOf(csv)[1].slice(0, -2), [
    ...codes.map((code) => `${code}\t`),
    ...plain.map(String),
  ]);
  assert.deepEqual((await read('csv', csv)).rows, [{ ...row, longitude: 1, latitude: 2 }]);
});

test('other geometries go out as WKT and read back the same', async () => {
  const features = [
    point(1e-7, 2),
    line([0, 0, 5], [1, 1, 6]),
    polygon(ring(0, 0, 4, 4), ring(1, 1, 2, 2)),
    { type: 'MultiPoint', coordinates: ring(0, 0, 1, 1) },
    { type: 'MultiLineString', coordinates: [ring(0, 0, 1, 1), ring(2, 2, 3, 3)] },
    { type: 'MultiPolygon', coordinates: [[ring(0, 0, 1, 1)], [ring(2, 2, 3, 3)]] },
    { type: 'GeometryCollection', geometries: [point(1, 1), line([0, 0], [1, 1])] },
    null,
  ].map((geometry, index) => feature(geometry, { index, lat: 5, lon: 6 }));

  assert.deepEqual((await read('csv', await csvOf(features))).features, features);
});

test('positions that were repaired or converted read back as they are on the map', async () => {
  for (const text of [
    'name,Latitude,Longitude\nA,139.75,35.5\nB,unknown,\n',
    '緯度,経度,測地系\n35.5,139.75,日本測地系\n',
  ]) {
    const first = await read('csv', text);

    assert.deepEqual(
      (await read('csv', await bytesOf(first.dataset))).geometries,
      first.geometries,
    );
  }
});

test('exporting again adds no columns, and leaves out what a filter does', async () => {
  const { dataset } = await read('csv', 'name,latitude,longitude\nA,1,2\nB,3,4\nC,,\n');
  const kept = Uint8Array.of(0, 1, 1);
  const csv = await bytesOf({ ...dataset, kept, shapes: dataset.shapes.only(kept) });

  assert.equal(csv.toString(), '\uFEFFname,longitude,latitude\r\nB,4,3\r\nC,,\r\n');
});

test('any text reads back the same', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a=+-@\'",;|\t\n 0あ'), maxLength: 8 });

  await fc.assert(
    fc.asyncProperty(fc.array(text), async (texts) => {
      const notes = ['x', ...texts.map((one) => one.trim())];
      const csv = await csvOf(notes.map((note) => feature(point(1, 2), { note })));

      assert.deepEqual(
        (await read('csv', csv)).rows.map(({ note }) => note),
        notes,
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});
