import geographiclib from 'geographiclib-geodesic';
import { wrapLongitude } from '../../ellipsoid.ts';
import { chord } from '../../ellipsoid.ts';
import type { Position } from '../contract.ts';
import { HALF_TURN, POLE, TURN } from './antimeridian.ts';
import { boxAround, clamp, type Box } from './box.ts';
import { isInside } from './interior.ts';
import { RADIANS_PER_DEGREE } from './mercator.ts';
import { POLYGON, type Shapes } from './shapes.ts';

const { WGS84, DISTANCE } = geographiclib.Geodesic;
const SQUARED_ECCENTRICITY = WGS84.f * (2 - WGS84.f);
/** The ellipsoid's least radius of curvature: no geodesic is shorter than on a sphere of this. */
const LEAST_RADIUS = WGS84.a * (1 - SQUARED_ECCENTRICITY);
const GREATEST_RADIUS = WGS84.a / (1 - WGS84.f);
/** Keeps rounding from ruling out a tie. */
const SLACK_METERS = 1e-6;
/** Along an edge of at most this many degrees, the distance from a point has a single minimum. */
const SHORT_EDGE = 1;
const MAX_REFINEMENTS = 20;
const SHARE_PRECISION = 1e-9;

/** A position as it is reached from an origin. */
export interface Reach extends Position {
  meters: number;
  /** Of the geodesic where it starts and where it ends, in degrees clockwise from north. */
  departure: number;
  arrival: number;
}

/** Also stands for the box that has it as a diagonal. */
export type Edge = [fromX: number, fromY: number, toX: number, toY: number];

/** A part's bounds. */
export const cornersOf = ({ arrays: { partBoxes: boxes } }: Shapes, part: number): Edge => [
  boxes[part * 4]!,
  boxes[part * 4 + 1]!,
  boxes[part * 4 + 2]!,
  boxes[part * 4 + 3]!,
];

function reach(origin: Position, longitude: number, latitude: number): Reach {
  const onEarth = clamp(latitude, -POLE, POLE);
  const { s12, azi1, azi2 } = WGS84.Inverse(origin.latitude, origin.longitude, onEarth, longitude);

  return { latitude: onEarth, longitude, meters: s12!, departure: azi1!, arrival: azi2! };
}

export function metersApart(a: Position, b: Position): number {
  return WGS84.Inverse(a.latitude, a.longitude, b.latitude, b.longitude, DISTANCE).s12!;
}

/** Two positions whose chord is no longer than this are within `meters` of each other. */
export function chordWithin(meters: number): number {
  return 2 * LEAST_RADIUS * Math.sin(Math.min(meters / LEAST_RADIUS, Math.PI) / 2);
}

/** A box that holds every position within `meters` of the origin. */
export function boxWithin({ longitude, latitude }: Position, meters: number): Box {
  const angle = meters / LEAST_RADIUS;
  const degrees = angle / RADIANS_PER_DEGREE;
  if (Math.abs(latitude) + degrees >= POLE) {
    return boxAround(longitude, latitude, HALF_TURN, degrees);
  }

  const across = Math.asin(Math.sin(angle) / Math.cos(latitude * RADIANS_PER_DEGREE));

  return boxAround(longitude, latitude, across / RADIANS_PER_DEGREE, degrees);
}

const haversine = (degrees: number) => Math.sin((degrees * RADIANS_PER_DEGREE) / 2) ** 2;
const cosine = (degrees: number) => Math.cos(degrees * RADIANS_PER_DEGREE);

/** A distance that nothing is nearer than, in the box with these opposite corners. */
export function leastMeters(origin: Position, x0: number, y0: number, x1: number, y1: number) {
  const offCenter = Math.abs(wrapLongitude(origin.longitude - (x0 + x1) / 2));
  const across = Math.max(offCenter - Math.abs(x1 - x0) / 2, 0);
  const along = Math.max(Math.min(y0, y1) - origin.latitude, origin.latitude - Math.max(y0, y1), 0);
  const narrowing = cosine(origin.latitude) * cosine(Math.max(Math.abs(y0), Math.abs(y1)));
  const sum = haversine(along) + narrowing * haversine(across);

  return 2 * LEAST_RADIUS * Math.asin(Math.sqrt(clamp(sum, 0, 1)));
}

/**
 * True only if all of a box is farther than `meters`. `leastMeters` can be 1% short, which from afar
 * is kilometres, so a bound from the chord to the box's middle gets the last word.
 */
