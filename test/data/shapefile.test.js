import assert from 'node:assert/strict';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { dbfOf, shapefileOf, zippedShapefileOf } from '../support/writers/shapefile.js';
import { xlsxOf } from '../support/writers/xlsx.js';
import { zipOf } from '../support/writers/zip.js';
import { assertNear, read } from './reading.js';
import { collection, feature, line, point, polygon, problem, ring } from './support.js';

const readZip = (files, options) => read('shp', zipOf(files), options);
const shiftJis = (text) =>
  Buffer.from(Encoding.convert(Encoding.stringToCode(text), 'SJIS', 'UNICODE'));
const latin1 = (text) => Buffer.from(text, 'latin1');
const HALL = [feature(point(139.75, 35.5), { 名称: '髙橋①ホール' })];
const hole = (...edges) => ring(...edges).reverse();
/** Rings come back as the file has them, outlines clockwise. */
const rewound = (rings) => rings.map((one) => one.toReversed());

test('reads each kind of shape, with heights', async () => {
  for (const geometry of [
    point(1, 2),
    point(1, 2, 30),
    line([0, 0, 5], [1, 1, 6]),
    {
      type: 'MultiPoint',
      coordinates: [
        [1, 2, 3],
        [4, 5, 6],
      ],
    },
    { type: 'MultiLineString', coordinates: [ring(0, 0, 1, 1), ring(2, 2, 3, 3)] },
  ]) {
    const features = [feature(geometry, { n: 1 }), feature(null, { n: 2 })];
    const result = await read('shp', zippedShapefileOf(features));

    assert.deepEqual(result.features, features);
    assert.deepEqual(result.unplaced, [[2, 'not on the map, for lack of a geometry']]);
  }
});

test('the only point of a MultiPoint keeps its height', async () => {
  const zip = zippedShapefileOf([feature({ type: 'MultiPoint', coordinates: [[1, 2, 3]] })]);

  assert.deepEqual((await read('shp', zip)).geometries, [point(1, 2, 3)]);
});

test('a hole goes to the smallest outline around it, whatever the order of the rings', async () => {
  const circle = Array.from({ length: 301 }, (_, at) =>
    [Math.cos, Math.sin].map((axis) => 20 * axis(((at % 300) * Math.PI) / 150)),
  );
  const [lake, island, pond] = [hole(-9, -9, 9, 9), ring(-5, -5, 5, 5), hole(-1, -1, 1, 1)];
  // It is inside the circle's box but outside the circle, so it is land that is wound wrongly.
  const corner = hole(18, 18, 19, 19);
  const zip = zippedShapefileOf([feature(polygon(pond, circle, island, corner, lake))]);

  assert.deepEqual((await read('shp', zip)).geometries, [
    { type: 'MultiPolygon', coordinates: [[circle, lake], [island, pond], [corner]].map(rewound) },
  ]);
});

test('values keep their types, codes their zeros and long integers their digits', async () => {
  const row = {
    code: '007',
    big: 2n ** 63n - 1n,
    size: -1.5,
    open: true,
    day: new Date('2024-04-01'),
  };
  const zip = zippedShapefileOf([feature(point(1, 2), row), feature(point(1, 2))]);

  assert.deepEqual((await read('shp', zip)).rows, [
    { ...row, big: '9223372036854775807', day: '2024-04-01' },
    { code: null, big: null, size: null, open: null, day: null },
  ]);
});

test('reads the encoding that the .cpg names', async () => {
  const city = [feature(point(1, 2), { name: 'São Paulo' })];

  for (const [expected, encode, names] of [
    [HALL, shiftJis, ['SJIS', 'Shift_JIS\r\n', '932', 'CP932']],
    [HALL, Buffer.from, ['UTF-8', 'utf8', '65001', null]],
    [city, latin1, ['1252', 'ANSI 1252', '88591', 'ISO-8859-1']],
  ]) {
    for (const cpg of names) {
      const { features, warnings } = await read(
        'shp',
        zippedShapefileOf(expected, { cpg, encode }),
      );

      assert.deepEqual([features, warnings], [expected, []], cpg);
    }
  }
});

test('Shift_JIS is read without a .cpg, and a guess or a wrong .cpg gets a warning', async () => {
  const readText = (row, encode, cpg = null) =>
    read('shp', zippedShapefileOf([feature(point(1, 2), row)], { cpg, encode }));
  const guessed = await readText({ a避難所名称: '髙橋①ホール' }, shiftJis);

  assert.deepEqual(guessed.rows, [{ a避難所名: '髙橋①ホール' }]);
  for (const { warnings } of [
    guessed,
    await readText({ name: 'São Paulo' }, latin1),
    await readText({ name: '避難所' }, shiftJis, 'UTF-8'),
  ]) {
    assert.match(warnings.join(), /If letters look wrong, name the right encoding/);
  }
});

test('the only Japanese text of a large table decides its encoding', async () => {
  const names = [...Array(5_999).fill('x'.repeat(200)), '避難所の名前'];
  const features = names.map((name) => feature(point(1, 2), { name }));
  const { rows } = await read('shp', zippedShapefileOf(features, { cpg: null, encode: shiftJis }));

  assert.equal(rows.at(-1).name, '避難所の名前');
});

test('a name that is cut in the middle of a character loses only that', async () => {
  const zip = zippedShapefileOf([feature(point(1, 2), { 避難所名称: 'a', 避難所住所: 'b' })]);

  assert.deepEqual((await read('shp', zip)).rows, [{ 避難所: 'a', 避難所_2: 'b' }]);
});

