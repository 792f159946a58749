/** Camera arithmetic. It needs no engine, so the camera tools also work without WebGL. */
import type { Bbox, Position } from '../data/contract.ts';
import {
  degrees,
  eastOf,
  EQUATORIAL_RADIUS,
  hitSurface,
  radians,
  toVector,
  wrapLongitude,
} from '../ellipsoid.ts';

/** Where the camera is: metres above the ellipsoid; pitch -90 looks down; heading 0 is north. */
export interface Pose extends Position {
  height: number;
  pitch: number;
  heading: number;
}

export type Attitude = Omit<Pose, keyof Position>;

export interface Viewport {
  width: number;
  height: number;
  /** Pixels at the top that lie under controls. */
  covered?: number;
}

/** What is known of the ground's heights above the ellipsoid. */
export interface Relief {
  readonly isFlat: boolean;
  readonly knownHeight: (place: Position) => number;
}

export const FLAT: Relief = { isFlat: true, knownHeight: () => 0 };

export const STRAIGHT_DOWN = -90;
export const MIN_HEIGHT = 2;
export const MAX_HEIGHT = 40_000_000;
export const JAPAN: Bbox = [127, 26, 146, 45.6];

/** Across the longer side of the view. */
export const FIELD_OF_VIEW = radians(60);
const MIN_FITTED_HEIGHT = 400;
const FIT_MARGIN = 1.2;
const AIM_ITERATIONS = 12;
/** A target stays this many degrees under the horizon. */
const HORIZON_CLEARANCE = 3;

/** The pitch at which the horizon is seen from a height. */
export function horizonPitch(height: number): number {
  return -degrees(Math.acos(EQUATORIAL_RADIUS / (EQUATORIAL_RADIUS + height)));
}

/** The ground at the centre of the screen; under the camera when it looks at the sky. */
export function centerOf(pose: Pose): Position {
  const [latitude, longitude] = [radians(pose.latitude), radians(pose.longitude)];
  const level = Math.cos(radians(pose.pitch));
  const up = Math.sin(radians(pose.pitch));
  const east = level * Math.sin(radians(pose.heading));
  const north = level * Math.cos(radians(pose.heading));
  const outward = up * Math.cos(latitude) - north * Math.sin(latitude);

  const hit = hitSurface(toVector(pose, pose.height), [
    outward * Math.cos(longitude) - east * Math.sin(longitude),
    outward * Math.sin(longitude) + east * Math.cos(longitude),
    up * Math.sin(latitude) + north * Math.cos(latitude),
  ]);

  return hit ?? { latitude: pose.latitude, longitude: pose.longitude };
}

/** The pose that has `target` at the centre. The pitch steepens if it would miss the earth. */
export function lookingAt(target: Position, { height, pitch, heading }: Attitude): Pose {
  const steepEnough = Math.max(
    STRAIGHT_DOWN,
    Math.min(pitch, horizonPitch(height) - HORIZON_CLEARANCE),
  );
  const { latitude, longitude } = target;
  const pose = { latitude, longitude, height, heading, pitch: steepEnough };

  for (let step = 0; step < AIM_ITERATIONS; step++) {
    const center = centerOf(pose);

    pose.latitude = Math.max(-90, Math.min(90, pose.latitude + latitude - center.latitude));
    pose.longitude = wrapLongitude(pose.longitude + longitude - center.longitude);
  }

  return pose;
}

/** The height after zooming in by `factor`, within the camera's range. */
export function zoomedHeight(height: number, factor: number): number {
  return Math.max(MIN_HEIGHT, Math.min(MAX_HEIGHT, height / factor));
}

/** The pose from above that shows all of `bbox`. */
export function fitting([west, south, east, north]: Bbox, viewport: Viewport): Pose {
  const span = eastOf(west, east);
  const widest = south < 0 && north > 0 ? 0 : Math.min(Math.abs(south), Math.abs(north));
  const { covered = 0 } = viewport;
  const longerSide = Math.max(viewport.width, viewport.height);

  const heightFor = (arcDegrees: number, pixels: number) => {
    const half = radians(Math.min(arcDegrees, 180)) / 2;
    const slope = (Math.tan(FIELD_OF_VIEW / 2) * pixels) / longerSide / FIT_MARGIN;

    return EQUATORIAL_RADIUS * (Math.sin(half) / slope + Math.cos(half) - 1);
  };
  const height = Math.max(
    MIN_FITTED_HEIGHT,
    heightFor(span * Math.cos(radians(widest)), viewport.width),
    heightFor(north - south, viewport.height - covered),
  );
  const shift = (height * Math.tan(FIELD_OF_VIEW / 2) * covered) / longerSide;

  return {
    latitude: Math.min(90, (south + north) / 2 + degrees(shift / EQUATORIAL_RADIUS)),
    longitude: wrapLongitude(west + span / 2),
    height: Math.min(height, MAX_HEIGHT),
    pitch: STRAIGHT_DOWN,
    heading: 0,
  };
}

/** The narrowest box around all the boxes, which may cross the antimeridian. */
export function enclosing(boxes: readonly Bbox[]): Bbox | undefined {
  const candidates = boxes.map(([west]) => ({
    west,
    span: Math.max(...boxes.map((box) => eastOf(west, box[0]) + eastOf(box[0], box[2]))),
  }));
  const [best] = candidates.sort((a, b) => a.span - b.span);
  if (!best) return undefined;

  const south = Math.min(...boxes.map((box) => box[1]));
  const north = Math.max(...boxes.map((box) => box[3]));
  if (best.span >= 360) return [-180, south, 180, north];

  const east = best.west + best.span;

  return [best.west, south, east > 180 ? east - 360 : east, north];
}
