/** Finds the areas of many points at once. */
import type { Progress } from '../contract.ts';
import { HALF_TURN, TURN } from './antimeridian.ts';
import { INSIDE, ON_BORDER } from './edge-bands.ts';
import type { PointGrid } from './point-grid.ts';
import { locatorOf } from './point-in-polygon.ts';
import { POLYGON, type Shapes } from './shapes.ts';

const POINTS_PER_REPORT = 1024;
const AREAS_PER_REPORT = 16;

/** Gathers the points of one feature after another. */
class Members {
  private readonly points: Uint32Array;
  private count = 0;
  private readonly bordering: number[] = [];
  /** For each point, 1 more than the last feature that it was settled for. */
  private readonly stamps: Uint32Array;
  private readonly hasBorder: Uint8Array;
  /** Of the points in one polygon's bounds: where each lies, and which of them its edges must decide. */
  private readonly places: Uint8Array;
  private readonly undecided: Uint32Array;

  constructor(
    private readonly grid: PointGrid,
    private readonly report: () => void,
  ) {
    const { length } = grid.ids;

    this.points = new Uint32Array(length + 1);
    this.stamps = new Uint32Array(length);
    this.hasBorder = new Uint8Array(length);
    this.places = new Uint8Array(length);
    this.undecided = new Uint32Array(length + 1);
  }

  /** `shift` is added to the polygon's longitudes. `isOnly`: no point can come twice for its feature. */
  add(areas: Shapes, part: number, shift: number, isOnly: boolean): void {
    const { points, stamps, grid, places, undecided } = this;
    const { xs, ys, ids, found } = grid;
    const { minX, minY, maxX, maxY } = areas.partBox(part);
    const count = grid.search({ minX: minX + shift, minY, maxX: maxX + shift, maxY });
    if (count === 0) return;

    const area = areas.arrays.partFeatures[part]!;
    const locator = locatorOf(areas.arrays, part);
    let total = this.count;
    let open = 0;

    locator.recall({ xs, ys, found, count, shift }, places);
    for (let at = 0; at < count; at++) {
      undecided[open] = at;
      open += +(places[at]! > INSIDE);
    }
    for (let next = 0; next < open; next++) {
      const at = undecided[next]!;
      const place = locator.locate(xs[found[at]!]! - shift, ys[found[at]!]!);

      places[at] = place & INSIDE;
      if (place === ON_BORDER) this.bordering.push(ids[found[at]!]!);
      if (next % POINTS_PER_REPORT === POINTS_PER_REPORT - 1) this.report();
    }
    for (let at = 0; at < count; at++) {
      const point = ids[found[at]!]!;

      points[total] = point;
      if (isOnly) total += places[at]!;
      else if (places[at] === INSIDE && stamps[point] !== area + 1) {
        stamps[point] = area + 1;
        total++;
      }
    }
    this.count = total;
  }

  finish(area: number): Uint32Array {
    for (const point of this.bordering.splice(0)) {
      if (this.stamps[point] === area + 1 || this.hasBorder[point]) continue;

      this.hasBorder[point] = 1;
      this.points[this.count++] = point;
    }

    const all = this.points.subarray(0, this.count);

    this.count = 0;

    return all;
  }
}

/**
 * Visits each feature with the points that are inside its polygons, and those on its border that are
 * on no earlier one's. Longitudes are from -180 to 180. The list is valid only during the visit.
 */
export function pointsInAreas(
  grid: PointGrid,
  areas: Shapes,
  visit: (area: number, points: Uint32Array) => void,
  report: (progress: Progress) => void,
): void {
  const { partStart, partKinds, partBoxes } = areas.arrays;
  let area = 0;
  const tell = () => report({ done: area, total: areas.featureTotal });
  const members = new Members(grid, tell);

  for (; area < areas.featureTotal; area++) {
    const [first, end] = [partStart[area]!, partStart[area + 1]!];

    for (let part = first; part < end; part++) {
      if (partKinds[part] !== POLYGON || !areas.isPlaced(area)) continue;

      const [west, east] = [partBoxes[part * 4]!, partBoxes[part * 4 + 2]!];
      const least = TURN * Math.ceil((-HALF_TURN - east) / TURN);

      for (let shift = least; west + shift <= HALF_TURN; shift += TURN) {
        members.add(areas, part, shift, end - first === 1 && east - west < TURN);
      }
    }
    visit(area, members.finish(area));
    if (area % AREAS_PER_REPORT === 0) tell();
  }
}
