import { HALF_TURN, POLE, TURN, unwrap } from './antimeridian.ts';
import { NumberList } from './number-list.ts';

/** Exports round a pole to such values as 90.0000001. */
const MAX_LATITUDE = POLE + 1e-3;
/** A shape may run on past the antimeridian for one more turn. */
const MAX_LONGITUDE = HALF_TURN + TURN;

/** Thrown for a geometry that does not have GeoJSON's structure. */
export class MalformedGeometry extends Error {}

/** Thrown for a position that cannot be a longitude and a latitude. */
export class OutOfRange extends Error {
  constructor(
    readonly x: number,
    readonly y: number,
  ) {
    super();
  }
}

export function listOf(value: unknown): unknown[] {
  if (!Array.isArray(value)) throw new MalformedGeometry();

  return value;
}

/** Collects vertices ring by ring, in the form that `ShapeArrays` promises. */
export class Vertices {
  readonly longitudes = new NumberList();
  readonly latitudes = new NumberList();
  readonly heights = new NumberList();
  /** Set when what is stored differs from what was given. The owner clears it. */
  altered = false;
  /** Set when a coordinate was given as text. The owner clears it. */
  quoted = false;

  get length(): number {
    return this.longitudes.length;
  }

  push(longitude: number, latitude: number): void {
    this.longitudes.push(longitude);
    this.latitudes.push(latitude);
  }

  truncate(length: number): void {
    this.longitudes.length = length;
    this.latitudes.length = length;
    this.heights.length = Math.min(this.heights.length, length);
  }

  addPosition(value: unknown): void {
    const position = listOf(value);
    const x = typeof position[0] === 'number' ? position[0] : this.unquote(position[0]);
    const y = typeof position[1] === 'number' ? position[1] : this.unquote(position[1]);

    if (Math.abs(x) > MAX_LONGITUDE || Math.abs(y) > MAX_LATITUDE) throw new OutOfRange(x, y);
    if (position.length > 2) this.addHeight(position);
    this.push(x, y);
  }

  /** Adds a line, or a polygon's ring, of at least one position. */
  addPath(positions: unknown[], closed: boolean): void {
    const first = this.length;

    for (let index = 0; index < positions.length; index++) this.addPosition(positions[index]);

    const last = this.length - 1;
    const xs = this.longitudes.values;
    const ys = this.latitudes.values;
    if (first === last || (closed && (xs[first] !== xs[last] || ys[first] !== ys[last]))) {
      this.push(xs[first]!, ys[first]!);
      this.altered = true;
    }

    if (this.jumps(first)) this.carryOverSeam(first, closed);
  }

  /** Moves the vertices from `first` on by whole turns. */
  shift(first: number, degrees: number): void {
    for (let vertex = first; vertex < this.length; vertex++) {
      this.longitudes.values[vertex]! += degrees;
    }
    this.altered = true;
  }

  private unquote(value: unknown): number {
    const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : NaN;
    if (Number.isNaN(number)) throw new MalformedGeometry();

    this.quoted = true;

    return number;
  }

  private addHeight(position: unknown[]): void {
    const height = position[2];

    while (this.heights.length < this.length) this.heights.push(NaN);
    this.heights.push(typeof height === 'number' ? height : NaN);
    if (position.length > 3 || typeof height !== 'number') this.altered = true;
  }

  private jumps(first: number): boolean {
    const xs = this.longitudes.values;

    for (let vertex = first + 1; vertex < this.length; vertex++) {
      if (Math.abs(xs[vertex]! - xs[vertex - 1]!) > HALF_TURN) return true;
    }

    return false;
  }

  private carryOverSeam(first: number, closed: boolean): void {
    const xs = this.longitudes.view().subarray(first);
    const ys = this.latitudes.view().subarray(first);

    unwrap(xs, ys, closed);
    this.altered = true;
    if (!closed || Math.abs(xs.at(-1)! - xs[0]!) < HALF_TURN) return;

    // The ring ends a turn from where it began, so it goes round a pole: close it there.
    const pole = ys.reduce((sum, y) => sum + y) < 0 ? -POLE : POLE;
    this.push(xs.at(-1)!, pole);
    this.push(xs[0]!, pole);
    this.push(xs[0]!, ys[0]!);
  }
}
