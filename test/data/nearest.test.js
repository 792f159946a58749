import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import geographiclib from 'geographiclib-geodesic';
import { feature, line, open, point, polygon, problem, ring } from './support.js';

const { WGS84 } = geographiclib.Geodesic;
const meters = ([x0, y0], [x1, y1]) => WGS84.Inverse(y0, x0, y1, x1).s12;
const wrap = (x) => x - 360 * Math.round(x / 360);
const between = (min, max) =>
  fc.integer({ min: min * 1e4, max: max * 1e4 }).map((value) => value / 1e4);

const nearest = (engine, [longitude, latitude], limit = 1, where = []) =>
  engine.nearest('a', { longitude, latitude, limit, where });

/** Samples an edge, and then again around the best sample, until the samples are millimetres apart. */
function bruteForce(origin, [x0, y0], [x1, y1]) {
  const at = (share) => meters(origin, [x0 + share * (x1 - x0), y0 + share * (y1 - y0)]);
  let best = 0.5;

  for (let reach = 0.5; reach > 1e-10; reach /= 5) {
    const shares = Array.from({ length: 11 }, (_, step) =>
      Math.min(Math.max(best + (reach * (step - 5)) / 5, 0), 1),
    );
    const distances = shares.map(at);

    best = shares[distances.indexOf(Math.min(...distances))];
  }

  return at(best);
}

test('gives the geodesic distance and bearing', async () => {
  // Flinders Peak to Buninyong, the worked example of Australia's geodetic datum.
  const { engine } = await open(
    feature(point(143.926495528, -37.652821139), { name: 'Buninyong' }),
  );
  const [row] = nearest(engine, [144.424867889, -37.951033417]).rows;

  assert.equal(row.title, 'Buninyong');
  assert.equal(row.distanceMeters.toFixed(2), '54972.27');
  assert.equal(row.bearingDegrees.toFixed(4), '306.8682');
});

test('points rank as by brute force, anywhere on the globe', async () => {
  const position = fc.tuple(between(-180, 180), between(-90, 90));

  await fc.assert(
    fc.asyncProperty(
      fc.array(position, { minLength: 1, maxLength: 200, size: 'max' }),
      position,
      async (all, origin) => {
        const { engine } = await open(all.map((one) => point(...one)));
        const expected = all.map((one) => meters(origin, one)).sort((a, b) => a - b);

        assert.deepEqual(
          nearest(engine, origin, 5).rows.map((row) => row.distanceMeters.toFixed(3)),
          expected.slice(0, 5).map((distance) => distance.toFixed(3)),
        );
      },
    ),
    { seed: 2, numRuns: 60 },
  );
});

test('lines rank as by brute force, over the antimeridian and near the pole too', async () => {
  const offset = fc.tuple(between(-4, 4), between(-4, 4));
  const scene = fc.record({
    center: fc.constantFrom([139, 35], [180, -17], [20, 85]),
    scale: fc.constantFrom(1, 0.01),
    edges: fc.array(fc.tuple(offset, offset), { minLength: 1, maxLength: 8 }),
    from: offset,
    remoteness: fc.constantFrom(0, 40),
  });

  await fc.assert(
    fc.asyncProperty(scene, async ({ center, scale, edges, from, remoteness }) => {
      const place = ([x, y]) => [center[0] + x * scale, center[1] + y * scale];
      const origin = [wrap(place(from)[0] + remoteness), place(from)[1]];
      const { engine } = await open(
        edges.map((edge) => line(...edge.map(place).map(([x, y]) => [wrap(x), y]))),
      );
      const expected = edges
        .map((edge) => bruteForce(origin, ...edge.map(place)))
        .sort((a, b) => a - b);
      const { rows } = nearest(engine, origin, 3);

      assert.equal(rows.length, Math.min(edges.length, 3));
      rows.forEach((row, rank) => {
        assert.ok(Math.abs(row.distanceMeters - expected[rank]) < 0.01);
        assert.ok(Math.abs(meters(origin, [row.longitude, row.latitude]) - expected[rank]) < 0.01);
      });
    }),
    { seed: 3, numRuns: 60 },
  );
});

test('a polygon is at no distance from inside, and at its rim from a hole', async () => {
  const { engine } = await open(polygon(ring(170, -10, -170, 10), ring(-179, -1, -173, 1)));
  const [inHole] = nearest(engine, [-176, 0.5]).rows;

  assert.equal(nearest(engine, [175, 0]).rows[0].distanceMeters, 0);
  assert.equal(nearest(engine, [-172, 5]).rows[0].distanceMeters, 0);
  assert.deepEqual([inHole.longitude.toFixed(6), inHole.latitude], ['-176.000000', 1]);
});

test('a feature of many parts is listed once, by its closest part', async () => {
  const many = {
    type: 'MultiPoint',
    coordinates: [
      [0, 3],
      [0, 1],
      [0, 2],
    ],
  };
  const { engine } = await open([many, point(0, 4)]);

  assert.deepEqual(
    nearest(engine, [0, 0], 5).rows.map(({ index, latitude }) => [index, latitude]),
    [
      [0, 1],
      [1, 4],
    ],
  );
});

test('conditions compare numbers as numbers and text loosely', async () => {
  const rows = [
    { size: 9, kind: 'ｾﾝﾀｰ', flood: '○', open: true, code: '9007199254740993' },
    { size: '100', kind: 'School', flood: '', open: false, code: '9007199254740992' },
    { size: '１,２００', kind: 'High school', flood: null },
    { size: '' },
  ];
  const { engine } = await open([
    ...rows.map((row, index) => feature(point(index, 0), row)),
    feature(null, rows[0]),
  ]);

  for (const [where, expected] of [
    [[['size', '>', 10]], [1, 2]],
    [[['size', '<=', '100']], [0, 1]],
    [[['size', '!=', 100]], [0, 2, 3]],
    [[['KIND', '=', 'せんたー']], [0]],
    [
      [
        ['kind', 'contains', 'SCHOOL'],
        ['size', '<', 500],
      ],
      [1],
    ],
    [[['kind', '<', 'i']], [2]],
    [[['flood', 'notEmpty']], [0]],
    [[['flood', 'empty']], [1, 2, 3]],
    [[['open', '=', false]], [1]],
    [[['code', '=', '9007199254740993']], [0]],
    [[['size', '>=', 5000]], []],
  ]) {
    const result = nearest(
      engine,
      [0, 0],
      9,
      where.map(([field, op, value]) => ({ field, op, value })),
    );

    assert.deepEqual(
      [result.rows.map(({ index }) => index), result.matching],
      [expected, expected.length],
      String(where),
    );
  }

  assert.throws(
    () => nearest(engine, [0, 0], 1, [{ field: 'flod', op: 'empty' }]),
    problem('notFound', /Did you mean "flood"/),
  );
  assert.throws(
    () => nearest(engine, [0, 0], 1, [{ field: 'size', op: '>' }]),
    problem('invalidArguments', /needs a value/),
  );
});
