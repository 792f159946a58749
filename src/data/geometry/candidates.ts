import { accumulate, type PointGrid } from './point-grid.ts';
import { crossing, INSIDE, ON_BORDER } from './point-in-polygon.ts';
import type { ShapeArrays, Shapes } from './shapes.ts';

const BANDS_PER_POINT = 2;
const EDGES_PER_REPORT = 1024;

/** The points within one polygon's bounds, by band of latitude, and where each lies against it. */
export class Candidates {
  count = 0;
  readonly ids: Uint32Array;
  readonly places: Uint8Array;
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly starts: Uint32Array;
  private south = NaN;
  private bandsPerDegree = NaN;

  constructor(
    private readonly grid: PointGrid,
    private readonly report: () => void,
  ) {
    const { length } = grid.ids;

    this.ids = new Uint32Array(length);
    this.places = new Uint8Array(length);
    this.xs = new Float64Array(length);
    this.ys = new Float64Array(length);
    this.starts = new Uint32Array(length * BANDS_PER_POINT + 2);
  }

  /** `shift` is added to the polygon's longitudes. */
  locate(shapes: Shapes, part: number, shift: number): void {
    const { minX, minY, maxX, maxY } = shapes.partBox(part);

    this.count = this.grid.search({ minX: minX + shift, minY, maxX: maxX + shift, maxY });
    if (this.count === 0) return;

    this.south = minY;
    this.bandsPerDegree = maxY > minY ? (this.count * BANDS_PER_POINT) / (maxY - minY) : 0;
    this.sort(shift);

    const { ringStart, vertexStart } = shapes.arrays;
    for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
      this.cross(shapes.arrays, vertexStart[ring]!, vertexStart[ring + 1]!);
    }
  }

  /** A hole may stray from the bounds of its outline. */
  private bandAt(y: number): number {
    const band = ((y - this.south) * this.bandsPerDegree) | 0;

    return Math.max(0, Math.min(band, this.count * BANDS_PER_POINT));
  }

  private sort(shift: number): void {
    const { starts, count } = this;
    const { xs, ys, ids, found } = this.grid;
    const length = count * BANDS_PER_POINT + 2;

    starts.fill(0, 0, length);
    this.places.fill(0, 0, count);
    for (let at = 0; at < count; at++) starts[this.bandAt(ys[found[at]!]!)]!++;
    accumulate(starts, length);

    for (let at = 0; at < count; at++) {
      const point = found[at]!;
      const to = --starts[this.bandAt(ys[point]!)]!;

      this.xs[to] = xs[point]! - shift;
      this.ys[to] = ys[point]!;
      this.ids[to] = ids[point]!;
    }
  }

  private cross({ longitudes, latitudes }: ShapeArrays, first: number, end: number): void {
    const { xs, ys, starts, places } = this;
    let x0 = longitudes[first]!;
    let y0 = latitudes[first]!;
    let band0 = this.bandAt(y0);

    for (let to = first + 1; to < end; to++) {
      const x1 = longitudes[to]!;
      const y1 = latitudes[to]!;
      const band1 = this.bandAt(y1);
      const last = starts[Math.max(band0, band1) + 1]!;

      for (let at = starts[Math.min(band0, band1)]!; at < last; at++) {
        const x = xs[at]!;
        const y = ys[at]!;

        // Nearly every point is to one side of the edge, and takes no branch that is hard to guess.
        if ((x0 - x) * (x1 - x) > 0) {
          places[at]! ^= +(x0 > x) & (+(y0 > y) ^ +(y1 > y));
        } else {
          const found = crossing(x0, y0, x1, y1, x, y);

          places[at] = (places[at]! ^ (found & INSIDE)) | (found & ON_BORDER);
        }
      }
      x0 = x1;
      y0 = y1;
      band0 = band1;
      if (to % EDGES_PER_REPORT === 0) this.report();
    }
  }
}
