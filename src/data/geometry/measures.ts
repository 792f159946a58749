/** Lengths in metres and areas in square metres, on WGS 84. An edge is the geodesic between its ends. */
import geographiclib from 'geographiclib-geodesic';
import type { Geometry, Position } from 'geojson';
import { linesOf, polygonsOf } from './members.ts';

export type Gap = (a: Position, b: Position) => number;

const { WGS84 } = geographiclib.Geodesic;

export const total = (numbers: number[]) => numbers.reduce((sum, number) => sum + number, 0);

export const along = (lines: Position[][], gap: Gap) =>
  total(lines.flatMap((line) => line.slice(1).map((to, from) => gap(line[from]!, to))));

/** Each polygon's outline, less its holes. */
export const areaBy = (ringArea: (ring: Position[]) => number) => (geometry: Geometry) =>
  total(
    polygonsOf(geometry).map((rings) =>
      total(rings.map((ring, place) => (place === 0 ? 1 : -1) * Math.abs(ringArea(ring)))),
    ),
  );

function earthRingArea(ring: Position[]): number {
  const polygon = WGS84.Polygon(false);
  for (const [x, y] of ring) polygon.AddPoint(y!, x!);

  return polygon.Compute(false, true).area!;
}

export const earthGap: Gap = ([x0, y0], [x1, y1]) => WGS84.Inverse(y0!, x0!, y1!, x1!).s12!;
export const earthLength = (geometry: Geometry) => along(linesOf(geometry), earthGap);
export const earthPerimeter = (geometry: Geometry) => along(polygonsOf(geometry).flat(), earthGap);
export const earthArea = areaBy(earthRingArea);
