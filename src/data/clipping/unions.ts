/** Unions of many rings, and of rings that cross the antimeridian. `polygonsOf` finishes them. */
import { intersection, union } from '../../clipper.ts';
import { around } from '../geometry/box.ts';
import { boxOf, meet, SEAM, TOLERANCE, TOP, type Point, type Ring } from './grid.ts';

/** Clipper's time grows with the square of how many edges lie side by side. */
const PATCHES_AT_ONCE = 8;

const WORLD: Ring = [
  { x: -SEAM, y: -TOP },
  { x: SEAM, y: -TOP },
  { x: SEAM, y: TOP },
  { x: -SEAM, y: TOP },
];

/** The union of rings that run on past the antimeridian, cut there. Undefined if none does. */
export function wrapped(rings: Ring[]): Ring[] | undefined {
  const { minX, maxX } = around(rings.map(boxOf));
  if (minX + TOLERANCE >= -SEAM && maxX - TOLERANCE <= SEAM) return undefined;

  const turn = 2 * SEAM;
  const copies: Ring[][] = [];

  for (let shift = turn * Math.ceil((-SEAM - maxX) / turn); minX + shift < SEAM; shift += turn) {
    copies.push(rings.map((ring) => ring.map(({ x, y }) => ({ x: x + shift, y }))));
  }

  return intersection(copies.flat(), [WORLD]);
}

/** Ground near a point. Its rings do not overlap, and are made only when their turn comes. */
export interface Patch extends Point {
  rings(): Ring[];
}

export const patchOf = (rings: Ring[]): Patch => {
  const { x, y } = rings[0]?.[0] ?? { x: 0, y: 0 };

  return { x, y, rings: () => rings };
};

/** Only the rings that reach into the other half's box can change. */
function joined(halves: Ring[][]): Ring[] {
  const boxes = halves.map((rings) => rings.map(boxOf));
  const bounds = boxes.map(around);
  const apart: Ring[] = [];
  const meeting: Ring[] = [];

  halves.forEach((rings, half) =>
    rings.forEach((ring, at) =>
      (meet(boxes[half]![at]!, bounds[1 - half]!) ? meeting : apart).push(ring),
    ),
  );

  return apart.concat(union(meeting));
}

/** A cascaded union: neighbours first, so that inner borders vanish early. */
export function unite(patches: Patch[]): Ring[] {
  if (patches.length === 1) return patches[0]!.rings();
  if (patches.length <= PATCHES_AT_ONCE) return union(patches.flatMap((patch) => patch.rings()));

  const { minX, minY, maxX, maxY } = boxOf(patches);
  const axis = maxX - minX > maxY - minY ? 'x' : 'y';
  const sorted = [...patches].sort((a, b) => a[axis] - b[axis]);
  const middle = sorted.length >> 1;

  return joined([unite(sorted.slice(0, middle)), unite(sorted.slice(middle))]);
}
