import type { Shapes } from './shapes.ts';

/**
 * The longitudes, west to east, at which a polygon's rings cross a parallel. The inside lies between
 * the first and second, the third and fourth, and so on. `y` is measured as `ys` is: in latitude for
 * edges as GeoJSON defines them, or in Web Mercator for edges as they are drawn.
 */
export function crossings(shapes: Shapes, part: number, ys: Float64Array, y: number): number[] {
  const { longitudes: xs, ringStart, vertexStart } = shapes.arrays;
  const found: number[] = [];

  for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
    for (let to = vertexStart[ring]! + 1; to < vertexStart[ring + 1]!; to++) {
      const from = to - 1;
      if (ys[from]! > y === ys[to]! > y) continue;

      found.push(xs[from]! + ((y - ys[from]!) / (ys[to]! - ys[from]!)) * (xs[to]! - xs[from]!));
    }
  }

  return found.sort((a, b) => a - b);
}

export function isInside(shapes: Shapes, part: number, ys: Float64Array, x: number, y: number) {
  return crossings(shapes, part, ys, y).filter((crossing) => crossing <= x).length % 2 === 1;
}
