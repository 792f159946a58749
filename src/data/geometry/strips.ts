/**
 * A tree over the edges and points of shapes, in earth-centred metres, where neither a pole nor the
 * antimeridian is special. Each node splits when it is first looked into.
 */
import { radians, toVector, type Vector } from '../../ellipsoid.ts';
import type { Position } from '../contract.ts';
import { POLE } from './antimeridian.ts';
import { clamp } from './box.ts';
import type { ShapeArrays } from './shapes.ts';

/** Above every radius of curvature of the ellipsoid, with room for its change along a meridian. */
const BENDING_RADIUS = 6_500_000;

/** All that it holds lies within `width` of the straight line from (x, y, z) by (dx, dy, dz). */
export abstract class Strip {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly dx: number;
  readonly dy: number;
  readonly dz: number;
  width = 0;

  constructor(start: Vector, end: Vector) {
    this.x = start[0];
    this.y = start[1];
    this.z = start[2];
    this.dx = end[0] - start[0];
    this.dy = end[1] - start[1];
    this.dz = end[2] - start[2];
  }

  abstract halves(): [Strip, Strip];

  /** How far along the line, from 0 to 1, it comes closest to a point. */
  shareAt(x: number, y: number, z: number): number {
    const { dx, dy, dz } = this;
    const along = (x - this.x) * dx + (y - this.y) * dy + (z - this.z) * dz;

    return along > 0 ? Math.min(along / (dx * dx + dy * dy + dz * dz), 1) : 0;
  }

  /** From a point to the place that far along the line. */
  gapAt(share: number, x: number, y: number, z: number): number {
    const gapX = this.x + share * this.dx - x;
    const gapY = this.y + share * this.dy - y;
    const gapZ = this.z + share * this.dz - z;

    return Math.sqrt(gapX * gapX + gapY * gapY + gapZ * gapZ);
  }
}

/** A fraction stands for a place between two vertices. Edges are straight in degrees. */
function positionAt({ longitudes: xs, latitudes: ys }: ShapeArrays, at: number): Position {
  const vertex = Math.floor(at);
  const share = at - vertex;
  const next = share > 0 ? vertex + 1 : vertex;

  return {
    longitude: xs[vertex]! + share * (xs[next]! - xs[vertex]!),
    latitude: clamp(ys[vertex]! + share * (ys[next]! - ys[vertex]!), -POLE, POLE),
  };
}

/** How far an edge can bow from the straight line between its ends. */
function bowOf(x0: number, y0: number, x1: number, y1: number): number {
  const across = radians(Math.abs(x1 - x0));
  const along = radians(Math.abs(y1 - y0));

  return (BENDING_RADIUS * (across + along) ** 2) / 8;
}

/** A point, an edge, or a stretch of an edge. */
export class Piece extends Strip {
  constructor(
    readonly arrays: ShapeArrays,
    readonly part: number,
    readonly from: number,
    readonly to: number,
  ) {
    const start = positionAt(arrays, from);
    const end = positionAt(arrays, to);
    const vector = toVector(start);

    super(vector, from === to ? vector : toVector(end));
    this.width = bowOf(start.longitude, start.latitude, end.longitude, end.latitude);
  }

  /** They are not kept, since a long edge has no end of them. */
  halves(): [Strip, Strip] {
    const { arrays, part, from, to } = this;
    const middle = (from + to) / 2;

    return [new Piece(arrays, part, from, middle), new Piece(arrays, part, middle, to)];
  }

  position(share: number): Position {
    return positionAt(this.arrays, this.from + share * (this.to - this.from));
  }
}

interface Ring {
  arrays: ShapeArrays;
  part: number;
  first: number;
  /** x, y and z of each vertex from `first` on. */
  vectors: Float64Array;
}

/** Several edges that follow each other. */
class Run extends Strip {
  private split?: [Strip, Strip];

