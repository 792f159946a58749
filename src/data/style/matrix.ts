import { IDENTITY, type Figure, type Matrix } from '../../glyph.ts';
import { RADIANS_PER_DEGREE } from '../geometry/mercator.ts';

export const translation = (x: number, y: number): Matrix => [1, 0, 0, 1, x, y];
export const scaling = (x: number, y = x): Matrix => [x, 0, 0, y, 0, 0];

/** Clockwise, on a screen whose y runs down. */
export function rotation(degrees: number): Matrix {
  const [cosine, sine] = [
    Math.cos(degrees * RADIANS_PER_DEGREE),
    Math.sin(degrees * RADIANS_PER_DEGREE),
  ];

  return [cosine, sine, -sine, cosine, 0, 0];
}

/** The last is applied first, as in an SVG `transform`. */
export function product(...matrices: Matrix[]): Matrix {
  return matrices.reduce(
    ([a, b, c, d, e, f], [g, h, i, j, k, l]) => [
      a * g + c * h,
      b * g + d * h,
      a * i + c * j,
      b * i + d * j,
      a * k + c * l + e,
      b * k + d * l + f,
    ],
    IDENTITY,
  );
}

export function transformed(figures: Figure[], matrix: Matrix): Figure[] {
  return figures.map((figure) => ({
    ...figure,
    matrix: product(matrix, figure.matrix),
    clip: figure.clip && product(matrix, figure.clip),
  }));
}
