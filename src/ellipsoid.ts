/** Positions on the WGS 84 ellipsoid, for code that has no globe at hand. */
import type { Bbox, Position } from './data/contract.ts';

export type Vector = readonly [x: number, y: number, z: number];

/** With metres above the ellipsoid. */
export interface Point extends Position {
  height: number;
}

export const EQUATORIAL_RADIUS = 6_378_137;
const FLATTENING = 1 / 298.257223563;
const ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING);

export const radians = (degrees: number) => (degrees * Math.PI) / 180;
export const degrees = (radians: number) => (radians * 180) / Math.PI;

/** The same meridian, within -180 to 180. */
export function wrapLongitude(longitude: number): number {
  return Math.abs(longitude) <= 180 ? longitude : longitude - 360 * Math.round(longitude / 360);
}

/** How many degrees one meridian lies east of another. */
export const eastOf = (from: number, to: number) => (to >= from ? to - from : to - from + 360);

/** Whether `inner` lies within `outer`. Either may cross the antimeridian. */
export function covers(outer: Bbox, inner: Bbox): boolean {
  const span = eastOf(outer[0], outer[2]);
  const reach = eastOf(outer[0], inner[0]) + eastOf(inner[0], inner[2]);

  return outer[1] <= inner[1] && outer[3] >= inner[3] && (span >= 360 || reach <= span);
}

/** Earth-centred coordinates, in metres. */
export function toVector({ latitude, longitude }: Position, height = 0): Vector {
  const sine = Math.sin(radians(latitude));
  const normal = EQUATORIAL_RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sine ** 2);
  const fromAxis = (normal + height) * Math.cos(radians(latitude));

  return [
    fromAxis * Math.cos(radians(longitude)),
    fromAxis * Math.sin(radians(longitude)),
    (normal * (1 - ECCENTRICITY_SQUARED) + height) * sine,
  ];
}

/** The straight line through the earth, in metres. Good for ranking, not for telling people. */
export function chord(a: Position, b: Position): number {
  const [ax, ay, az] = toVector(a);
  const [bx, by, bz] = toVector(b);

  return Math.hypot(ax - bx, ay - by, az - bz);
}

/** The dot product once z is stretched, which turns the ellipsoid into a sphere. */
const dot = (a: Vector, b: Vector, stretch = 1 / (1 - FLATTENING)) =>
  a[0] * b[0] + a[1] * b[1] + a[2] * b[2] * stretch ** 2;

/** Whether the line between the two dips under the ellipsoid, and lower than both of them. */
export function isBehindEarth(point: Vector, eye: Vector): boolean {
  const toEye: Vector = [eye[0] - point[0], eye[1] - point[1], eye[2] - point[2]];
  const descent = -dot(point, toEye);
  const lowestAt = descent / dot(toEye, toEye);

  return (
    lowestAt > 0 && lowestAt < 1 && dot(point, point) - lowestAt * descent < EQUATORIAL_RADIUS ** 2
  );
}

/** The inverse of `toVector`, by Bowring's formula. */
export function toPoint([x, y, z]: Vector): Point {
  const fromAxis = Math.hypot(x, y);
  const reduced = Math.atan2(z, fromAxis * (1 - FLATTENING));
  const bulge = ECCENTRICITY_SQUARED * EQUATORIAL_RADIUS;
  const latitude = Math.atan2(
    z + (bulge / (1 - FLATTENING)) * Math.sin(reduced) ** 3,
    fromAxis - bulge * Math.cos(reduced) ** 3,
  );
  const sine = Math.sin(latitude);
  const surface = EQUATORIAL_RADIUS * Math.sqrt(1 - ECCENTRICITY_SQUARED * sine ** 2);

  return {
    latitude: degrees(latitude),
    longitude: degrees(Math.atan2(y, x)),
    height: fromAxis * Math.cos(latitude) + z * sine - surface,
  };
}

/** A half line. Its direction has the length 1. */
export type Ray = readonly [origin: Vector, direction: Vector];

export function pointAlong([from, to]: Ray, meters: number): Point {
  return toPoint([from[0] + meters * to[0], from[1] + meters * to[1], from[2] + meters * to[2]]);
}

/** How far a ray goes down, or from below up, to a height above the ellipsoid. Undefined if never. */
export function rangeToLevel([origin, direction]: Ray, level = 0): number | undefined {
  const [across, polar] = [EQUATORIAL_RADIUS + level, EQUATORIAL_RADIUS * (1 - FLATTENING) + level];
  const a = dot(direction, direction, across / polar);
  const b = dot(origin, direction, across / polar);
  const c = dot(origin, origin, across / polar) - across ** 2;
  const range = (-b + Math.sign(b) * Math.sqrt(b * b - a * c)) / a;

  return range >= 0 ? range : undefined;
}

/** The box with `share` of its size added on each side. */
export function widened([west, south, east, north]: Bbox, share: number): Bbox {
  const width = eastOf(west, east);
  const [across, up] = [width * share, (north - south) * share];
  const [bottom, top] = [Math.max(-90, south - up), Math.min(90, north + up)];

  return width + 2 * across >= 360
    ? [-180, bottom, 180, top]
    : [wrapLongitude(west - across), bottom, wrapLongitude(east + across), top];
}
