import { HALF_TURN, POLE, TURN, unwrap } from './antimeridian.ts';
import { NumberList } from './number-list.ts';

/** Exports round a pole to such values as 90.0000001. */
const MAX_LATITUDE = POLE + 1e-3;
/** A shape may run on past the antimeridian for one more turn. */
const MAX_LONGITUDE = HALF_TURN + TURN;

/** Converts a position from the coordinate system of a file to WGS 84. */
export type ToLonLat = (x: number, y: number) => [longitude: number, latitude: number];

/** In degrees, two positions this far apart in x stay so. In metres they nearly coincide. */
const PROBE_SPAN = 100;

/** Whether a conversion takes degrees, as that from the Tokyo Datum does, and not metres. */
export function takesDegrees(toLonLat?: ToLonLat): boolean {
  if (!toLonLat) return true;

  return Math.abs(toLonLat(PROBE_SPAN, 0)[0] - toLonLat(0, 0)[0] - PROBE_SPAN) < 1;
}

/** Thrown for a geometry that does not have the structure of its format. */
export class MalformedGeometry extends Error {}

/** Thrown for a position that cannot be or become a longitude and a latitude, as it was given. */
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

  constructor(private readonly toLonLat?: ToLonLat) {}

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
    const z = position.length > 2 && typeof position[2] === 'number' ? position[2] : NaN;

    if (position.length > (Number.isNaN(z) ? 2 : 3)) this.altered = true;
    this.add(x, y, z);
  }

  /** `z` is NaN where there is no height. */
  add(x: number, y: number, z: number): void {
    let longitude = x;
    let latitude = y;

    if (this.toLonLat && Number.isFinite(x + y)) [longitude, latitude] = this.toLonLat(x, y);
    if (!(Math.abs(longitude) <= MAX_LONGITUDE && Math.abs(latitude) <= MAX_LATITUDE)) {
      throw Number.isNaN(x) || Number.isNaN(y) ? new MalformedGeometry() : new OutOfRange(x, y);
    }

    if (Number.isFinite(z)) this.addHeight(z);
    this.push(longitude, latitude);
  }

  /** Completes the line, or the polygon's ring, that begins at the vertex `first`. */
  endPath(first: number, closed: boolean): void {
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

  private addHeight(height: number): void {
    while (this.heights.length < this.length) this.heights.push(NaN);
    this.heights.push(height);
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
