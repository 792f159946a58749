import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DataFile } from '../../../src/data/readers/file.ts';
import { readDataset } from '../../../src/data/readers/reader.ts';
import { line, point, polygon, problem, ring } from '../support.js';
import { kept, rows, table, valueOf } from './support.js';

const shapes = table([
  { name: 'frame', geometry: polygon(ring(0, 0, 10, 10), ring(2, 2, 8, 8)) },
  { name: 'diagonal', geometry: line([20, 0], [30, 10]) },
  { name: 'edge', geometry: point(10, 5) },
  { name: 'fiji', geometry: point(-179, -17) },
  { name: 'none', geometry: null },
]);

function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

test(':bbox meets shapes, not their boxes; it is the world if there is no view', async () => {
  const inView = (view) => kept(shapes, 'ST_Intersects(geom, :bbox)', view);

  assert.deepEqual(await inView([4, 4, 6, 6]), []);
  assert.deepEqual(await inView([20, 8, 22, 10]), []);
  assert.deepEqual(await inView([9, 4, 25, 6]), [0, 1, 2]);
  assert.deepEqual(await inView([170, -20, -170, 0]), [3]);
  assert.deepEqual(await inView(undefined), [0, 1, 2, 3]);
});

test('a boundary is covered and touched, but not contained', async () => {
  const square = 'ST_MakeEnvelope(0, 0, 10, 10)';

  assert.deepEqual(await kept(shapes, `ST_Within(geometry, ${square})`), [0]);
  assert.deepEqual(await kept(shapes, `ST_Covers(${square}, geom)`), [0, 2]);
  assert.deepEqual(await kept(shapes, `ST_Touches(geom, ${square})`), [2]);
  assert.deepEqual(await kept(shapes, `ST_Disjoint(geom, ${square})`), [1, 3]);
  assert.deepEqual(await kept(shapes, 'ST_DWithin(geom, ST_Point(13, 9), 3)'), [0]);
  assert.deepEqual(await kept(shapes, 'geom IS NULL'), [4]);
});

test('plane measures and operations are in the units of the coordinates', async () => {
  const [a, b] = ['ST_MakeEnvelope(0, 0, 2, 2)', "'POLYGON((1 1,3 1,3 3,1 3,1 1))'::GEOMETRY"];
  const values = [
    [`ST_Area(ST_Intersection(${a}, ${b}))`, 1],
    [`ST_Area(ST_Union(${a}, ${b}))`, 7],
    [`ST_Area(ST_Difference(${a}, ${b}))`, 3],
    [`ST_Perimeter(${a}) + ST_Length(${a})`, 8],
    [`ST_AsText(ST_Centroid(${b}))`, 'POINT (2 2)'],
    [`ST_AsText(ST_MakeLine(ST_Point(0, 0), ST_Point(3, 4)))`, 'LINESTRING (0 0, 3 4)'],
    [`ST_Distance(${a}, ST_Point(5, 6))`, 5],
    [`ST_NPoints(ST_Buffer(ST_Point(0, 0), 1))`, 33],
    [`ST_GeometryType(${a}) || ST_XMax(${b})`, 'POLYGON3.0'],
    [`ST_IsEmpty(ST_Intersection(${a}, ST_Point(9, 9)))`, true],
    ["ST_IsValid('POLYGON((0 0,1 1,1 0,0 1,0 0))'::GEOMETRY)", false],
    [`ST_Length(ST_Boundary(${a}))`, 8],
    ['ST_X(ST_Point(NULL, 1))', null],
  ];

  for (const [text, value] of values) assert.equal(await valueOf(text), value, text);
});

test("the earth's measures are in metres, and take the latitude first as in DuckDB", async () => {
  // A degree of the equator, and of a great circle of 6,371 km.
  assertNear(
    await valueOf('ST_Distance_Spheroid(ST_Point(0, 138), ST_Point(0, 139))'),
    111_319.49,
    0.01,
  );
  assertNear(
    await valueOf('ST_Distance_Sphere(ST_Point(35, 138), ST_Point(36, 138))'),
    111_194.93,
    0.01,
  );
  assertNear(
    await valueOf('ST_DistanceSphere(ST_Point(138, 35), ST_Point(138, 36))'),
    111_194.93,
    0.01,
  );
  assertNear(
    await valueOf('ST_Area_Spheroid(ST_FlipCoordinates(ST_MakeEnvelope(138, 0, 139, 1)))'),
    12_308_778_361,
    1,
  );
  await assert.rejects(
    valueOf('ST_Distance_Sphere(ST_Point(138, 35), ST_Point(138, 36))'),
    problem('invalidArguments', /latitude first/),
  );
});