export function isFarther(origin: Position, box: Edge, meters: number): boolean {
  const [x0, y0, x1, y1] = box;
  if (leastMeters(origin, x0, y0, x1, y1) > meters + SLACK_METERS) return true;

  const straight = chord(origin, { longitude: (x0 + x1) / 2, latitude: (y0 + y1) / 2 });
  const toMiddle = 2 * GREATEST_RADIUS * Math.asin(straight / (2 * GREATEST_RADIUS));
  const toCorner = (GREATEST_RADIUS * RADIANS_PER_DEGREE * Math.hypot(x1 - x0, y1 - y0)) / 2;

  return toMiddle - toCorner > meters + SLACK_METERS;
}

/** Has the sign of the distance's change along an edge, and is close to linear along it. */
function slope({ latitude, meters, arrival }: Reach, [x0, y0, x1, y1]: Edge): number {
  const sine = Math.sin(latitude * RADIANS_PER_DEGREE);
  const meridianToNormal = (1 - SQUARED_ECCENTRICITY) / (1 - SQUARED_ECCENTRICITY * sine * sine);
  const east = (x1 - x0) * cosine(latitude);
  const north = (y1 - y0) * meridianToNormal;

  return meters * (east * Math.sin(arrival * RADIANS_PER_DEGREE) + north * cosine(arrival));
}

function closestOnShortEdge(origin: Position, edge: Edge): Reach {
  const [x0, y0, x1, y1] = edge;
  const start = reach(origin, x0, y0);
  const end = reach(origin, x1, y1);
  let low = { share: 0, slope: slope(start, edge) };
  let high = { share: 1, slope: slope(end, edge) };
  let closest = start.meters <= end.meters ? start : end;
  let previous = NaN;

  // False position, on the slope's change of sign.
  for (let step = 0; step < MAX_REFINEMENTS && low.slope < 0 && high.slope > 0; step++) {
    const share = low.share + ((high.share - low.share) * low.slope) / (low.slope - high.slope);
    if (Math.abs(share - previous) < SHARE_PRECISION) break;

    closest = reach(origin, x0 + share * (x1 - x0), y0 + share * (y1 - y0));
    previous = share;

    const found = { share, slope: slope(closest, edge) };
    if (found.slope < 0) low = found;
    else high = found;
  }

  return closest;
}

/** The closer of `best` and the closest point of an edge. */
function improve(origin: Position, edge: Edge, best: Reach): Reach {
  const [x0, y0, x1, y1] = edge;
  if (isFarther(origin, edge, best.meters)) return best;

  if (Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0)) <= SHORT_EDGE) {
    const closest = closestOnShortEdge(origin, edge);

    return closest.meters < best.meters ? closest : best;
  }

  const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];

  return improve(origin, [x, y, x1, y1], improve(origin, [x0, y0, x, y], best));
}

function covers(shapes: Shapes, part: number, { longitude, latitude }: Position): boolean {
  const { minX, maxX } = shapes.partBox(part);

  for (let x = longitude + TURN * Math.ceil((minX - longitude) / TURN); x <= maxX; x += TURN) {
    if (isInside(shapes, part, shapes.arrays.latitudes, x, latitude)) return true;
  }

  return false;
}

/** The point of a part that is closest to the origin. Edges are straight in degrees, as in GeoJSON. */
export function closestOnPart(origin: Position, shapes: Shapes, part: number): Reach {
  const { longitudes: xs, latitudes: ys, partKinds, ringStart, vertexStart } = shapes.arrays;
  if (partKinds[part] === POLYGON && covers(shapes, part, origin)) {
    return { ...origin, meters: 0, departure: 0, arrival: 0 };
  }

  // Starting from a near vertex lets the bound rule out almost every edge.
  const first = vertexStart[ringStart[part]!]!;
  const bounds = xs.subarray(first, vertexStart[ringStart[part + 1]!]).map((x, offset) => {
    const y = ys[first + offset]!;

    return leastMeters(origin, x, y, x, y);
  });
  const near = first + bounds.indexOf(bounds.reduce((a, b) => Math.min(a, b)));
  let best = reach(origin, xs[near]!, ys[near]!);

  for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
    for (let to = vertexStart[ring]! + 1; to < vertexStart[ring + 1]!; to++) {
      best = improve(origin, [xs[to - 1]!, ys[to - 1]!, xs[to]!, ys[to]!], best);
    }
  }

  return best;
}
