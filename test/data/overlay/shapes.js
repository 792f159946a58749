/** Random shapes, and answers about them by brute force. */
import assert from 'node:assert/strict';
import fc from 'fast-check';
import geographiclib from 'geographiclib-geodesic';
import IsValidOp from 'jsts/org/locationtech/jts/operation/valid/IsValidOp.js';
import { linesOf, polygonsOf } from '../../../src/data/geometry/members.ts';
import { toJts } from '../../../src/data/jts/jts.ts';
import { analysis, feature, line, polygon, ring } from '../support.js';

export const { WGS84 } = geographiclib.Geodesic;

/** Runs a kernel on lists of geometries. A feature's `id` attribute is its place in the list. */
export async function run(kernel, lists, options) {
  const layers = lists.map((list) => ({ features: list.map((one, id) => feature(one, { id })) }));
  const { features = [], ...rest } = await analysis(kernel, layers, options);

  for (const { geometry } of features) {
    assert.ok(new IsValidOp(toJts(geometry)).isValid(), `invalid: ${JSON.stringify(geometry)}`);
  }

  return { features, ...rest };
}

export const check = (numRuns, ...rest) =>
  fc.assert(fc.asyncProperty(...rest), { seed: 4, numRuns });

export const near = (actual, expected, slack) =>
  assert.ok(Math.abs(actual - expected) <= slack, `${actual} is not ${expected} ± ${slack}`);

/** A step of the lattice is about 100 m. */
export const at = (x, y) => [138 + x / 1000, 35 + y / 1000];
export const box = (west, south, east, north) => ring(...at(west, south), ...at(east, north));

/** On so few positions, shapes share borders and corners, and rings cross, repeat and collapse. */
const SIDE = 6;
const step = fc.integer({ min: 0, max: SIDE });
const corner = fc.tuple(step, step).map(([x, y]) => at(x, y));
const anyRing = fc.oneof(
  fc.tuple(step, step, step, step).map((sides) => box(...sides)),
  fc.array(corner, { minLength: 3, maxLength: 7 }).map((corners) => [...corners, corners[0]]),
);
const anyPolygon = fc.array(anyRing, { minLength: 1, maxLength: 2 });

export const polygons = fc.array(
  fc.oneof(
    anyPolygon.map((rings) => polygon(...rings)),
    fc.tuple(anyPolygon, anyPolygon).map((coordinates) => ({ type: 'MultiPolygon', coordinates })),
  ),
  { minLength: 1, maxLength: 10, size: 'medium' },
);
export const lines = fc.array(
  fc.uniqueArray(corner, { minLength: 2, maxLength: 5, selector: String }).map((c) => line(...c)),
  { minLength: 1, maxLength: 4 },
);
export const corners = Array.from({ length: (SIDE + 1) ** 2 }, (_, n) =>
  at(n % (SIDE + 1), Math.floor(n / (SIDE + 1))),
);

/** Spread evenly by irrational steps, so that none lies on an edge. */
export const SAMPLES = Array.from({ length: 300 }, (_, n) =>
  at((((n + 1) * Math.SQRT2) % 1) * SIDE, (((n + 1) * Math.E) % 1) * SIDE),
);

export const edgesOf = (geometry) =>
  [...linesOf(geometry), ...polygonsOf(geometry).flat()].flatMap((path) =>
    path.slice(1).map((to, from) => [path[from], to]),
  );

/** By the even-odd rule in each polygon, as the map paints. */
export const holds = (geometry, [x, y]) =>
  polygonsOf(geometry).some((rings) => {
    const crossed = edgesOf(polygon(...rings)).filter(
      ([[x0, y0], [x1, y1]]) => y0 > y !== y1 > y && x0 + ((y - y0) / (y1 - y0)) * (x1 - x0) > x,
    );

    return crossed.length % 2 === 1;
  });

export const between = ([x0, y0], [x1, y1], share) => [
  x0 + share * (x1 - x0),
  y0 + share * (y1 - y0),
];

/** Within about a millimetre. */
export const isOnEdge = (geometry, [x, y]) =>
  edgesOf(geometry).some(([from, to]) => {
    const [across, up] = [to[0] - from[0], to[1] - from[1]];
    const share = ((x - from[0]) * across + (y - from[1]) * up) / (across ** 2 + up ** 2) || 0;
    const [nearX, nearY] = between(from, to, Math.min(Math.max(share, 0), 1));

    return Math.hypot(x - nearX, y - nearY) < 1e-8;
  });
