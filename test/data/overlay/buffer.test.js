import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { line, point, polygon, problem, ring } from '../support.js';
import { at, between, box, check, edgesOf, holds, near, run, WGS84 } from './shapes.js';

/** What docs/overlay.md promises, as a share of the distance. */
const ACCURACY = 0.003;

const buffer = (list, meters, dissolve = false) => run('buffer', [list], { meters, dissolve });
const meters = ([x0, y0], [x1, y1]) => WGS84.Inverse(y0, x0, y1, x1).s12;

/** By ternary search, along edges that are straight in degrees. */
function distance(position, edges) {
  const distances = edges.map((edge) => {
    const to = (share) => meters(position, between(...edge, share));
    let [low, high] = [0, 1];

    for (let round = 0; round < 36; round++) {
      const third = (high - low) / 3;

      if (to(low + third) < to(high - third)) high -= third;
      else low += third;
    }

    return to(low);
  });

  return Math.min(...distances);
}

/** Samples just short of the distance and just past it, all round, and compares with brute force. */
async function compare(geometry, reach) {
  const edges =
    geometry.type === 'Point' ? [[geometry.coordinates, geometry.coordinates]] : edgesOf(geometry);
  const { features } = await buffer([geometry], reach);
  const far = Math.abs(reach);

  for (let n = 1; n <= 16; n++) {
    const [x, y] = between(...edges[(n * 7) % edges.length], n % 3 ? (n * Math.E) % 1 : 0);
    const { lon2, lat2 } = WGS84.Direct(y, x, n * 137.5, far * (n % 2 ? 0.996 : 1.004));
    const away = distance([lon2, lat2], edges);
    if (Math.abs(away - far) < far * ACCURACY) continue;

    const isHeld = [0, 360].some((shift) => holds(geometry, [lon2 + shift, lat2]));

    assert.equal(
      features.some((made) => holds(made.geometry, [lon2, lat2])),
      reach > 0 ? isHeld || away < far : isHeld && away > far,
      `${lon2}, ${lat2} is ${away} m away`,
    );
  }
}

const share = fc.integer({ min: -500, max: 500 }).map((n) => n / 1000);
const setting = fc.record({
  longitude: fc.constantFrom(138, -70, 179.9999),
  latitude: fc.constantFrom(35, 0, -60, 85),
  span: fc.constantFrom(0.001, 0.1, 4),
  ratio: fc.constantFrom(0.01, 0.1, 2),
  offsets: fc.uniqueArray(fc.tuple(share, share), { minLength: 3, maxLength: 7, selector: String }),
});

function placed({ longitude, latitude, span, ratio, offsets }) {
  const positions = offsets.map(([x, y]) => [longitude + x * span, latitude + y * span]);

  return { positions, reach: span * ratio * 100_000 };
}

test('a place is in the buffer of a point or a line if it is within the distance', () =>
  check(60, setting.map(placed), async ({ positions, reach }) => {
    await compare(point(...positions[0]), reach);
    await compare(line(...positions), reach);
  }));

test('polygons with holes grow and shrink by the distance', () =>
  check(16, setting, fc.constantFrom(5, 70), async (given, count) => {
    const star = (scale) =>
      Array.from({ length: count + 1 }, (_, n) => {
        const reach = scale * (0.8 + 0.2 * given.offsets[(n % count) % given.offsets.length][0]);
        const angle = ((n % count) / count) * 2 * Math.PI;

        return [reach * Math.cos(angle), reach * Math.sin(angle)];
      });
    const [outline, hole] = [1, 0.3].map((scale) => placed({ ...given, offsets: star(scale) }));

    await compare(polygon(outline.positions, hole.positions), outline.reach);
    await compare(polygon(outline.positions, hole.positions), -outline.reach);
  }));

test('a buffer may hold a pole, and the ends of a thin spike are rounded', async () => {
  await compare(point(10, 89.9), 50_000);
  await compare(line([-60, -89.5], [20, -89.6]), 100_000);
  await compare(
    polygon([
      [0, 89.99],
      [0.001, 89.9905],
      [0.0004, 89.991],
      [0, 89.99],
    ]),
    300,
  );

  for (const latitude of [90, 89.99, -90]) {
    const { facts } = await buffer([point(0, latitude)], 10_000);

    near(facts.areaSquareMeters / (Math.PI * 1e8), 1, ACCURACY);
  }
});

test('the antimeridian is no border to shrink from', async () => {
  const { facts } = await buffer([polygon(ring(179.9, 0, -179.9, 0.1))], -1000);
  const same = await buffer([polygon(ring(9.9, 0, 10.1, 0.1))], -1000);

  near(facts.areaSquareMeters / same.facts.areaSquareMeters, 1, 1e-5);
});

test('overlapping buffers keep their attributes, and their ground counts once', async () => {
  const points = [point(...at(0, 0)), point(...at(0, 0)), point(...at(50, 0))];
  const apart = await buffer(points, 100);
  const merged = await buffer(points, 100, true);
  const disc = apart.features[0].properties.area_m2;

  near(disc, Math.PI * 1e4 * 0.9984, 2);
  assert.deepEqual(
    apart.features.map(({ properties }) => properties.id),
    [0, 1, 2],
  );
  near(apart.facts.areaSquareMeters, 2 * disc, 1);
  near(apart.facts.summedAreaSquareMeters, 3 * disc, 1);
  assert.deepEqual(
    merged.features.map(({ properties }) => properties),
    [{ count: 3, area_m2: apart.facts.areaSquareMeters }],
  );
});

test('what shrinks to nothing is reported', async () => {
  const { features, warnings } = await buffer(
    [polygon(box(0, 0, 1, 1)), polygon(box(2, 0, 6, 4))],
    -60,
  );

  assert.deepEqual(
    features.map(({ properties }) => properties.id),
    [1],
  );
  assert.match(warnings[0], /Nothing is left of 1 of/);
  await assert.rejects(buffer([point(138, 35)], -1), problem('invalidArguments', /Only polygons/));
});

test('too many buffers are refused before any is made', async () => {
  const points = Array(240_000).fill(point(138, 35));

  await assert.rejects(buffer(points, 10), problem('tooLarge', /Filter or dissolve/));
});
