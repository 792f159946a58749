import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { only } from '../../../src/data/narrow.ts';
import * as lattice from '../location/lattice.js';
import { point, polygon, problem, ring } from '../support.js';
import { query, rows, table } from './support.js';

const CONDITIONS = [
  ...'Intersects Contains Within Covers CoveredBy Touches Crosses Overlaps Equals'
    .split(' ')
    .map((name) => `ST_${name}(a.geometry, b.geometry)`),
  'ST_DWithin(a.geometry, b.geometry, 0)',
  'ST_DWithin(b.geometry::geography, a.geometry::geography, 250)',
  'ST_DWithin(a.geometry, b.geometry, 60 * a.id)',
  'ST_Distance(a.geometry, b.geometry) < 150',
  '150 >= ST_Distance(a.geometry, b.geometry)',
  'ST_Intersects(ST_Envelope(a.geometry), ST_Centroid(b.geometry))',
  'ST_Intersects(a.geometry, CASE WHEN b.id > 1 THEN b.geometry END)',
];

/** `@` stands for the condition. */
const FORMS = [
  'SELECT a.id, b.id FROM a JOIN b ON @',
  'SELECT a.id, b.id FROM b, a WHERE a.id <> 1 AND @',
  'SELECT a.id, b.id, coalesce(b.id, -1), b.id IS NULL FROM a LEFT JOIN b ON @ AND b.id <> 1',
  'SELECT a.id, b.id FROM a LEFT JOIN b ON a.id >= b.id WHERE @',
  'SELECT a.id, b.id, concat(a.id) FROM a RIGHT JOIN b ON @',
  'SELECT a.id, b.id FROM a FULL JOIN b ON @',
  'SELECT DISTINCT a.id, count(b.id) FROM a LEFT JOIN b ON @ GROUP BY 1',
  'SELECT id FROM a WHERE NOT EXISTS (FROM b WHERE @)',
  'SELECT id, (SELECT sum(b.id) FROM b WHERE @) FROM a',
  'WITH b AS (FROM b WHERE id <> 2) SELECT a.id, b.id FROM (FROM a) a LEFT JOIN b ON @',
  'SELECT id, (SELECT count(*) FROM (FROM b WHERE b.id <= a.id) b WHERE @) FROM a',
  'SELECT a.id, b.id, c.id FROM b c JOIN a ON c.id = a.id JOIN b ON @',
  'SELECT a.id, b.id, c.id FROM a c LEFT JOIN a ON a.id = c.id + 1 JOIN b ON @',
];

const shapes = fc.oneof(lattice.singlePoints, lattice.geometries);
const features = fc.array(
  fc.record({ shape: fc.option(shapes, { freq: 8 }), isKept: fc.nat(5).map((n) => n < 5) }),
  { minLength: 1, maxLength: 7, size: 'max' },
);

function layerOf(list, origin) {
  const whole = table(
    list.map(({ shape }, id) => ({ id, geometry: shape && lattice.placed(shape, origin) })),
  );

  return only(
    whole,
    Uint8Array.from(list, ({ isKept }) => isKept),
  );
}

const sorted = ({ rows, features }) =>
  rows.map((row, at) => JSON.stringify([row, features[at]])).sort();

test('a join by place gives what testing every pair gives', async () => {
  const forms = fc.constantFrom(...FORMS);
  const conditions = fc.constantFrom(...CONDITIONS);

  await lattice.check(
    fc.asyncProperty(
      features,
      features,
      lattice.origins,
      forms,
      conditions,
      async (a, b, origin, form, condition) => {
        const layers = { a: layerOf(a, origin), b: layerOf(b, origin) };
        const run = (written) => query(form.replace('@', written), layers, { trace: 'all' });

        assert.deepEqual(sorted(await run(condition)), sorted(await run(`NOT NOT ${condition}`)));
      },
    ),
    400,
  );
});

test('joins agree with exact arithmetic on holes, shared borders and rings that cross themselves', async () => {
  const ORACLES = {
    'ST_Intersects(a.geometry, b.geometry)': lattice.meet,
    'ST_DWithin(a.geometry, b.geometry, 230)': (a, b, origin) =>
      lattice.metersOf(a, b, origin) <= 230,
  };

  await lattice.check(
    fc.asyncProperty(features, features, lattice.origins, async (a, b, origin) => {
      const layers = { a: layerOf(a, origin), b: layerOf(b, origin) };
      const placed = (list) =>
        [...list.entries()].filter(([, { shape, isKept }]) => shape && isKept);

      for (const [condition, holds] of Object.entries(ORACLES)) {
        const expected = placed(a).flatMap(([first, one]) =>
          placed(b)
            .filter(([, other]) => holds(one.shape, other.shape, origin))
            .map(([second]) => [first, second]),
        );
        const found = await query(
          `SELECT a.id, b.id FROM a JOIN b ON ${condition} ORDER BY ALL`,
          layers,
        );

        assert.deepEqual(found.rows, expected);
      }
    }),
    25,
  );
});

