import { clamp } from '../geometry/box.ts';
import { squaredGap, type Path } from '../geometry/path.ts';

/** The side of a stencil, in pixels. */
export const STENCIL_PIXELS = 32;

/** How much of a pixel a stroke covers, when its middle passes `distance` from the pixel's. */
export function strokeShare(distance: number, radius: number): number {
  return Math.min(radius + 0.5 - distance, 2 * radius, 1);
}

/**
 * Finds how much of each pixel a small path covers. Its corner lies at (`left`, `top`), and the
 * path with its stroke must keep a pixel clear of the right edge. Whoever reads a value zeroes it.
 */
export class Stencil {
  /** The running sum along a row is the signed share of each pixel that lies inside the ring. */
  readonly fillSteps = new Float32Array(STENCIL_PIXELS * STENCIL_PIXELS);
  readonly strokeShares = new Float32Array(STENCIL_PIXELS * STENCIL_PIXELS);
  left = 0;
  top = 0;

  fill(path: Path): void {
    const { left, top } = this;
    const xs = path.xs.values;
    const ys = path.ys.values;

    for (let to = 1; to < path.length; to++) {
      const isDown = ys[to]! > ys[to - 1]!;
      const upper = isDown ? to - 1 : to;
      const lower = isDown ? to : to - 1;
      const end = ys[lower]! - top;
      const slope = (xs[lower]! - xs[upper]!) / (ys[lower]! - ys[upper]!);
      let x = xs[upper]! - left;

      for (let y = ys[upper]! - top; y < end;) {
        const row = y | 0;
        const nextY = Math.min(row + 1, end);
        const nextX = x + slope * (nextY - y);

        this.crossRow(row, Math.min(x, nextX), Math.max(x, nextX), isDown ? nextY - y : y - nextY);
        x = nextX;
        y = nextY;
      }
    }
  }

  stroke(path: Path, radius: number): void {
    const { strokeShares, left, top } = this;
    const xs = path.xs.values;
    const ys = path.ys.values;
    const squaredReach = (radius + 0.5) ** 2;

    for (let to = 1; to < path.length; to++) {
      const x = xs[to - 1]! - left;
      const y = ys[to - 1]! - top;
      const endX = xs[to]! - xs[to - 1]!;
      const endY = ys[to]! - ys[to - 1]!;
      const firstColumn = (x + Math.min(endX, 0) - radius) | 0;
      const lastColumn = (x + Math.max(endX, 0) + radius) | 0;
      const lastRow = (y + Math.max(endY, 0) + radius) | 0;

      for (let row = (y + Math.min(endY, 0) - radius) | 0; row <= lastRow; row++) {
        for (let column = firstColumn; column <= lastColumn; column++) {
          const squared = squaredGap(column + 0.5 - x, row + 0.5 - y, endX, endY);
          if (squared >= squaredReach) continue;

          const at = row * STENCIL_PIXELS + column;
          const share = strokeShare(Math.sqrt(squared), radius);
          if (share > strokeShares[at]!) strokeShares[at] = share;
        }
      }
    }
  }

  /** Records an edge that runs from `west` to `east` while it falls by `height` within one row. */
  private crossRow(row: number, west: number, east: number, height: number): void {
    const { fillSteps } = this;
    const first = west | 0;
    const last = east | 0;

    for (let column = first; column <= last; column++) {
      const from = clamp(west - column, 0, 1);
      const to = clamp(east - column, 0, 1);
      const fall = first === last ? height : (height * (to - from)) / (east - west);
      const leftOfEdge = (fall * (from + to)) / 2;
      const at = row * STENCIL_PIXELS + column;

      fillSteps[at]! += fall - leftOfEdge;
      fillSteps[at + 1]! += leftOfEdge;
    }
  }
}
