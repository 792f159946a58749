import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { INSIDE, ON_BORDER, OUTSIDE } from '../../../src/data/geometry/edge-bands.ts';
import { PointGrid } from '../../../src/data/geometry/point-grid.ts';
import { locatorOf } from '../../../src/data/geometry/point-in-polygon.ts';
import { pointsInAreas } from '../../../src/data/geometry/points-in-areas.ts';
import { polygon } from '../support.js';
import { shapesOf } from './lattice.js';

const SIZE = 40;

/** By halves and whole numbers alone, so nothing is rounded. */
function bruteForce(rings, x, y) {
  let isInside = false;

  for (const ring of rings) {
    for (const [from, [x1, y1]] of ring.slice(1).entries()) {
      const [x0, y0] = ring[from];
      const side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0);

      if (side === 0 && (x0 - x) * (x1 - x) <= 0 && (y0 - y) * (y1 - y) <= 0) return ON_BORDER;
      if (y0 > y !== y1 > y && side > 0 === y1 > y0) isInside = !isInside;
    }
  }

  return isInside ? INSIDE : OUTSIDE;
}

/** A ragged circle, which often touches or crosses itself. */
const ringOf = (least, most) =>
  fc
    .array(fc.integer({ min: least, max: most }), { minLength: 30, maxLength: 150, size: 'max' })
    .map((radii) => {
      const ring = radii.map((radius, at) => {
        const angle = (2 * Math.PI * at) / radii.length;

        return [Math.cos(angle), Math.sin(angle)].map((share) =>
          Math.round(SIZE / 2 + radius * share),
        );
      });

      return [...ring, ring[0]];
    });

const rings = fc.tuple(
  fc.oneof(ringOf(18, 20), ringOf(5, 20)),
  fc.array(ringOf(2, 5), { maxLength: 1 }),
);

test("a polygon's index agrees with brute force everywhere, whatever it was asked before", () => {
  fc.assert(
    fc.property(rings, fc.boolean(), ([outline, holes], isBackwards) => {
      const { arrays } = shapesOf(polygon(outline, ...holes));
      const [west, south, east, north] = arrays.partBoxes;
      const locator = locatorOf(arrays, 0);

      for (let y = south; y <= north; y += 0.5) {
        for (let step = 0; step <= east - west; step += 0.5) {
          const x = isBackwards ? east - step : west + step;

          assert.equal(locator.locate(x, y), bruteForce([outline, ...holes], x, y), `${x}, ${y}`);
        }
      }
    }),
    { seed: 4, numRuns: 20 },
  );
});

test('many points at once agree with it too, when the index is new and when it has been used', () => {
  const side = 2 * SIZE + 1;
  const xs = Float64Array.from({ length: side ** 2 }, (_, at) => (at % side) / 2);
  const ys = xs.map((_, at) => Math.floor(at / side) / 2);
  const grid = new PointGrid(xs, ys);

  fc.assert(
    fc.property(rings, ([outline, holes]) => {
      const areas = shapesOf(polygon(outline, ...holes));
      const all = [outline, ...holes];
      const expected = [...xs.keys()].filter((at) => bruteForce(all, xs[at], ys[at]) !== OUTSIDE);
      const found = [];
      const visit = (_, points) => found.push([...points.toSorted()]);

      pointsInAreas(grid, areas, visit, () => {});
      pointsInAreas(grid, areas, visit, () => {});
      assert.deepEqual(found, [expected, expected]);
    }),
    { seed: 4, numRuns: 10 },
  );
});
