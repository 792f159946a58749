import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { collection, feature, line, open, point, polygon, ring } from './support.js';

/** Whole steps of this many degrees are exact, so the brute force can work in integers. */
const STEP = 2 ** -10;
const degrees = ([x, y]) => [138 + x * STEP, 35 + y * STEP];

const at = (engine, [longitude, latitude], query) =>
  engine.at('a', { longitude, latitude, limit: 99, nearbyMeters: 20, searchMeters: 9e3, ...query });
const indexes = (features) => features.map(({ index }) => index);

/** On a border, or inside by the even-odd rule, which is how polygons are drawn. */
function holds(rings, [x, y]) {
  const edges = rings.flatMap((one) => one.slice(1).map((to, from) => [...one[from], ...to]));
  const side = ([x0, y0, x1, y1]) => (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);
  const isOn = ([x0, y0, x1, y1]) => (x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0;
  const crossed = edges.filter(
    (edge) => edge[1] > y !== edge[3] > y && side(edge) > 0 === edge[3] > edge[1],
  );

  return crossed.length % 2 === 1 || edges.some((edge) => side(edge) === 0 && isOn(edge));
}

/** Holes may cross anything, but a polygon ends at the bounds of its outline. */
function withinOutlineBounds(rings) {
  const clamped = (value, axis) => {
    const values = rings[0].map((spot) => spot[axis]);

    return Math.min(Math.max(value, Math.min(...values)), Math.max(...values));
  };

  return rings.map((one) => one.map((spot) => spot.map(clamped)));
}

test('agrees with brute force on holes, borders, overlaps, crossed rings and limits', async () => {
  const spot = fc.tuple(fc.nat(8), fc.nat(8));
  const anyRing = fc
    .uniqueArray(spot, { minLength: 3, maxLength: 6, selector: String })
    .map((spots) => [...spots, spots[0]]);
  const part = fc.array(anyRing, { minLength: 1, maxLength: 3 }).map(withinOutlineBounds);
  const shape = fc.array(part, { minLength: 1, maxLength: 2 });
  const layer = fc.array(shape, { minLength: 1, maxLength: 6 });
  const spots = fc.array(fc.tuple(fc.integer({ min: -2, max: 10 }), fc.nat(8)), { minLength: 8 });
  const seen = new Set();

  const property = fc.asyncProperty(layer, spots, fc.nat(5), async (shapes, spots, last) => {
    const features = shapes.map((parts) =>
      feature({
        type: 'MultiPolygon',
        coordinates: parts.map((rings) => rings.map((one) => one.map(degrees))),
      }),
    );
    const { engine } = await open(collection(features), { limit: last + 1 });

    for (const spot of spots) {
      const all = [...shapes.keys()].filter((one) => shapes[one].some((part) => holds(part, spot)));
      const kept = all.filter((one) => one <= last).reverse();
      const found = await at(engine, degrees(spot));

      assert.deepEqual(indexes(found.features), kept);
      assert.equal(found.filteredOut, all.length - kept.length);
      seen.add(Math.min(kept.length, 2));
      if (kept.length > 0) continue;

      const [longitude, latitude] = degrees(spot);
      const { rows } = await engine.nearest('a', { longitude, latitude, limit: 1, where: [] });

      assert.ok(Math.abs(found.nearest.distanceMeters - rows[0].distanceMeters) < 1e-6);
    }
  });

  await fc.assert(property, { seed: 4, numRuns: 80 });
  assert.equal(seen.size, 3);
});

test('gives a few of many areas, and counts them all', async () => {
  const square = feature(polygon(ring(0, 0, 1, 1)), { fill: '#f00', note: ' ', depth: 0 });
  const { engine } = await open(collection(Array(30).fill(square)));
  const { features, total } = await at(engine, [0.5, 0.5], { limit: 2 });

  assert.deepEqual([indexes(features), total], [[29, 28], 30]);
  assert.deepEqual(features[0].properties, { depth: 0 });
});

test('finds an area on both sides of the antimeridian', async () => {
  const { engine } = await open(feature(polygon(ring(179, -1, -179, 1))));

  for (const longitude of [179.5, 180, -180, -179.5]) {
    const { total, metersBeyond } = await at(engine, [longitude, 0]);

    assert.deepEqual([total, metersBeyond], [1, 0]);
  }
  assert.equal((await at(engine, [0, 0])).total, 0);
});

test('tells a hole from ground far beyond the layer', async () => {
  const { engine } = await open(feature(polygon(ring(0, 0, 3, 3), ring(1, 1, 2, 2))));
  const [hole, far] = [await at(engine, [1.5, 1.5]), await at(engine, [1.5, 4])];

  assert.deepEqual([hole.total, hole.isEnclosed, hole.nearest], [0, true, undefined]);
  assert.deepEqual([far.isEnclosed, Math.round(far.metersBeyond / 1000)], [false, 111]);
});

test('points and lines are near a position, and never hold it', async () => {
  const { engine } = await open(
    collection(
      [line([-1, 1e-4], [1, 1e-4]), point(0, 0), point(0, 2e-4)].map((one) => feature(one)),
    ),
  );
  const { hasAreas, total, nearby } = await at(engine, [0, 0]);

  assert.deepEqual([hasAreas, total, indexes(nearby)], [false, 0, [1, 0]]);
  assert.equal(nearby[1].distanceMeters.toFixed(2), '11.06');
});
