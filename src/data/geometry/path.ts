import type { Box } from './box.ts';
import { NumberList } from './number-list.ts';
import type { Shapes } from './shapes.ts';

/** Takes a longitude and a Web Mercator y to a plane of pixels, by `value * scale + offset`. */
export interface Frame {
  scaleX: number;
  offsetX: number;
  scaleY: number;
  offsetY: number;
}

/** One ring or line in a plane. It is meant to be filled again and again, and makes no garbage. */
export class Path {
  xs = new NumberList();
  ys = new NumberList();
  private spareXs = new NumberList();
  private spareYs = new NumberList();

  get length(): number {
    return this.xs.length;
  }

  /** Becomes a ring of `shapes`, without the vertices closer than `tolerance` to the one before. */
  trace(shapes: Shapes, ring: number, frame: Frame, tolerance = 0): this {
    const { longitudes, vertexStart } = shapes.arrays;
    const { mercatorYs } = shapes;
    const { scaleX, offsetX, scaleY, offsetY } = frame;
    const last = vertexStart[ring + 1]! - 1;
    let keptX = Infinity;
    let keptY = Infinity;

    this.xs.length = this.ys.length = 0;
    for (let vertex = vertexStart[ring]!; vertex <= last; vertex++) {
      const x = longitudes[vertex]! * scaleX + offsetX;
      const y = mercatorYs[vertex]! * scaleY + offsetY;
      const isClose = Math.abs(x - keptX) < tolerance && Math.abs(y - keptY) < tolerance;
      if (isClose && vertex < last) continue;

      this.xs.push((keptX = x));
      this.ys.push((keptY = y));
    }

    return this;
  }

  /** Keeps what lies in a box. Where the path was outside, it now runs along the box's edge. */
  clip(box: Box, closed: boolean): this {
    this.keepSide(box.minX, 1, closed);
    this.keepSide(box.maxX, -1, closed);
    [this.xs, this.ys] = [this.ys, this.xs];
    this.keepSide(box.minY, 1, closed);
    this.keepSide(box.maxY, -1, closed);
    [this.xs, this.ys] = [this.ys, this.xs];

    return this;
  }

  /** The area of a closed path, whichever way it winds. */
  area(): number {
    const xs = this.xs.values;
    const ys = this.ys.values;
    let twice = 0;

    for (let at = 1; at < this.length; at++) {
      twice += (xs[at]! - xs[at - 1]!) * (ys[at]! + ys[at - 1]! - 2 * ys[0]!);
    }

    return Math.abs(twice) / 2;
  }

  /** The distance from a point to the nearest vertex or edge. */
  distanceTo(x: number, y: number): number {
    const xs = this.xs.values;
    const ys = this.ys.values;
    let least = Infinity;

    for (let at = 0; at < this.length; at++) {
      const from = Math.max(at - 1, 0);
      const squared = squaredGap(
        x - xs[from]!,
        y - ys[from]!,
        xs[at]! - xs[from]!,
        ys[at]! - ys[from]!,
      );

      least = Math.min(least, squared);
    }

    return Math.sqrt(least);
  }

  /** One pass of Sutherland and Hodgman's clipping, against the line where x is `edge`. */
  private keepSide(edge: number, side: 1 | -1, closed: boolean): void {
    const { spareXs, spareYs } = this;
    const xs = this.xs.values;
    const ys = this.ys.values;
    let wasInside = (xs[0]! - edge) * side >= 0;

    spareXs.length = spareYs.length = 0;
    for (let at = 0; at < this.length; at++) {
      const isInside = (xs[at]! - edge) * side >= 0;

      if (isInside !== wasInside) {
        const share = (edge - xs[at - 1]!) / (xs[at]! - xs[at - 1]!);

        spareXs.push(edge);
        spareYs.push(ys[at - 1]! + share * (ys[at]! - ys[at - 1]!));
      }
      if (isInside) {
        spareXs.push(xs[at]!);
        spareYs.push(ys[at]!);
      }
      wasInside = isInside;
    }

    if (closed && !wasInside && spareXs.length > 0) {
      spareXs.push(spareXs.values[0]!);
      spareYs.push(spareYs.values[0]!);
    }

    [this.xs, this.ys, this.spareXs, this.spareYs] = [spareXs, spareYs, this.xs, this.ys];
  }
}

/** The squared distance from (x, y) to the segment from the origin to (endX, endY). */
export function squaredGap(x: number, y: number, endX: number, endY: number): number {
  const along = x * endX + y * endY;
  const squaredLength = endX * endX + endY * endY;
  const share = along <= 0 ? 0 : along >= squaredLength ? 1 : along / squaredLength;
  const gapX = x - share * endX;
  const gapY = y - share * endY;

  return gapX * gapX + gapY * gapY;
}
