import assert from 'node:assert/strict';
import { test } from 'node:test';
import { point, problem } from '../support.js';
import { csv, everyRow, geometries, select, table } from './support.js';

const attributesOf = (dataset) => everyRow(dataset, (row) => dataset.attributes.row(row));
const files = {
  'a.geojson': table([
    { name: 'A', tags: { use: [1] }, open: true, geometry: point(138, 35, 12) },
    { name: 'B', tags: null, open: false, geometry: null },
  ]),
  'b.csv': await csv('code,経度,緯度\n01,138.5,35.5\n02,,'),
  'c.csv': await csv('name,wkt\nC,POINT(139 36)'),
};

test('* gives every attribute and geometry as it was, and lists rows that have no place', async () => {
  const result = await select("SELECT * FROM 'a.geojson';", files);

  assert.deepEqual(attributesOf(result), attributesOf(files['a.geojson']));
  assert.deepEqual(geometries(result), [point(138, 35, 12), null]);
  assert.deepEqual(
    [...result.unplaced].map(([row, { line }]) => [row, line]),
    [[1, 2]],
  );
  assert.match(result.warnings[0].en, /Row 2: not on the map/);
});

test('the first geometry column is drawn, whatever its name', async () => {
  const result = await select(
    "SELECT ST_Point(1, 2) AS p, geometry AS was FROM ST_Read('a.geojson') LIMIT 1",
    files,
  );

  assert.deepEqual(geometries(result), [point(1, 2)]);
  assert.deepEqual(attributesOf(result), [{ was: point(138, 35, 12) }]);
});

test('without one, text named as a geometry is drawn, or else longitude and latitude', async () => {
  const drawn = async (text) => geometries(await select(text));

  assert.deepEqual(await drawn("SELECT 1 lon, 2 lat, 'POINT(3 4)' AS The_Geom"), [point(3, 4)]);
  assert.deepEqual(await drawn(`SELECT '{"type":"Point","coordinates":[5,6]}' AS geom`), [
    point(5, 6),
  ]);
  assert.deepEqual(await drawn('SELECT 138 AS lng, 35 AS latitude'), [point(138, 35)]);
  await assert.rejects(drawn('SELECT 1 AS n'), problem('invalidArguments', /nothing to draw.*n\)/));
});

test("a CSV's points are implied: a geometry that the query makes comes before them", async () => {
  const plain = await select("FROM 'b.csv'", files);
  const made = await select("SELECT *, ST_Point(経度 + 1, 緯度) AS g FROM 'b.csv'", files);

  assert.deepEqual(attributesOf(plain)[0], { code: '01', 経度: 138.5, 緯度: 35.5 });
  assert.deepEqual(geometries(plain), [point(138.5, 35.5), null]);
  assert.deepEqual(geometries(made), [point(139.5, 35.5), null]);
  assert.deepEqual(geometries(await select("SELECT geom FROM 'b.csv' LIMIT 1", files)), [
    point(138.5, 35.5),
  ]);
  assert.ok(plain.warnings.some(({ en }) => en.startsWith('b.csv: Line 3')));
});

test('geometries of several files come through a union', async () => {
  const text = `SELECT name, geom FROM 'a.geojson' WHERE open
    UNION SELECT name, ST_GeomFromText(wkt) FROM 'c.csv'
    UNION SELECT 'C', ST_Point(139, 36) ORDER BY name`;

  assert.deepEqual(geometries(await select(text, files)), [point(138, 35, 12), point(139, 36)]);
});

test('a position off the earth is listed, and no rows are an empty layer', async () => {
  const far = await select('SELECT ST_Point(138, 35) UNION ALL SELECT ST_Point(1e6, 1e6)');
  const none = await select("FROM 'a.geojson' WHERE false", files);

  assert.match(far.unplaced.get(1).reason.en, /out of range/);
  assert.deepEqual(
    [none.shapes.featureTotal, none.attributes.fields],
    [0, ['name', 'tags', 'open']],
  );
});
