import { EQUATORIAL_RADIUS } from '../../ellipsoid.ts';
import { clamp } from './box.ts';

export const RADIANS_PER_DEGREE = Math.PI / 180;
export const EQUATOR_METERS = 2 * Math.PI * EQUATORIAL_RADIUS;

/** The poles lie at infinity. This is far enough off the map that no outline reaches back in. */
const MAX_LATITUDE = 89.9;

/** Web Mercator's y: 0 at the top of the map and 1 at the bottom. */
export function mercatorY(latitude: number): number {
  const sine = Math.sin(clamp(latitude, -MAX_LATITUDE, MAX_LATITUDE) * RADIANS_PER_DEGREE);

  return 0.5 - Math.log((1 + sine) / (1 - sine)) / (4 * Math.PI);
}

export function latitudeAt(y: number): number {
  return Math.atan(Math.sinh(Math.PI * (1 - 2 * y))) / RADIANS_PER_DEGREE;
}
