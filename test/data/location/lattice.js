/**
 * Random shapes on a small lattice, where borders are shared, rings cross themselves and vertices
 * repeat as a matter of course, and brute-force answers about them in exact integer arithmetic.
 */
import fc from 'fast-check';
import { ShapesBuilder } from '../../../src/data/geometry/builder.ts';
import { closestOnPart } from '../../../src/data/geometry/geodesic.ts';
import { feature, ring } from '../support.js';

export const SIZE = 12;
/** About 100 m. A power of two keeps positions exact. */
const STEP = 2 ** -10;

/** Where the lattice lies: in Japan, far south, and across the antimeridian. */
export const origins = fc.constantFrom([138, 35], [-70, -60], [180 - 5 * STEP, -16]);

export const check = (property, numRuns = 150) => fc.assert(property, { seed: 4, numRuns });

const step = fc.integer({ min: 0, max: SIZE });
const node = fc.tuple(step, step);
const path = (minLength, maxLength) => fc.array(node, { minLength, maxLength });
const side = fc.integer({ min: 1, max: 6 });

export const boxes = fc.tuple(node, side, side).map(([[x, y], w, h]) => [ring(x, y, x + w, y + h)]);
export const frames = fc
  .tuple(node, side)
  .map(([[x, y], w]) => [
    ring(x, y, x + w + 2, y + w + 2),
    ring(x + 1, y + 1, x + w + 1, y + w + 1),
  ]);
/** Left unclosed, and mostly crossing themselves. */
const tangles = fc.oneof(path(3, 5), path(3, 40)).map((nodes) => [nodes]);

const ofType = (type, parts) =>
  fc
    .array(parts, { minLength: 1, maxLength: 12, size: 'xsmall' })
    .map((all) =>
      all.length > 1 ? { type: `Multi${type}`, coordinates: all } : { type, coordinates: all[0] },
    );

export const points = fc.oneof(
  ofType('Point', node),
  path(9, 12).map((coordinates) => ({ type: 'MultiPoint', coordinates })),
);
export const singlePoints = node.map((coordinates) => ({ type: 'Point', coordinates }));
export const lines = ofType('LineString', fc.oneof(path(2, 3), path(2, 40)));
export const polygons = ofType('Polygon', fc.oneof(boxes, frames, tangles));
export const geometries = fc.oneof(points, lines, polygons);

/** The geometry in degrees, written as a file would have it. */
export function placed({ type, coordinates }, [west, south]) {
  const wrap = (x) => (x > 180 ? x - 360 : x);
  const move = (list) =>
    Array.isArray(list[0]) ? list.map(move) : [wrap(west + list[0] * STEP), south + list[1] * STEP];

  return { type, coordinates: move(coordinates) };
}

export function shapesOf(...all) {
  const builder = new ShapesBuilder();

  all.forEach((geometry) => builder.add(geometry));

  return builder.finish();
}

const partsOf = ({ type, coordinates }) => (type.startsWith('Multi') ? coordinates : [coordinates]);
const edgesOfPath = (nodes) => nodes.slice(1).map((to, from) => [nodes[from], to]);
const edgesOfRings = (rings) => rings.flatMap((nodes) => edgesOfPath([...nodes, nodes[0]]));

function edgesOf(geometry) {
  const parts = partsOf(geometry);
  if (geometry.type.endsWith('Point')) return parts.map((at) => [at, at]);

  return parts.flatMap(geometry.type.endsWith('Polygon') ? edgesOfRings : edgesOfPath);
}

const turn = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
const isOn = (at, [a, b]) =>
  turn(a, b, at) === 0 && [0, 1].every((axis) => (a[axis] - at[axis]) * (b[axis] - at[axis]) <= 0);
const cross = ([a, b], [c, d]) =>
  turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;

export const isOnEdge = (at, geometry) => edgesOf(geometry).some((edge) => isOn(at, edge));

/** By the even-odd rule, with a ray so skew that it passes through no other node. */
export function isInside(at, geometry) {
  const ray = [at, [at[0] + 1009, at[1] + 1]];

  return (
    geometry.type.endsWith('Polygon') &&
    partsOf(geometry).some(
      (rings) => edgesOfRings(rings).filter((edge) => cross(edge, ray)).length % 2,
    )
  );
}

export function meet(a, b) {
  const touches = (one, other) =>
    edgesOf(one).some((edge) => edge.some((at) => isOnEdge(at, other) || isInside(at, other)));
  const others = edgesOf(b);

  return (
    edgesOf(a).some((edge) => others.some((other) => cross(edge, other))) ||
    touches(a, b) ||
    touches(b, a)
  );
}

/** From every vertex of each to every part of the other, as `findNearest` measures. */
export function metersOf(a, b, origin) {
  if (meet(a, b)) return 0;

  const [one, other] = [a, b].map((geometry) => shapesOf(placed(geometry, origin)));
  const reaches = ({ arrays: { longitudes, latitudes } }, to) =>
    [...longitudes].flatMap((longitude, at) =>
      [...to.parts].map(
        (part) => closestOnPart({ longitude, latitude: latitudes[at] }, to, part).meters,
      ),
    );

  return Math.min(...reaches(one, other), ...reaches(other, one));
}

/** A layer for `analysis`. Some features have no geometry, and some are left out by a condition. */
export const layersOf = (shapes) =>
  fc.array(
    fc.record({
      geometry: fc.option(shapes, { freq: 12 }),
      isKept: fc.nat(5).map(Boolean),
      value: fc.constantFrom(1, -2.5, '1,200', '１２', '', null, 'n/a'),
    }),
    { maxLength: 10, size: 'max' },
  );

export const inputOf = (layer, origin, more) => ({
  features: layer.map(({ geometry, isKept, value }, id) =>
    feature(geometry && placed(geometry, origin), { id, name: `No. ${id}`, kept: +isKept, value }),
  ),
  conditions: layer.length > 0 ? [{ field: 'kept', op: '=', value: 1 }] : [],
  ...more,
});

/** The features of such a layer that take part. */
export const membersOf = (layer) =>
  layer.map((one, id) => ({ ...one, id })).filter(({ geometry, isKept }) => geometry && isKept);
