/**
 * Finds the areas of many points at once. It is the points that are indexed: each polygon's edges are
 * read once, in order, and set against only those of its points that lie level with them.
 */
import type { Progress } from '../contract.ts';
import { HALF_TURN, TURN } from './antimeridian.ts';
import { Candidates } from './candidates.ts';
import { PointGrid } from './point-grid.ts';
import { INSIDE, ON_BORDER } from './point-in-polygon.ts';
import { POLYGON, type Shapes } from './shapes.ts';

/** Gathers the points of one feature after another. */
class Members {
  private readonly points: Uint32Array;
  private count = 0;
  private readonly bordering: number[] = [];
  /** For each point, 1 more than the last feature that it was settled for. */
  private readonly stamps: Uint32Array;
  private readonly hasBorder: Uint8Array;

  constructor(length: number) {
    this.points = new Uint32Array(length + 1);
    this.stamps = new Uint32Array(length);
    this.hasBorder = new Uint8Array(length);
  }

  /** `isOnly`: the feature has no other polygon, so no point can come twice. */
  add({ ids, places, count }: Candidates, area: number, isOnly: boolean): void {
    const { points, stamps } = this;
    let total = this.count;

    for (let at = 0; at < count; at++) {
      const point = ids[at]!;
      const place = places[at]!;

      if (place >= ON_BORDER) this.bordering.push(point);
      else if (isOnly || stamps[point] !== area + 1) {
        points[total] = point;
        total += place;
        if (!isOnly && place === INSIDE) stamps[point] = area + 1;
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
  xs: Float64Array,
  ys: Float64Array,
  areas: Shapes,
  visit: (area: number, points: Uint32Array) => void,
  report: (progress: Progress) => void,
): void {
  const { partStart, partKinds, partBoxes } = areas.arrays;
  let area = 0;
  const tell = () => report({ done: area, total: areas.featureTotal });
  const candidates = new Candidates(new PointGrid(xs, ys), tell);
  const members = new Members(xs.length);

  for (; area < areas.featureTotal; area++) {
    const [first, end] = [partStart[area]!, partStart[area + 1]!];

    for (let part = first; part < end; part++) {
      if (partKinds[part] !== POLYGON || !areas.isPlaced(area)) continue;

      const [west, east] = [partBoxes[part * 4]!, partBoxes[part * 4 + 2]!];
      const least = TURN * Math.ceil((-HALF_TURN - east) / TURN);

      for (let shift = least; west + shift <= HALF_TURN; shift += TURN) {
        candidates.locate(areas, part, shift);
        members.add(candidates, area, end - first === 1 && east - west < TURN);
      }
    }
    visit(area, members.finish(area));
    tell();
  }
}
