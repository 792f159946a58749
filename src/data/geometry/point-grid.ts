import { clamp, type Box } from './box.ts';

const POINTS_PER_CELL = 5;
const SAMPLES_PER_STEP = 8;
const SLOTS_PER_STEP = 128;

/** Parts a range into steps that each hold about as many of the values. */
class Steps {
  private readonly least: number;
  private readonly slotsPerUnit: number;
  /** The step of each of many equal slots, which spares a search. */
  private readonly slots: Uint16Array;

  constructor(values: Float64Array, count: number) {
    const size = count * SAMPLES_PER_STEP;
    const sample = new Float64Array(size)
      .map((_, at) => values[Math.floor((at * values.length) / size)] ?? 0)
      .sort();
    const span = sample[size - SAMPLES_PER_STEP]! - sample[SAMPLES_PER_STEP - 1]!;

    this.least = sample[SAMPLES_PER_STEP - 1]!;
    this.slots = new Uint16Array(count * SLOTS_PER_STEP);
    this.slotsPerUnit = span > 0 ? this.slots.length / span : 0;
    for (let step = 1; step < count; step++) {
      const [from, to] = [step, step + 1].map(
        (at) => sample[at * SAMPLES_PER_STEP] ?? Number.MAX_VALUE,
      );

      this.slots.fill(step, this.slotOf(from!), this.slotOf(to!) + 1);
    }
  }

  /** It never falls as the value rises. */
  of(value: number): number {
    return this.slots[this.slotOf(value)]!;
  }

  private slotOf(value: number): number {
    return clamp((value - this.least) * this.slotsPerUnit, 0, this.slots.length - 1) | 0;
  }
}

/** Turns the size of each bucket into where it ends. Filling each from its end then leaves its start. */
export function accumulate(sizes: Uint32Array, length: number): void {
  for (let at = 1; at < length; at++) sizes[at]! += sizes[at - 1]!;
}

/**
 * Points sorted into cells, whose rows and columns are narrow where the points are dense. It is built
 * in two passes and with no comparisons, several times faster than an R-tree.
 */
export class PointGrid {
  /** By cell. `ids` are the places that the points were given in. */
  readonly xs: Float64Array;
  readonly ys: Float64Array;
  readonly ids: Uint32Array;
  /** What `search` has found, as places in the arrays above. */
  readonly found: Uint32Array;
  private readonly side: number;
  private readonly columns: Steps;
  private readonly rows: Steps;
  private readonly starts: Uint32Array;

  constructor(xs: Float64Array, ys: Float64Array) {
    const { length } = xs;
    const side = Math.ceil(Math.sqrt(length / POINTS_PER_CELL + 1));

    this.side = side;
    this.columns = new Steps(xs, side);
    this.rows = new Steps(ys, side);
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
    const [west, east, north] = [columns.of(minX), columns.of(maxX), rows.of(maxY)];
    let count = 0;

    for (let row = rows.of(minY); row <= north; row++) {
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
      starts[(cells[id] = rows.of(ys[id]!) * side + columns.of(xs[id]!))]!++;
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
