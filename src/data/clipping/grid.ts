/**
 * Shapes are cut and joined on a grid of whole numbers, where rounding cannot derail an operation.
 * Its step is a billionth of a degree: at most 0.11 mm.
 */
import type { Position } from 'geojson';
import { HALF_TURN, POLE } from '../geometry/antimeridian.ts';
import { clamp, emptyBox, type Box } from '../geometry/box.ts';

export interface Point {
  x: number;
  y: number;
}

export type Path = Point[];
/** Its last vertex joins its first. Ground lies to its left, so that a hole runs clockwise. */
export type Ring = Path;
/** An outline, then its holes. */
export type Polygon = Ring[];

export const STEPS_PER_DEGREE = 1e9;
export const SEAM = HALF_TURN * STEPS_PER_DEGREE;
export const TOP = POLE * STEPS_PER_DEGREE;
/** What lies within so many steps touches: a few roundings can have parted it. */
export const TOLERANCE = 4;

export const onGrid = (longitude: number, latitude: number): Point => ({
  x: Math.round(longitude * STEPS_PER_DEGREE),
  y: clamp(Math.round(latitude * STEPS_PER_DEGREE), -TOP, TOP),
});

export const positionOf = ({ x, y }: Point): Position => [
  x / STEPS_PER_DEGREE,
  y / STEPS_PER_DEGREE,
];

export const partWay = (a: Point, b: Point, share: number): Point => ({
  x: Math.round(a.x + share * (b.x - a.x)),
  y: Math.round(a.y + share * (b.y - a.y)),
});

export const gap = (a: Point, b: Point) => Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);

export const closed = (ring: Ring): Path => [...ring, ring[0]!];

export const vertexCount = (paths: Path[]) => paths.reduce((sum, { length }) => sum + length, 0);

/** With the tolerance added on each side. */
export function boxOf(path: Path): Box {
  const box = emptyBox();

  for (const { x, y } of path) {
    box.minX = Math.min(box.minX, x - TOLERANCE);
    box.minY = Math.min(box.minY, y - TOLERANCE);
    box.maxX = Math.max(box.maxX, x + TOLERANCE);
    box.maxY = Math.max(box.maxY, y + TOLERANCE);
  }

  return box;
}

export const meet = (a: Box, b: Box) =>
  a.minX <= b.maxX && b.minX <= a.maxX && a.minY <= b.maxY && b.minY <= a.maxY;

export const edgeMeets = (a: Point, b: Point, box: Box) =>
  Math.min(a.x, b.x) <= box.maxX &&
  Math.max(a.x, b.x) >= box.minX &&
  Math.min(a.y, b.y) <= box.maxY &&
  Math.max(a.y, b.y) >= box.minY;

/** Positive if the point lies to the left of the way from `a` to `b`. */
export const side = (a: Point, b: Point, { x, y }: Point) =>
  (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);

/** How far along an edge, from 0 to 1, a point touches it. Undefined if it does not. */
export function touchAt(a: Point, b: Point, point: Point): number | undefined {
  const across = b.x - a.x;
  const up = b.y - a.y;
  const [x, y] = [point.x - a.x, point.y - a.y];
  const share = clamp((x * across + y * up) / (across ** 2 + up ** 2) || 0, 0, 1);

  return (x - share * across) ** 2 + (y - share * up) ** 2 <= TOLERANCE ** 2 ? share : undefined;
}

/** In square steps, and negative for a hole. */
export function signedArea(ring: Ring): number {
  let twice = 0;

  for (let to = 2; to < ring.length; to++) twice += side(ring[0]!, ring[to - 1]!, ring[to]!);

  return twice / 2;
}

/** In steps. */
export const extentOf = (path: Path) =>
  path.reduce((sum, point, to) => sum + gap(path[to - 1] ?? point, point), 0);
