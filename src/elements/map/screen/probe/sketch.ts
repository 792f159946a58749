import geographiclib from 'geographiclib-geodesic';
import type { Position } from '../../../../data/contract.ts';
import type { Sketch } from '../../../../layers/view.ts';

const { WGS84 } = geographiclib.Geodesic;
/** A step this long strays from the ground by half a metre. */
const STEP_METERS = 5_000;
/** Each is projected at every frame. */
const MAX_STEPS = 1_000;

/** The points, joined by the shortest ways over the earth. */
export function sketchOf(points: readonly Position[], isClosed = false): Sketch {
  const stops = isClosed ? [...points, points[0]!] : points;
  const legs = stops.slice(1).map((to, at) => {
    const from = stops[at]!;

    return WGS84.InverseLine(from.latitude, from.longitude, to.latitude, to.longitude);
  });
  const step = Math.max(STEP_METERS, legs.reduce((sum, { s13 }) => sum + s13, 0) / MAX_STEPS);

  const path = legs.flatMap((leg) => {
    const count = Math.ceil(leg.s13 / step);

    return Array.from({ length: count }, (_, at) => {
      const { lat2, lon2 } = leg.Position((leg.s13 * at) / count);

      return { latitude: lat2!, longitude: lon2! };
    });
  });

  return { points, path: [...path, ...stops.slice(-1)], isClosed };
}
