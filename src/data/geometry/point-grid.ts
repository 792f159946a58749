import type { Box } from './box.ts';

const POINTS_PER_CELL = 12;
const SAMPLES_PER_STEP = 8;

/** Values that part the others into about equal steps. Their number is one less than a power of two. */
function quantiles(values: Float64Array, steps: number): Float64Array {
  const size = steps * SAMPLES_PER_STEP;
  const sample = new Float64Array(size).map(
    (_, at) => values[Math.floor((at * values.length) / size)] ?? 0,
  );

  sample.sort();

  return new Float64Array(steps - 1).map((_, at) => sample[(at + 1) * SAMPLES_PER_STEP]!);
}

/** How many of the bounds are not above the value. It has no branch for a processor to guess wrong. */
function stepOf(bounds: Float64Array, value: number): number {
  let step = 0;

  for (let half = (bounds.length + 1) >> 1; half > 0; half >>= 1) {
    step += half & -+(bounds[step + half - 1]! <= value);
  }

  return step;
}

/** Turns the size of each bucket into where it ends. Filling each from its end then leaves its start. */
export function accumulate(sizes: Uint32Array, length: number): void {
  for (let at = 1; at < length; at++) sizes[at]! += sizes[at - 1]!;
}

/**
 * Points sorted into cells, whose rows and columns are narrow where the points are dense. It is built
 * in a fifth of the time of a k-d tree, which matters since it is asked only once for each polygon.
 */
export class PointGrid {
  /** By cell. `ids` are the places that the points were given in. */
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  readonly ids: Uint32Array;
  /** What `search` has found, as places in the arrays above. */
  readonly found: Uint32Array;
  private readonly side: number;
  private readonly columns: Float64Array;
  private readonly rows: Float64Array;
  private readonly starts: Uint32Array;

  constructor(xs: Float64Array, ys: Float64Array) {
    const { length } = xs;
    const side = 2 ** Math.round(Math.log2(length / POINTS_PER_CELL + 1) / 2);

    this.side = side;
    this.columns = quantiles(xs, side);
    this.rows = quantiles(ys, side);
    this.starts = new Uint32Array(side * side + 1);
    this.xs = new Float64Array(length);
    this.ys = new Float64Array(length);
    this.ids = new Uint32Array(length);
    this.found = new Uint32Array(length + 1);

    const cells = this.found;

    this.measure(xs, ys, cells);
    accumulate(this.starts, this.starts.length);
    this.fill(xs, ys, cells);
  }

  /** Puts in `found` the points that a box holds, and tells how many they are. */
  search({ minX, minY, maxX, maxY }: Box): number {
    const { xs, ys, found, starts, side, columns, rows } = this;
    const [west, east, north] = [stepOf(columns, minX), stepOf(columns, maxX), stepOf(rows, maxY)];
    let count = 0;

    for (let row = stepOf(rows, minY); row <= north; row++) {
      const end = starts[row * side + east + 1]!;

      for (let at = starts[row * side + west]!; at < end; at++) {
        found[count] = at;
        count += +(xs[at]! >= minX) & +(xs[at]! <= maxX) & +(ys[at]! >= minY) & +(ys[at]! <= maxY);
      }
    }

    return count;
  }

  private measure(xs: Float64Array, ys: Float64Array, cells: Uint32Array): void {
    const { starts, side, columns, rows } = this;

    for (let id = 0; id < xs.length; id++) {
      starts[(cells[id] = stepOf(rows, ys[id]!) * side + stepOf(columns, xs[id]!))]!++;
    }
  }

  private fill(xs: Float64Array, ys: Float64Array, cells: Uint32Array): void {
    for (let id = 0; id < xs.length; id++) {
      const at = --this.starts[cells[id]!]!;

      this.xs[at] = xs[id]!;
      this.ys[at] = ys[id]!;
      this.ids[at] = id;
    }
  }
}
