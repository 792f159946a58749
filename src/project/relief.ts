/** Lines of sight over uneven ground. */
import type { Position } from '../data/contract.ts';
import { pointAlong, rangeToLevel, toPoint, toVector, type Point, type Ray } from '../ellipsoid.ts';

/** What is known of the ground's heights above the ellipsoid. */
export interface Relief {
  readonly isFlat: boolean;
  readonly knownHeight: (place: Position) => number;
}

export const FLAT: Relief = { isFlat: true, knownHeight: () => 0 };
/** No ground is higher, so nothing need be known about it up there. */
export const HIGHEST_GROUND = 9000;

/** The rise per metre that a ray's steps allow for. A steeper wall is found by stepping back. */
const STEEPEST_GRADE = 1.5;
/** Of the way so far: about a pixel. A ray that passes a summit this closely has met it. */
const NEAR_MISS = 0.002;
const REFINEMENTS = 12;
/** In metres. */
const TOUCHING = 0.01;

/** Narrows two ranges, one in the air and one in the ground, down to the surface. */
function crossing(gapAt: (range: number) => number, near: number, far: number): number {
  let [above, below] = [gapAt(near), gapAt(far)];
  let range = far;

  for (let step = 0, gap = below; step < REFINEMENTS && Math.abs(gap) > TOUCHING; step++) {
    range = near + ((far - near) * above) / (above - below);
    gap = gapAt(range);
    if (gap > 0) [near, above, below] = [range, gap, below / 2];
    else [far, below, above] = [range, gap, above / 2];
  }

  return range;
}

/**
 * How far a ray goes before it meets the ground. Undefined if it never does, or starts under it.
 * No step is shorter than `leastStep` of the way so far, or a grazing ray would creep.
 */
export function rangeToGround(ray: Ray, ground: Relief, leastStep = NEAR_MISS): number | undefined {
  if (ground.isFlat) return rangeToLevel(ray);

  const gapOf = (point: Point) => point.height - ground.knownHeight(point);
  const eye = pointAlong(ray, 0);
  let range = eye.height > HIGHEST_GROUND ? rangeToLevel(ray, HIGHEST_GROUND - 1) : 0;
  if (range === undefined) return undefined;

  const start = range;
  const descent = pointAlong(ray, start).height - pointAlong(ray, start + 1).height;
  const closing = Math.max(0, descent) + STEEPEST_GRADE * Math.sqrt(Math.max(0, 1 - descent ** 2));

  for (let before = range, gapBefore = Infinity; ;) {
    const point = pointAlong(ray, range);
    if (!(point.height <= HIGHEST_GROUND + 1)) return undefined;

    const gap = gapOf(point);
    if (gap <= 0) {
      return range ? crossing((at) => gapOf(pointAlong(ray, at)), before, range) : undefined;
    }

    if (gap > gapBefore && gapBefore < before * NEAR_MISS) return before;

    [before, gapBefore] = [range, gap];
    range += Math.max(Math.min(gap / closing, HIGHEST_GROUND * 2), (range - start) * leastStep, 1);
  }
}

/**
 * Whether the ground stays under the line from a place on it to an eye, by `margin` metres for each
 * metre from the place.
 */
export function isInSight(
  place: Point,
  eye: Point,
  ground: Relief,
  samples: number,
  margin = 0,
): boolean {
  const [from, to] = [toVector(place, place.height), toVector(eye, eye.height)];
  const [x, y, z] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  const length = Math.hypot(x, y, z);
  const reach = Math.min(1, (HIGHEST_GROUND - place.height) / Math.abs(eye.height - place.height));

  for (let sample = 1; sample <= samples; sample++) {
    // Closer together near the place, where the line is lowest.
    const share = reach * (sample / samples) ** 1.5;
    const point = toPoint([from[0] + share * x, from[1] + share * y, from[2] + share * z]);

    if (point.height - ground.knownHeight(point) < margin * share * length) return false;
  }

  return true;
}
