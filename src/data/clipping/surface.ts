/**
 * Metres on WGS 84, for edges that are straight in degrees, as GeoJSON's are. Unlike geodesics
 * between vertices, these keep their course when they are cut, so the pieces add up to the whole.
 */
import geographiclib from 'geographiclib-geodesic';
import { total } from '../geometry/measures.ts';
import { RADIANS_PER_DEGREE } from '../geometry/mercator.ts';
import { closed, STEPS_PER_DEGREE, type Path, type Polygon } from './grid.ts';
import type { Pieces } from './pieces.ts';

export const { WGS84 } = geographiclib.Geodesic;
export const RADIANS_PER_STEP = RADIANS_PER_DEGREE / STEPS_PER_DEGREE;

const SQUARED_ECCENTRICITY = WGS84.f * (2 - WGS84.f);
const ECCENTRICITY = Math.sqrt(SQUARED_ECCENTRICITY);
/** Over so little latitude, the middle stands for the whole to a millionth. */
const SHORT_RISE = STEPS_PER_DEGREE / 10_000;
/** Where Gauss's two-point rule samples, from the middle. */
const GAUSS_OFFSET = 1 / Math.sqrt(12);

/** Metres to the step, eastward and northward. */
export function scaleAt(y: number) {
  const latitude = y * RADIANS_PER_STEP;
  const squeeze = 1 - SQUARED_ECCENTRICITY * Math.sin(latitude) ** 2;
  const normal = (WGS84.a * RADIANS_PER_STEP) / Math.sqrt(squeeze);

  return {
    east: normal * Math.cos(latitude),
    north: (normal * (1 - SQUARED_ECCENTRICITY)) / squeeze,
  };
}

/** The area between the equator and a parallel, for each step of longitude. */
function zoneAt(y: number): number {
  const sine = Math.sin(y * RADIANS_PER_STEP);
  const authalic =
    sine / (1 - SQUARED_ECCENTRICITY * sine ** 2) + Math.atanh(ECCENTRICITY * sine) / ECCENTRICITY;

  return (WGS84.a ** 2 * (1 - SQUARED_ECCENTRICITY) * RADIANS_PER_STEP * authalic) / 2;
}

/** Adds up, over a path's edges, the mean of a value that changes with latitude. */
function integral(path: Path, value: (y: number, across: number, up: number) => number): number {
  let sum = 0;

  for (let to = 1; to < path.length; to++) {
    const { x, y } = path[to - 1]!;
    const across = path[to]!.x - x;
    const up = path[to]!.y - y;
    if (Math.abs(up) < SHORT_RISE) {
      sum += value(y + up / 2, across, up);
      continue;
    }

    const spans = Math.ceil(Math.abs(up) / STEPS_PER_DEGREE);
    const at = (place: number) => value(y + (up * place) / spans, across, up) / (2 * spans);

    for (let middle = 0.5; middle < spans; middle++) {
      sum += at(middle - GAUSS_OFFSET) + at(middle + GAUSS_OFFSET);
    }
  }

  return sum;
}

function stride(y: number, across: number, up: number): number {
  const { east, north } = scaleAt(y);

  return Math.sqrt((east * across) ** 2 + (north * up) ** 2);
}

const sweptArea = (y: number, across: number) => -across * zoneAt(y);

export const lengthOf = (lines: Path[]) => total(lines.map((line) => integral(line, stride)));

export const areaOf = (polygons: Polygon[]) =>
  total(polygons.flat().map((ring) => integral(closed(ring), sweptArea)));

export const sizesOf = ({ points, lines, polygons }: Pieces) => ({
  area: areaOf(polygons),
  length: lengthOf(lines),
  points: points.length,
});

export type Sizes = ReturnType<typeof sizesOf>;
