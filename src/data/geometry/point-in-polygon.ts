/** Where a position lies against a polygon: exactly, and in a time that hardly grows with its size. */
import { orient2d } from 'robust-predicates';
import { TURN } from './antimeridian.ts';
import { accumulate } from './point-grid.ts';
import type { ShapeArrays } from './shapes.ts';

export const OUTSIDE = 0;
export const INSIDE = 1;
export const ON_BORDER = 2;

const EDGES_PER_BAND = 2;
/** Bands are made wider where tall edges would be listed in more than this many, on average. */
const BANDS_PER_EDGE = 3;

/** `INSIDE` if a ray to the east of the position crosses the edge, so that a second undoes it. */
export function crossing(x0: number, y0: number, x1: number, y1: number, x: number, y: number) {
  if ((+(x0 < x) & +(x1 < x)) | (+(y0 < y) & +(y1 < y)) | (+(y0 > y) & +(y1 > y))) return OUTSIDE;

  const spans = +(y0 > y) ^ +(y1 > y);
  if (x0 > x && x1 > x) return spans;

  const side = orient2d(x0, y0, x1, y1, x, y);

  return side === 0 ? ON_BORDER : spans & +(side < 0 === y0 < y1);
}

/** A polygon's edges, listed by the bands of latitude that they reach. */
class Bands {
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly south: number;
  private readonly north: number;
  private readonly bandsPerDegree: number;
  private readonly starts: Uint32Array;
  /** Each by the vertex at which it ends. */
  private readonly edges: Uint32Array;

  constructor(arrays: ShapeArrays, part: number) {
    const { latitudes: ys, ringStart, vertexStart, partBoxes } = arrays;
    const rings = vertexStart.subarray(ringStart[part], ringStart[part + 1]! + 1);
    const edgeTotal = rings.at(-1)! - rings[0]!;
    let climb = 0;

    this.xs = arrays.longitudes;
    this.ys = ys;
    this.south = partBoxes[part * 4 + 1]!;
    this.north = partBoxes[part * 4 + 3]!;
    for (let to = rings[0]! + 1; to < rings.at(-1)!; to++) climb += Math.abs(ys[to]! - ys[to - 1]!);

    const height = this.north - this.south;
    const density = Math.min(1 / EDGES_PER_BAND / height, BANDS_PER_EDGE / climb) * edgeTotal;

    this.bandsPerDegree = Number.isFinite(density) ? density : 0;
    this.starts = new Uint32Array(this.bandAt(this.north) + 2);
    this.list(rings);
    accumulate(this.starts, this.starts.length);
    this.edges = new Uint32Array(this.starts.at(-1)!);
    this.list(rings, this.edges);
  }

  /** By the even-odd rule, as polygons are drawn. The position must be within the bounds. */
  locate(x: number, y: number): number {
    const { xs, ys, edges, starts } = this;
    const band = this.bandAt(y);
    let place = OUTSIDE;

    for (let at = starts[band]!, end = starts[band + 1]!; at < end; at++) {
      const to = edges[at]!;
      const found = crossing(xs[to - 1]!, ys[to - 1]!, xs[to]!, ys[to]!, x, y);
      if (found === ON_BORDER) return found;

      place ^= found;
    }

    return place;
  }

  private bandAt(y: number): number {
    return ((y - this.south) * this.bandsPerDegree) | 0;
  }

  /** Counts each band's edges. Given where to, it writes them, which turns the ends into starts. */
  private list(rings: Uint32Array, edges?: Uint32Array): void {
    const { ys, starts, south, north } = this;

    for (let ring = 1; ring < rings.length; ring++) {
      for (let to = rings[ring - 1]! + 1; to < rings[ring]!; to++) {
        const first = this.bandAt(Math.min(north, Math.max(south, Math.min(ys[to - 1]!, ys[to]!))));
        const last = this.bandAt(Math.max(south, Math.min(north, Math.max(ys[to - 1]!, ys[to]!))));

        for (let band = first; band <= last; band++) {
          if (edges) edges[--starts[band]!] = to;
          else starts[band]!++;
        }
      }
    }
  }
}

const known = new WeakMap<ShapeArrays, Map<number, Bands>>();

export function bandsOf(arrays: ShapeArrays, part: number): Bands {
  const byPart = known.get(arrays) ?? known.set(arrays, new Map()).get(arrays)!;

  return byPart.get(part) ?? byPart.set(part, new Bands(arrays, part)).get(part)!;
}

/** Whether a position is inside a polygon or on its border, in any copy of the world. */
export function polygonCovers(arrays: ShapeArrays, part: number, longitude: number, y: number) {
  const boxes = arrays.partBoxes;
  if (y < boxes[part * 4 + 1]! || y > boxes[part * 4 + 3]!) return false;

  const first = longitude + TURN * Math.ceil((boxes[part * 4]! - longitude) / TURN);
  for (let x = first; x <= boxes[part * 4 + 2]!; x += TURN) {
    if (bandsOf(arrays, part).locate(x, y) !== OUTSIDE) return true;
  }

  return false;
}