test('ST_Transform converts, but never again what a reader has converted', async () => {
  const toWorld = (figure) =>
    `ST_Transform(${figure}, 'EPSG:6676', 'EPSG:4326', always_xy := true)`;
  const files = { a: table([{ geometry: point(138.3, 34.9) }]) };

  assertNear(await valueOf(`ST_X(${toWorld('ST_Point(0, 0)')})`), 138.5, 1e-9);
  assertNear(
    (await rows(`SELECT ST_X(${toWorld('ST_Centroid(geom)')}) FROM 'a'`, files))[0][0],
    138.3,
    1e-9,
  );
  await assert.rejects(
    valueOf("ST_Transform(ST_Point(0, 0), 'EPSG:6676', 'EPSG:4326')"),
    problem('unsupported', /always_xy/),
  );
  await assert.rejects(
    valueOf("ST_Transform(ST_Point(0, 0), 'EPSG:1', 'EPSG:4326', true)"),
    problem('unsupported', /EPSG:1/),
  );
});

test('files join by place, and a group unites its shapes', async () => {
  const files = {
    areas: table(
      [0, 1, 2].map((x) => ({ name: `area ${x}`, geometry: polygon(ring(x, 0, x + 1, 1)) })),
    ),
    points: table([0.2, 0.4, 2.5, 7].map((x) => ({ geometry: point(x, 0.5) }))),
  };
  const counted = `SELECT a.name, count(p.geom) FROM 'areas' a
    LEFT JOIN 'points' p ON ST_Contains(a.geom, ST_Centroid(p.geom)) GROUP BY a.name, a.geom ORDER BY 1`;

  assert.deepEqual(await rows(counted, files), [
    ['area 0', 2],
    ['area 1', 0],
    ['area 2', 1],
  ]);
  assert.deepEqual(await rows("SELECT ST_Perimeter(ST_Union_Agg(geom)) FROM 'areas'", files), [
    [8],
  ]);
});

test('a wrong geometry is an error that says what to do', async () => {
  await assert.rejects(
    kept(shapes, 'ST_X(geom) > 0'),
    problem('invalidArguments', /Polygon.*ST_Centroid/),
  );
  await assert.rejects(
    kept(shapes, 'ST_Area(name) > 0'),
    problem('invalidArguments', /"name" is text, but a geometry/),
  );
  await assert.rejects(valueOf('ST_Buffer(ST_Point(0, 0), 1, 1e9)'), problem('unsupported', /256/));
  await assert.rejects(
    valueOf("ST_GeomFromText('POINT(1)')"),
    problem('invalidArguments', /POINT\(1\)/),
  );
});

test("a projected file's lengths and areas are in metres or refused, never in degrees", async () => {
  const from = new Blob([JSON.stringify(polygon(ring(0, 0, 100, 200)))]);
  const file = new DataFile(from, new AbortController().signal);
  const files = { a: await readDataset('geojson', file, { crs: 'EPSG:6676' }) };
  const select = async (term) => (await rows(`SELECT ${term} FROM 'a'`, files))[0][0];

  for (const term of [
    'ST_Area(geom)',
    'ST_Perimeter(ST_Envelope(geom))',
    'ST_Buffer(geom, 10)',
    'ST_DWithin(geom, ST_Point(0, 0), 10)',
  ]) {
    await assert.rejects(select(term), /in degrees here.*ST_Transform/, term);
  }
  assertNear(
    await select("ST_Area(ST_Transform(geom, 'EPSG:4326', 'EPSG:6676', true))"),
    20_000,
    0.01,
  );
  assert.equal(await select('ST_IsValid(ST_Buffer(geom, 0))'), true);
});
