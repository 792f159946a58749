import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { areWithin, metersBetween } from '../../../src/data/geometry/between.ts';
import { closestOnPart } from '../../../src/data/geometry/geodesic.ts';
import { line, point, polygon, ring } from '../support.js';
import { check, geometries, meet, metersOf, origins, placed, shapesOf } from './lattice.js';

const between = (a, b) => metersBetween(shapesOf(a), 0, shapesOf(b), 0);
const assertNear = (actual, expected, tolerance = 0.002) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

test('the distance between any two shapes is that of brute force, and 0 just if they meet', () => {
  const seen = { met: 0, apart: 0 };

  check(
    fc.property(geometries, geometries, origins, (a, b, origin) => {
      const shapes = shapesOf(placed(a, origin), placed(b, origin));
      const expected = metersOf(a, b, origin);
      const meters = metersBetween(shapes, 0, shapes, 1);

      seen[expected === 0 ? 'met' : 'apart']++;
      assertNear(meters, expected);
      assert.equal(meters === 0, meet(a, b));
      assert.equal(areWithin(shapes, 1, shapes, 0, 0), meet(a, b));
      assert.ok(areWithin(shapes, 0, shapes, 1, expected + 0.01));
      assert.ok(expected === 0 || !areWithin(shapes, 0, shapes, 1, expected - 0.01));
    }),
    500,
  );
  assert.ok(seen.met > 100 && seen.apart > 100);
});

test('long edges are straight in degrees, anywhere on earth', () => {
  const degrees = (most) => fc.integer({ min: -most * 10, max: most * 10 }).map((n) => n / 10);
  const position = fc.tuple(degrees(180), degrees(90));

  check(
    fc.property(position, position, position, ([longitude, latitude], from, to) => {
      const { meters } = closestOnPart({ longitude, latitude }, shapesOf(line(from, to)), 0);
      const share = meters < 1e6 ? 2e-5 : 3e-3;

      assertNear(
        between(point(longitude, latitude), line(from, to)),
        meters,
        meters * share + 0.002,
      );
    }),
  );
});

test('known distances: a degree of the equator, over the antimeridian and over a pole', () => {
  assertNear(between(point(0, 0), point(1, 0)), 111_319.491);
  assertNear(between(point(179.5, 0), point(-179.5, 0)), 111_319.491);
  assertNear(between(point(0, 89), line([180, 89], [180, 80])), 223_387.73, 0.01);
  assert.equal(between(point(-180, 5), polygon(ring(170, 0, 180, 10))), 0);
});

test('a feature without a geometry is near nothing', () => {
  assert.equal(between(null, point(0, 0)), Infinity);
  assert.equal(areWithin(shapesOf(point(0, 0)), 0, shapesOf(null), 0, 1e9), false);
});

test('rings of 100,000 vertices are measured without trying every pair of edges', () => {
  const circle = (radius) =>
    Array.from({ length: 100_000 }, (_, at) => [
      radius * Math.cos((at / 50_000) * Math.PI),
      radius * Math.sin((at / 50_000) * Math.PI),
    ]);

  // A hundredth of a degree of the meridian, at the equator.
  assertNear(between(polygon(circle(0.1)), polygon(circle(0.2), circle(0.11))), 1105.743);
});