  constructor(
    private readonly ring: Ring,
    private readonly from: number,
    private readonly to: number,
  ) {
    const { vectors, first, arrays } = ring;
    const { longitudes: xs, latitudes: ys } = arrays;
    const vectorAt = (at: number): Vector => [vectors[at]!, vectors[at + 1]!, vectors[at + 2]!];
    let before = 0;

    super(vectorAt((from - first) * 3), vectorAt((to - first) * 3));
    for (let vertex = from + 1; vertex <= to; vertex++) {
      const at = (vertex - first) * 3;
      const x = vectors[at]!;
      const y = vectors[at + 1]!;
      const z = vectors[at + 2]!;
      const gap = this.gapAt(this.shareAt(x, y, z), x, y, z);
      const bow = bowOf(xs[vertex - 1]!, ys[vertex - 1]!, xs[vertex]!, ys[vertex]!);

      this.width = Math.max(this.width, Math.max(before, gap) + bow);
      before = gap;
    }
  }

  halves(): [Strip, Strip] {
    const { ring, from, to } = this;
    const middle = (from + to) >>> 1;
    const half = (start: number, end: number) =>
      end - start > 1 ? new Run(ring, start, end) : new Piece(ring.arrays, ring.part, start, end);

    return (this.split ??= [half(from, middle), half(middle, to)]);
  }
}

/** Several rings or points that lie near each other. Its line is a point, so it is a ball. */
class Cluster extends Strip {
  private split?: [Strip, Strip];
  private readonly widest: 'x' | 'y' | 'z';

  constructor(private readonly members: Strip[]) {
    const [xs, ys, zs] = (['x', 'y', 'z'] as const).map((axis) => rangeOf(members, axis));
    const [x, y, z] = [xs!.middle, ys!.middle, zs!.middle];

    super([x, y, z], [x, y, z]);
    this.widest = xs!.size > Math.max(ys!.size, zs!.size) ? 'x' : ys!.size > zs!.size ? 'y' : 'z';
    for (const member of members) {
      const reach = Math.max(member.gapAt(0, x, y, z), member.gapAt(1, x, y, z)) + member.width;

      this.width = Math.max(this.width, reach);
    }
  }

  halves(): [Strip, Strip] {
    if (this.split) return this.split;

    const { members, widest } = this;
    const low = members.filter((member) => member[widest] < this[widest]);
    const high = members.filter((member) => member[widest] >= this[widest]);

    // Members that begin at one place can only be parted by their number.
    if (low.length === 0) high.splice(high.length >>> 1).forEach((member) => low.push(member));
    members.length = 0;

    return (this.split = [together(low), together(high)]);
  }
}

function rangeOf(members: Strip[], axis: 'x' | 'y' | 'z') {
  let least = Infinity;
  let most = -Infinity;

  for (const member of members) {
    least = Math.min(least, member[axis]);
    most = Math.max(most, member[axis]);
  }

  return { middle: (least + most) / 2, size: most - least };
}

const together = (strips: Strip[]) => (strips.length > 1 ? new Cluster(strips) : strips[0]!);

function stripOfRing(arrays: ShapeArrays, part: number, ring: number): Strip {
  const first = arrays.vertexStart[ring]!;
  const last = arrays.vertexStart[ring + 1]! - 1;
  if (last - first <= 1) return new Piece(arrays, part, first, last);

  const vectors = new Float64Array((last - first + 1) * 3);
  for (let vertex = first; vertex <= last; vertex++) {
    vectors.set(toVector(positionAt(arrays, vertex)), (vertex - first) * 3);
  }

  return new Run({ arrays, part, first, vectors }, first, last);
}

/** The root of a tree over one part or more. */
export function stripOf(arrays: ShapeArrays, parts: Iterable<number>): Strip {
  const strips: Strip[] = [];

  for (const part of parts) {
    for (let ring = arrays.ringStart[part]!; ring < arrays.ringStart[part + 1]!; ring++) {
      strips.push(stripOfRing(arrays, part, ring));
    }
  }

  return together(strips);
}
