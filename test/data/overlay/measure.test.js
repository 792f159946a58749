import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measurePath } from '../../../src/tools/analysis/measure-path.ts';
import { analysis, feature, line, point, polygon, problem, ring } from '../support.js';
import { at, box, check, holds, near, polygons, run, SAMPLES } from './shapes.js';

const path = (...positions) => positions.map(([longitude, latitude]) => ({ latitude, longitude }));
const measure = async (list, index) => (await run('measure', [list], { index })).facts;

test('dissolving covers the same ground, once', () =>
  check(100, polygons, async (list) => {
    const { features } = await run('dissolve', [list], {});

    for (const sample of SAMPLES) {
      assert.equal(
        features.filter(({ geometry }) => holds(geometry, sample)).length,
        Number(list.some((one) => holds(one, sample))),
      );
    }
  }));

test('dissolving by a field gives a row for each value, with no inner borders', async () => {
  const wards = ['a', 'a', null, '', 1, '1'];
  const cells = wards.map((ward, x) => feature(polygon(box(x, 0, x + 1, 1)), { ward }));
  const { features } = await analysis('dissolve', [{ features: cells, fields: ['ward'] }], {
    by: 'ward',
  });

  assert.deepEqual(
    features.map(({ geometry, properties }) => [geometry.type, properties.ward, properties.count]),
    [
      ['Polygon', 'a', 2],
      ['Polygon', null, 2],
      ['Polygon', 1, 2],
    ],
  );
});

test('what lines and points share is kept once', async () => {
  const routes = [line(at(0, 0), at(0, 3)), line(at(0, 4), at(0, 1))];
  const { lengthMeters, distinctLengthMeters } = await measure(routes);
  const points = await run('dissolve', [[point(1, 2), point(1, 2), point(3, 4)]], {});

  near(lengthMeters, 6 * 110.941, 0.01);
  near(distinctLengthMeters, 4 * 110.941, 0.01);
  assert.equal((await run('dissolve', [routes], {})).facts.lengthMeters, distinctLengthMeters);
  assert.equal(points.features[0].geometry.coordinates.length, 2);
});

test("a layer's area is the ground that it covers", async () => {
  const squares = [polygon(box(0, 0, 2, 1)), polygon(box(1, 0, 3, 1))];
  const all = await measure(squares);
  const one = await measure(squares, 1);

  near(all.areaSquareMeters, 1.5 * one.areaSquareMeters, 0.01);
  near(all.summedAreaSquareMeters, 2 * one.areaSquareMeters, 0.01);
  near(all.perimeterMeters, 6 * 91.288 + 2 * 110.941, 0.02);
  assert.equal(one.summedAreaSquareMeters, undefined);
  await assert.rejects(measure(squares, 2), problem('notFound', /no feature 2/));
});

test('half of the world has half of its area, and the equator for a border', async () => {
  const { areaSquareMeters, perimeterMeters } = await measure([polygon(ring(-180, 0, 180, 90))]);

  near(areaSquareMeters, 510_065_621_724_088 / 2, 1e5);
  near(perimeterMeters, 40_075_016.686, 0.01);
});

test('a path has geodesic legs, and goes the short way over the antimeridian', () => {
  assert.deepEqual(measurePath(path([179.5, 0], [-179.5, 0], [-179.5, -90]), false), {
    lengthMeters: 10_113_285.22,
    legsMeters: [111_319.491, 10_001_965.729],
    bearingsDegrees: [90, 180],
  });
});

test('a closed path has a perimeter and an area, whichever way it runs', () => {
  const octant = path([0, 0], [45, 0], [90, 0], [0, 90]);

  for (const points of [octant, octant.toReversed()]) {
    const { areaSquareMeters, lengthMeters, crossesItself } = measurePath(points, true);

    near(areaSquareMeters, 510_065_621_724_088 / 8, 1);
    near(lengthMeters, 40_075_016.686 / 4 + 2 * 10_001_965.729, 0.01);
    assert.equal(crossesItself, undefined);
  }
  assert.equal(measurePath(path(at(0, 0)), true).areaSquareMeters, 0);
  assert.equal(measurePath(path(at(0, 0), at(0, 0), at(0, 0), at(0, 0)), true).areaSquareMeters, 0);
});

test('the lobes of an outline that crosses itself add up', () => {
  const square = measurePath(path(at(0, 0), at(2, 0), at(2, 2), at(0, 2)), true);
  const bowTie = measurePath(path(at(0, 0), at(2, 0), at(0, 2), at(2, 2)), true);

  near(bowTie.areaSquareMeters, square.areaSquareMeters / 2, 0.1);
  assert.equal(bowTie.crossesItself, true);
});
