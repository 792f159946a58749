/** Where a position lies against a polygon, exactly, from the edges that are level with it. */
import { orient2d } from 'robust-predicates';
import { accumulate } from './point-grid.ts';
import type { ShapeArrays } from './shapes.ts';

export const OUTSIDE = 0;
export const INSIDE = 1;
export const ON_BORDER = 2;

const EDGES_PER_BAND = 2;
/** Bands are made wider where tall edges would be listed in more than this many, on average. */
const BANDS_PER_EDGE = 3;
const CACHE_LINE_BYTES = 64;

/** `INSIDE` if a ray to the east of the position crosses the edge, so that a second undoes it. */
export function crossing(x0: number, y0: number, x1: number, y1: number, x: number, y: number) {
  if ((+(x0 < x) & +(x1 < x)) | (+(y0 < y) & +(y1 < y)) | (+(y0 > y) & +(y1 > y))) return OUTSIDE;

  const spans = +(y0 > y) ^ +(y1 > y);
  if (x0 > x && x1 > x) return spans;

  const side = orient2d(x0, y0, x1, y1, x, y);

  return side === 0 ? ON_BORDER : spans & +(side < 0 === y0 < y1);
}

export const ringsOf = ({ ringStart, vertexStart }: ShapeArrays, part: number) =>
  vertexStart.subarray(ringStart[part], ringStart[part + 1]! + 1);

/** A polygon's edges, listed by the bands of latitude that they reach. */
export class Bands {
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly south: number;
  private readonly north: number;
  private readonly first: number;
  private readonly end: number;
  private readonly bandsPerDegree: number;
  private readonly starts: Uint32Array;
  /** Each by the vertex at which it ends. */
  private readonly edges: Uint32Array;

  constructor(arrays: ShapeArrays, part: number) {
    const { latitudes: ys, partBoxes } = arrays;
    const rings = ringsOf(arrays, part);
    const edgeTotal = rings.at(-1)! - rings[0]!;
    let climb = 0;

    this.xs = arrays.longitudes;
    this.ys = ys;
    this.first = rings[0]!;
    this.end = rings.at(-1)!;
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

  /** Draws all that `locate` reads into the processor's cache. The sum means nothing. */
  preload(): number {
    const { xs, ys, edges, starts, first, end } = this;
    let sum = 0;

    for (let at = first; at < end; at += CACHE_LINE_BYTES / xs.BYTES_PER_ELEMENT)
      sum += xs[at]! + ys[at]!;
    for (let at = 0; at < edges.length; at += CACHE_LINE_BYTES / edges.BYTES_PER_ELEMENT) {
      sum += edges[at]! + starts[Math.min(at, starts.length - 1)]!;
    }

    return sum;
  }

  get count(): number {
    return this.starts.length - 1;
  }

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
