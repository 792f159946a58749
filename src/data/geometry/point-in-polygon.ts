/** Where a position lies against a polygon: exactly, and in a time that hardly grows with its size. */
import { TURN } from './antimeridian.ts';
import { clamp } from './box.ts';
import { Bands, crossing, ON_BORDER, OUTSIDE, ringsOf } from './edge-bands.ts';
import type { ShapeArrays } from './shapes.ts';

/** A polygon of no more edges than this is not worth an index. */
const FEW_EDGES = 24;
const CELLS_PER_EDGE = 10;
const BANDS_PER_POSITION = 8;
/** What a cell holds, if not `OUTSIDE` or `INSIDE`. */
const HAS_EDGE = 2;
const UNASKED = 3;

/** Some of many positions, within a polygon's bounds once `shift` is taken from their longitudes. */
export interface Found {
  xs: Float64Array;
  ys: Float64Array;
  found: Uint32Array;
  count: number;
  shift: number;
}

interface Locator {
  /** By the even-odd rule, as polygons are drawn. The position must be within the bounds. */
  locate(x: number, y: number): number;
  /** Writes the places of those that it knows without reading an edge, and over `INSIDE` for the rest. */
  recall(points: Found, places: Uint8Array): void;
}

class EveryEdge implements Locator {
  constructor(
    private readonly arrays: ShapeArrays,
    private readonly part: number,
  ) {}

  recall({ count }: Found, places: Uint8Array): void {
    places.fill(HAS_EDGE, 0, count);
  }

  locate(x: number, y: number): number {
    const { longitudes: xs, latitudes: ys, ringStart, vertexStart } = this.arrays;
    let place = OUTSIDE;

    for (let ring = ringStart[this.part]!; ring < ringStart[this.part + 1]!; ring++) {
      for (let to = vertexStart[ring]! + 1; to < vertexStart[ring + 1]!; to++) {
        const found = crossing(xs[to - 1]!, ys[to - 1]!, xs[to]!, ys[to]!, x, y);
        if (found === ON_BORDER) return found;

        place ^= found;
      }
    }

    return place;
  }
}

/** A grid over the polygon. Cells that no edge comes near are of a piece, so one answer serves a run of them. */
class Cells implements Locator {
  private readonly bands: Bands;
  private readonly west: number;
  private readonly south: number;
  private readonly columnsPerDegree: number;
  private readonly rowsPerDegree: number;
  private readonly side: number;
  private readonly cells: Uint8Array;
  /** Kept only so that the compiler cannot leave out the reading. */
  preloaded = 0;

  constructor(arrays: ShapeArrays, part: number) {
    const { longitudes: xs, latitudes: ys, partBoxes: boxes } = arrays;
    const rings = ringsOf(arrays, part);

    this.bands = new Bands(arrays, part);
    this.side = Math.min(
      Math.ceil(Math.sqrt(CELLS_PER_EDGE * (rings.at(-1)! - rings[0]!))),
      this.bands.count,
    );
    this.west = boxes[part * 4]!;
    this.south = boxes[part * 4 + 1]!;
    this.columnsPerDegree = this.side / (boxes[part * 4 + 2]! - this.west || 1);
    this.rowsPerDegree = this.side / (boxes[part * 4 + 3]! - this.south || 1);
    this.cells = new Uint8Array(this.side ** 2).fill(UNASKED);

    for (let ring = 1; ring < rings.length; ring++)
      this.mark(xs, ys, rings[ring - 1]!, rings[ring]!);
  }

  locate(x: number, y: number): number {
    const { cells, side } = this;
    const start = this.rowAt(y) * side;
    const cell = start + this.columnAt(x);
    const known = cells[cell]!;
    if (known < HAS_EDGE) return known;

    const place = this.bands.locate(x, y);
    if (known === HAS_EDGE) return place;

    for (let at = cell; at < start + side && cells[at] === UNASKED; at++) cells[at] = place;
    for (let at = cell - 1; at >= start && cells[at] === UNASKED; at--) cells[at] = place;

    return place;
  }

  recall({ xs, ys, found, count, shift }: Found, places: Uint8Array): void {
    const { cells, side, west, south, columnsPerDegree, rowsPerDegree } = this;

    for (let at = 0; at < count; at++) {
      const point = found[at]!;
      const row = Math.min(((ys[point]! - south) * rowsPerDegree) | 0, side - 1);
      const column = Math.min(((xs[point]! - shift - west) * columnsPerDegree) | 0, side - 1);

      places[at] = cells[row * side + column]!;
    }
    // Memory that is read in order arrives several times faster than when each position jumps to its own.
    if (count * BANDS_PER_POSITION > this.bands.count) this.preloaded = this.bands.preload();
  }

  private columnAt(x: number): number {
    return clamp((x - this.west) * this.columnsPerDegree, 0, this.side - 1) | 0;
  }

  private rowAt(y: number): number {
    return clamp((y - this.south) * this.rowsPerDegree, 0, this.side - 1) | 0;
  }

  /** Every cell in the bounds of an edge, so that no rounding can miss one that it passes through. */
  private mark(xs: Float64Array, ys: Float64Array, first: number, end: number): void {
    const { cells, side } = this;
    let [column0, row0] = [this.columnAt(xs[first]!), this.rowAt(ys[first]!)];

    for (let to = first; to < end; to++) {
      const column1 = this.columnAt(xs[to]!);
      const row1 = this.rowAt(ys[to]!);
      const east = Math.max(column0, column1);

      for (let row = Math.min(row0, row1); row <= Math.max(row0, row1); row++) {
        for (let at = Math.min(column0, column1); at <= east; at++)
          cells[row * side + at] = HAS_EDGE;
      }
      column0 = column1;
      row0 = row1;
    }
  }
}

const indexes = new WeakMap<ShapeArrays, Map<number, Cells>>();

/** A polygon's index is built when it is first asked about, and lasts as long as its layer's shapes. */
export function locatorOf(arrays: ShapeArrays, part: number): Locator {
  const { ringStart, vertexStart } = arrays;
  const vertexCount = vertexStart[ringStart[part + 1]!]! - vertexStart[ringStart[part]!]!;
  if (vertexCount <= FEW_EDGES) return new EveryEdge(arrays, part);

  const byPart = indexes.get(arrays) ?? indexes.set(arrays, new Map()).get(arrays)!;

  return byPart.get(part) ?? byPart.set(part, new Cells(arrays, part)).get(part)!;
}

/** Whether a position is inside a polygon or on its border, in any copy of the world. */
export function polygonCovers(arrays: ShapeArrays, part: number, longitude: number, y: number) {
  const boxes = arrays.partBoxes;
  if (y < boxes[part * 4 + 1]! || y > boxes[part * 4 + 3]!) return false;

  const first = longitude + TURN * Math.ceil((boxes[part * 4]! - longitude) / TURN);
  for (let x = first; x <= boxes[part * 4 + 2]!; x += TURN) {
    if (locatorOf(arrays, part).locate(x, y) !== OUTSIDE) return true;
  }

  return false;
}
