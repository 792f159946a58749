import Flatbush from 'flatbush';
import { around, type Box } from '../geometry/box.ts';
import { boxOf, edgeMeets, meet, side, touchAt, type Point, type Ring } from './grid.ts';

const EDGES_PER_STRETCH = 16;
/** So few boxes are quicker to look through than to index. */
const FEW_BOXES = 24;

/** Gives the places in `boxes` of those that meet a box. */
export function indexOf(boxes: Box[]): (box: Box) => number[] {
  if (boxes.length <= FEW_BOXES) {
    const places = [...boxes.keys()];

    return (box) => places.filter((at) => meet(box, boxes[at]!));
  }

  const index = new Flatbush(boxes.length);

  for (const { minX, minY, maxX, maxY } of boxes) index.add(minX, minY, maxX, maxY);
  index.finish();

  return ({ minX, minY, maxX, maxY }) => index.search(minX, minY, maxX, maxY);
}

/** The edges of a ring that start at the vertices from `first` up to `end`. */
interface Stretch {
  first: number;
  end: number;
  box: Box;
  halves?: Stretch[];
}

function stretchOf(ring: Ring, first: number, end: number): Stretch {
  if (end - first <= EDGES_PER_STRETCH) {
    return { first, end, box: boxOf([...ring.slice(first, end), ring[end % ring.length]!]) };
  }

  const middle = (first + end) >> 1;
  const halves = [stretchOf(ring, first, middle), stretchOf(ring, middle, end)];

  return { first, end, box: around(halves.map(({ box }) => box)), halves };
}

/** A stretch that misses the box becomes one edge, which lies in its bounds and so misses it too. */
function crop(ring: Ring, stretch: Stretch, box: Box, cropped: Ring): Ring {
  if (!meet(stretch.box, box)) cropped.push(ring[stretch.first]!);
  else if (stretch.halves) for (const half of stretch.halves) crop(ring, half, box, cropped);
  else for (let at = stretch.first; at < stretch.end; at++) cropped.push(ring[at]!);

  return cropped;
}

export const someEdge = (rings: Ring[], test: (from: Point, to: Point) => boolean) =>
  rings.some((ring) => ring.some((to, at) => test(ring.at(at - 1)!, to)));

/** For a point on an edge, either answer may come. */
export function surround(rings: Ring[], point: Point): boolean {
  let winding = 0;

  for (const ring of rings) {
    let from = ring.at(-1)!;

    for (const to of ring) {
      const rise = Number(to.y > point.y) - Number(from.y > point.y);

      if (rise !== 0 && rise * side(from, to, point) > 0) winding += rise;
      from = to;
    }
  }

  return winding > 0;
}

/** Whether the rings' ground holds all of a box or none of it. Undefined if an edge comes near. */
export function holdsBox(rings: Ring[], box: Box): boolean | undefined {
  if (someEdge(rings, (from, to) => edgeMeets(from, to, box))) return undefined;

  return surround(rings, { x: box.minX, y: box.minY });
}

/** Ground, indexed so that work in a small box costs little however many vertices it has. */
export class Region {
  readonly box: Box;
  private readonly ringsIn: (box: Box) => number[];
  private readonly stretches: Stretch[] = [];

  constructor(private readonly rings: Ring[]) {
    const boxes = rings.map(boxOf);

    this.box = around(boxes);
    this.ringsIn = indexOf(boxes);
  }

  /** Fewer and shorter rings, which enclose the same ground within the box, and any outside it. */
  near(box: Box): Ring[] {
    return this.ringsIn(box).map((at) => {
      const ring = this.rings[at]!;
      if (ring.length <= EDGES_PER_STRETCH) return ring;

      return crop(ring, (this.stretches[at] ??= stretchOf(ring, 0, ring.length)), box, []);
    });
  }

  /** The border counts as inside. */
  covers(point: Point): boolean {
    const rings = this.near(boxOf([point]));

    return (
      surround(rings, point) ||
      someEdge(rings, (from, to) => touchAt(from, to, point) !== undefined)
    );
  }
}