test('a point on a border, or in a hole, is not within', async () => {
  const layers = {
    areas: table([
      { id: 'frame', geometry: polygon(ring(0, 0, 4, 4), ring(1, 1, 3, 3)) },
      { id: 'open', geometry: polygon(ring(4, 0, 8, 4).slice(0, -1)) },
    ]),
    points: table([0.5, 1, 2, 4, 6].map((x) => ({ x, geometry: point(x, 2) }))),
  };
  const where = async (test) =>
    (
      await query(
        `SELECT id, x FROM areas a, points p WHERE ${test}(p.geometry, a.geometry) ORDER BY ALL`,
        layers,
      )
    ).rows.join(' ');

  assert.equal(await where('ST_Within'), 'frame,0.5 open,6');
  assert.equal(await where('ST_Touches'), 'frame,1 frame,4 open,4');
  assert.equal(await where('ST_CoveredBy'), 'frame,0.5 frame,1 frame,4 open,4 open,6');
});

// Testing all 400 million pairs would run into the time limit.
test('no form of join tests every pair', async () => {
  const COUNT = 20_000;
  const at = (id) => [138 + (id % 200) / 1000, 35 + Math.floor(id / 200) / 1000];
  const made = (shape) =>
    table(
      Array.from({ length: COUNT }, (_, id) => ({ id, odd: id % 2, geometry: shape(...at(id)) })),
    );
  const a = made((x, y) => polygon(ring(x, y, x + 0.0008, y + 0.0008)));
  const b = made((x, y) => point(x + 0.0004, y + 0.0004));

  for (const from of [
    'a JOIN b ON ST_Contains(a.geometry, b.geometry) AND a.odd = b.odd',
    'a, b WHERE ST_Distance(a.geometry, b.geometry) < 5',
    '(SELECT ST_Distance(a.geometry, b.geometry) AS gap FROM a, b WHERE gap <= 5)',
    '(SELECT DISTINCT a.id FROM a LEFT JOIN b ON ST_DWithin(a.geometry, b.geometry, 5))',
    'a RIGHT JOIN b ON ST_Intersects(a.geometry, b.geometry)',
    'b WHERE EXISTS (FROM a WHERE ST_Covers(a.geometry, b.geometry))',
    'b WHERE (SELECT count(*) FROM (FROM a WHERE id >= 0) a WHERE ST_Covers(a.geometry, b.geometry)) = 1',
    '(FROM a) a JOIN (FROM b) b ON ST_Within(b.geometry, a.geometry) = true JOIN b c ON c.id = a.id',
    '(SELECT b.id FROM a, b WHERE ST_Covers(a.geometry, b.geometry)) x JOIN (SELECT a.id FROM b, a WHERE ST_Within(b.geometry, a.geometry)) y USING (id)',
    '(WITH near AS (FROM b WHERE ST_DWithin(geometry, ST_Point(138, 35), 1e5)) FROM near x JOIN near y USING (id))',
    '(WITH near AS (FROM b WHERE ST_DWithin(geometry, ST_Point(138, 35), 1e5)) FROM a WHERE EXISTS (FROM near WHERE near.id = a.id))',
    'a JOIN b ON a.id = b.id AND ST_Distance(a.geometry, b.geometry) < 100000',
    'a JOIN b ON a.id = b.id WHERE ST_DWithin(b.geometry, ST_Point(138, 35), 100000)',
  ]) {
    assert.deepEqual((await query(`SELECT count(*) FROM ${from}`, { a, b })).rows, [[COUNT]], from);
  }

  assert.deepEqual(
    await rows("SELECT count(*) FROM 'a' JOIN 'b' ON ST_DWithin(a.geom, b.geom, 0.0001)", { a, b }),
    [[COUNT]],
  );
});

test('a search around one geometry finds what is near it, and hides no mistake', async () => {
  const shops = table(
    [0, 1, 2].map((id) => ({
      id,
      wkt: id ? `POINT (138.00${id} 35)` : '?',
      geometry: point(138 + id / 1000, 35),
    })),
  );
  const ids = async (where) =>
    (await query(`SELECT id FROM shops WHERE ${where}`, { shops })).rows.flat();

  assert.deepEqual(await ids('ST_DWithin(geometry, ST_Point(138, 35), 100)'), [0, 1]);
  assert.deepEqual(
    await ids('ST_DWithin(geometry, (SELECT geometry FROM shops WHERE id = 2), 100)'),
    [1, 2],
  );
  assert.deepEqual(await ids('ST_Intersects(geometry, ST_MakeEnvelope(0, 0, 1, 1))'), []);
  assert.deepEqual(await ids('ST_Intersects(geometry, NULL)'), []);
  assert.deepEqual(
    await ids('id > 0 AND ST_DWithin(ST_GeomFromText(wkt), ST_Point(138, 35), 100)'),
    [1],
  );
  await assert.rejects(
    ids('ST_DWithin(ST_GeomFromText(wkt), ST_Point(0, 0), 1)'),
    problem('invalidArguments', /"\?"/),
  );
  await assert.rejects(
    ids('ST_DWithin(geometry, ST_Point(35, 138), 100)'),
    problem('invalidArguments', /longitude, latitude/),
  );
});