test('several shapefiles are merged, each with its style, unless table= picks one', async () => {
  const files = {
    ...shapefileOf(HALL, { name: 'city/halls' }),
    ...shapefileOf([feature(line([0, 0], [1, 1]), { lanes: 2 })], { name: 'city/more/ROADS' }),
    'city/more/roads.QML': '<qgis/>',
    '__MACOSX/city/._halls.shp': 'resource fork',
    'city/readme.txt': 'notes',
    'city/halls.geojson': JSON.stringify(collection(HALL)),
  };
  const all = await readZip(files);

  assert.deepEqual(all.rows, [
    { ...HALL[0].properties, layer: 'halls' },
    { lanes: 2, layer: 'ROADS' },
  ]);
  assert.deepEqual([all.dataset.tables, all.warnings], [['halls', 'ROADS'], []]);
  assert.deepEqual(all.dataset.styles, [{ qml: '<qgis/>', first: 1, end: 2 }]);
  assert.deepEqual((await readZip(files, { table: 'roads' })).rows, [{ lanes: 2 }]);
  await assert.rejects(readZip(files, { table: 'hall' }), problem('notFound', /"halls"/));
});

test('a copy in a Shift-JIS folder is not read twice, and other namesakes go by their paths', async () => {
  const twice = (...names) =>
    Object.assign({}, ...names.map((name) => shapefileOf(HALL, { name })));

  assert.deepEqual((await readZip(twice('Shift-JIS/a', 'UTF-8/a'))).features, HALL);
  assert.deepEqual((await readZip(twice('2023/a', '2024/a'))).dataset.tables, ['2023/a', '2024/a']);
});

test('member names may be in Shift_JIS', async () => {
  const name = shiftJis('避難所表').toString('latin1');
  const zip = zipOf({ ...shapefileOf(HALL, { name: 'xxxxxxxx' }), ...shapefileOf(HALL) });
  const renamed = Buffer.from(zip.toString('latin1').replaceAll('xxxxxxxx', name), 'latin1');

  assert.deepEqual((await read('shp', renamed)).dataset.tables, ['避難所表', 'layer']);
});

test('without a .prj, degrees are read with a warning and anything else needs crs=', async () => {
  const metres = zippedShapefileOf([feature(point(0, 0)), feature(point(-8000, 20))], {
    prj: null,
  });

  assert.match((await read('shp', zippedShapefileOf(HALL, { prj: null }))).warnings[0], /no \.prj/);
  await assert.rejects(read('shp', metres), problem('invalidData', /no \.prj.*not degrees.*crs=/));
  assertNear((await read('shp', metres, { crs: '6676' })).geometries[0].coordinates, [138.5, 36]);
});

test('says when records are deleted, too few, too many or absent', async () => {
  const files = shapefileOf([1, 2].map((n) => feature(point(n, n), { n })));
  const withDbf = (dbf) => readZip({ ...files, 'layer.dbf': dbf });
  const deleted = Buffer.from(files['layer.dbf']);
  deleted.write('*', deleted.readUInt16LE(8));

  const edited = await withDbf(deleted);
  const bare = await readZip({ 'layer.shp': files['layer.shp'], 'layer.prj': files['layer.prj'] });

  assert.deepEqual(edited.features, [feature(point(2, 2), { n: 2 })]);
  assert.match(edited.warnings.join(), /^Feature 1: skipped, being marked as deleted/);
  assert.match((await withDbf(dbfOf([{ n: 1 }]))).warnings.join(), /^Feature 2: no attributes/);
  assert.equal((await withDbf(dbfOf([{ n: 1 }, { n: 2 }, { n: 3 }]))).unplaced[0][0], 3);
  assert.deepEqual(bare.geometries, [point(1, 1), point(2, 2)]);
  assert.match(bare.warnings.join(), /no \.dbf/);
});

test('a ZIP of other formats opens too, and says what it left unread', async () => {
  const csv = 'name,lat,lon\nA,35.5,139.75\n';
  const mixed = { 'a.geojson': JSON.stringify(collection(HALL)), 'b.csv': csv };
  const tables = await readZip({ 'a.csv': csv, 'fields.csv': 'field,meaning\nname,A name\n' });
  const workbook = {
    'a.xlsx': xlsxOf([
      ['lat', 'lon'],
      [2, 1],
    ]),
  };

  assert.deepEqual((await readZip(mixed)).features, HALL);
  assert.match((await readZip(mixed)).warnings.join(), /^Not read: b\.csv\./);
  assert.equal((await readZip(mixed, { table: 'b.csv' })).rows[0].name, 'A');
  assert.deepEqual(tables.geometries, [point(139.75, 35.5)]);
  assert.match(tables.warnings.join(), /^Not read: fields\./);
  assert.deepEqual((await readZip(workbook, { table: 'Sheet1' })).geometries, [point(1, 2)]);
});

test('refuses what is not a whole shapefile, with the cause', async () => {
  const files = shapefileOf(HALL);
  const cut = (name) => zipOf({ ...files, [name]: files[name].subarray(0, -4) });

  for (const [content, pattern] of [
    [files['layer.shp'], /\.shp file alone/],
    ['name,lat,lon', /not a ZIP/],
    [zipOf({ 'map.pdf': '%PDF-' }), /holds no \.shp.*map\.pdf/],
    [cut('layer.shp'), /\.shp file is cut short/],
    [cut('layer.shx'), /\.shx file is cut short/],
    [cut('layer.dbf'), /\.dbf file is cut short/],
    [zippedShapefileOf([feature(point(-8000, 20))]), /-8000, 20.*out of range/],
  ]) {
    await assert.rejects(read('shp', content), problem('invalidData', pattern));
  }
});
