/** Expected values are those of pyproj's Geod and Transformer. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { only } from '../../../src/data/narrow.ts';
import { line, point, polygon, problem, ring } from '../support.js';
import { csv, query, table } from './support.js';

const BOW_TIE = polygon([
  [138, 35],
  [138.02, 35.02],
  [138.02, 35],
  [138, 35.02],
  [138, 35],
]);
const LAYERS = {
  p: table([{ geometry: point(138.3, 34.87) }]),
  q: table([{ geometry: point(138.31, 34.88) }]),
  route: table([{ geometry: line([138.31, 34.8], [138.31, 34.9]) }]),
  area: table([{ geometry: polygon(ring(138, 35, 138.01, 35.01)) }]),
  tie: table([{ geometry: BOW_TIE }]),
};
const APART = 1437.5729;

async function valueOf(expression) {
  const text = `SELECT ${expression.replaceAll(/@(\w+)/g, '$1.geometry')} FROM p, q, route, area, tie`;

  return (await query(text, LAYERS)).rows[0][0];
}

async function assertNear(expected, tolerance, ...expressions) {
  for (const expression of expressions) {
    const value = await valueOf(expression);

    assert.ok(
      Math.abs(value - expected) <= tolerance,
      `${expression} is ${value}, not ${expected}`,
    );
  }
}

test('a distance is in geodesic metres, however it is written', () =>
  assertNear(
    APART,
    0.001,
    'ST_Distance(@p, @q)',
    'ST_Distance(@p::geography, CAST(@q AS geography), true)',
    'ST_Distance(geography(@p), ST_SetSRID(ST_MakePoint(138.31, 34.88), 4326)::geography)',
    "ST_Distance(@p, ST_GeogFromText('SRID=4326;POINT(138.31 34.88)'))",
    "ST_Distance(@p, ST_GeomFromText('POINT(138.31 34.88)', 4326))",
    "ST_Distance(@p, 'POINT(138.31 34.88)'::geography(Point, 4326))",
    'ST_Distance(ST_Transform(@p, 3857), ST_Transform(ST_Point(138.31, 34.88, 4326), 3857))',
    "ST_Distance(ST_Transform(@p, 'EPSG:4326', 'EPSG:6676', always_xy := true), ST_Transform(@q, 'EPSG:4326', 'EPSG:6676'))",
    'ST_Distance(@q, ST_SetSRID(ST_Point(-18284.6468, -125341.1065), 6676))',
    "ST_Distance(@q, ST_Transform(ST_Point(-18284.6468, -125341.1065), 'EPSG:6676', 'EPSG:4326', true))",
    'ST_DistanceSphere(@p, @q)',
    `ST_DistanceSpheroid(@p, @q, 'SPHEROID["WGS 84",6378137,298.257223563]')`,
    'ST_Distance_Sphere(@p, @q)',
    'ST_Distance_Spheroid(ST_FlipCoordinates(@p), ST_Point(34.88, 138.31))',
    'ST_Length(ST_MakeLine(@p, @q))',
    'ST_Length_Spheroid(ST_FlipCoordinates(ST_MakeLine(@p, @q)))',
  ));

test('flipping is understood where either order could be a place', () =>
  assertNear(
    133514.4853,
    0.001,
    'ST_Distance_Sphere(ST_Point(2, 48), ST_Point(3, 49))',
    'ST_Distance_Sphere(ST_FlipCoordinates(ST_Point(2, 48)), ST_Point(49, 3))',
  ));

test('lines, areas and buffers are measured in metres', async () => {
  await assertNear(914.3231, 0.01, 'ST_Distance(@p, @route)');
  await assertNear(1012695.4238, 0.01, 'ST_Area(@area)', 'ST_Area(ST_Transform(@area, 3857))');
  await assertNear(4044.4656, 0.001, 'ST_Perimeter(@area::geography)');
  await assertNear(Math.PI * 500 ** 2, 200, 'ST_Area(ST_Buffer(@p, 500, 64))');
  await assertNear(APART - 500, 0.5, 'ST_Distance(ST_Buffer(ST_Transform(@p, 3857), 500, 64), @q)');
  assert.equal(await valueOf(`ST_DWithin(@p, @q, ${APART + 0.001})`), true);
  assert.equal(await valueOf(`ST_DWithin(@p, @q, ${APART - 0.001})`), false);
  assert.equal(await valueOf('ST_NPoints(ST_Simplify(ST_Buffer(@p, 500), 1)) > 20'), true);
});

test('a transformed geometry reads in its system, and stays where it is', async () => {
  await assertNear(-18284.6468, 0.001, 'ST_X(ST_Centroid(ST_Envelope(ST_Transform(@p, 6676))))');
  await assertNear(138.3, 1e-9, 'ST_X(ST_Transform(ST_Transform(@p, 6676), 4326))');
  assert.deepEqual(await valueOf('ST_Transform(@p, 6676)'), point(138.3, 34.87));
});

test('a ring that crosses itself is mended where JTS would give up', async () => {
  const half = (await valueOf('ST_Area(ST_Envelope(@tie))')) / 2;

  await assertNear(
    half,
    half / 1000,
    'ST_Area(@tie)',
    'ST_Area(ST_MakeValid(@tie))',
    'ST_Area(ST_Intersection(@tie, ST_Buffer(@tie, 100)))',
  );
  assert.equal(await valueOf('ST_Overlaps(@tie, @area)'), true);
  assert.equal(await valueOf('ST_GeometryType(ST_Union(@area))'), 'POLYGON');
});

test('what cannot be answered in metres is an error that says what to write', async () => {
  for (const [expression, code, pattern] of [
    [
      'ST_Distance(@p, ST_Point(34.88, 138.31))',
      'invalidArguments',
      /ST_Point\(longitude, latitude\)/,
    ],
    ['ST_Contains(@area, ST_Point(-18000, -125000))', 'invalidArguments', /ST_SetSRID/],
    ['ST_Area(ST_FlipCoordinates(@area))', 'invalidArguments', /without ST_FlipCoordinates/],
    ['ST_Transform(@p, 2263)', 'unsupported', /2263/],
    ['ST_Buffer(@p, 1e9)', 'unsupported', /ST_DWithin/],
    ['@p <-> @q', 'unsupported', /Use ST_Distance/],
    ['@p && @q', 'unsupported', /Use ST_Intersects/],
  ]) {
    await assert.rejects(valueOf(expression), problem(code, pattern), expression);
  }
});

test("a layer's table has the rows that its filter keeps, with or without a position", async () => {
  const whole = await csv('名称,経度,緯度\n西,138,35\n東,139,35\n未定,,');
  const shelters = only(whole, Uint8Array.of(0, 1, 1));
  const { fields, rows } = await query('SELECT *, feature_index FROM shelters', { shelters });

  assert.deepEqual(fields, ['名称', '経度', '緯度', 'geometry', 'feature_index']);
  assert.deepEqual(rows, [
    ['東', 139, 35, point(139, 35), 1],
    ['未定', null, null, null, 2],
  ]);
  assert.deepEqual(
    (await query('SELECT count(*) FROM shelters a, shelters b', { shelters })).rows,
    [[4]],
  );
});

test('polygons are cut and joined on the grid, and those that only touch share a border', async () => {
  const box = (west, east) => `ST_MakeEnvelope(${west}, 35, ${east}, 35.01)`;
  const whole = await valueOf('ST_Area(@area)');

  await assertNear(
    whole / 2,
    1,
    `ST_Area(ST_Intersection(@area, ${box(138.005, 138.02)}))`,
    `ST_Area(ST_Difference(@area, ${box(138.005, 138.02)}))`,
    `ST_Area(ST_Union(@area, ${box(138.005, 138.015)})) / 3`,
  );
  await assertNear(1109.4, 0.1, `ST_Length(ST_Intersection(@area, ${box(138.01, 138.02)}))`);
  await assertNear(
    912.8,
    0.1,
    "ST_Length(ST_Intersection(@area, 'LINESTRING(137.99 35.005, 138.02 35.005)'::geometry))",
  );
  assert.equal(await valueOf(`ST_IsEmpty(ST_Intersection(@area, ${box(139, 140)}))`), true);
  // A gap far narrower than the grid's step is none.
  assert.equal(await valueOf(`ST_NGeometries(ST_Union(@area, ${box(138.01 + 1e-12, 138.02)}))`), 1);
});
