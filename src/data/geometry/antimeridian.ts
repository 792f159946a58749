import { wrapLongitude } from '../../ellipsoid.ts';
import type { Bbox } from '../contract.ts';
import type { Box } from './box.ts';

export const TURN = 360;
export const HALF_TURN = 180;
export const POLE = 90;

/** A step onto ±180 from farther away than this is the side of a wide box, not a crossing. */
const LONGEST_STEP_ONTO_SEAM = 45;
/** Masks are often drawn just inside the map's edge, such as from -179.99 to 179.99. */
const MASK_LONGITUDE = 179;

const fromSeam = (longitude: number) => HALF_TURN - Math.abs(longitude);

/** Whether the step that ends at `index` goes the short way, over the antimeridian. */
function crosses(longitudes: Float64Array, index: number, closed: boolean): boolean {
  const from = longitudes[index - 1]!;
  const to = longitudes[index]!;
  const gaps = [fromSeam(from), fromSeam(to)];

  if (Math.abs(to - from) <= HALF_TURN || Math.min(...gaps) < 0) return false;
  if (Math.min(...gaps) > 0) return true;
  if (Math.max(...gaps) > 0) return Math.max(...gaps) <= LONGEST_STEP_ONTO_SEAM;

  // From 180 to -180 is either no distance or the whole world. A path that only passes through
  // the seam arrives and leaves beside it; a world-wide box or Antarctica runs along it.
  const before = longitudes[index - 2] ?? (closed ? longitudes.at(-2) : undefined);
  const after = longitudes[index + 1] ?? (closed ? longitudes[1] : undefined);
  const gapsBeside = [before, after].filter((value) => value !== undefined).map(fromSeam);

  return gapsBeside.length > 0 && gapsBeside.every((gap) => gap > 0 && gap <= POLE);
}

function isMask(longitudes: Float64Array, latitudes: Float64Array): boolean {
  const south = latitudes.reduce((a, b) => Math.min(a, b));

  return (
    longitudes.every((longitude) => Math.abs(longitude) >= MASK_LONGITUDE) &&
    latitudes.some((latitude) => latitude - south > POLE)
  );
}

/** Rewrites a path that jumps at the antimeridian so that its longitudes run on past it. */
export function unwrap(longitudes: Float64Array, latitudes: Float64Array, closed: boolean): void {
  if (closed && isMask(longitudes, latitudes)) return;

  const written = longitudes.slice();
  let shift = 0;

  for (let index = 1; index < written.length; index++) {
    if (crosses(written, index, closed)) {
      shift -= TURN * Math.sign(written[index]! - written[index - 1]!);
    }
    longitudes[index]! += shift;
  }
}

export function boxOf([west, south, east, north]: Bbox): Box {
  return { minX: west, minY: south, maxX: east < west ? east + TURN : east, maxY: north };
}

export function bboxOf({ minX, minY, maxX, maxY }: Box): Bbox {
  return maxX - minX >= TURN
    ? [-HALF_TURN, minY, HALF_TURN, maxY]
    : [wrapLongitude(minX), minY, wrapLongitude(maxX), maxY];
}
