/** Camera arithmetic. It needs no engine, so the camera tools also work without WebGL. */
import type { Bbox, Position } from '../data/contract.ts';
import {
  degrees,
  eastOf,
  EQUATORIAL_RADIUS,
  pointAlong,
  radians,
  rangeToLevel,
  toVector,
  wrapLongitude,
  type Point,
  type Ray,
} from '../ellipsoid.ts';
import { FLAT, rangeToGround, type Relief } from './relief.ts';

/** Where the camera is: metres above the ellipsoid; pitch -90 looks down; heading 0 is north. */
export interface Pose extends Point {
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

export const STRAIGHT_DOWN = -90;
export const MIN_HEIGHT = 2;
export const DEEPEST_DIVE = -11_000;
export const MAX_HEIGHT = 40_000_000;
export const JAPAN: Bbox = [127, 26, 146, 45.6];

/** Across the longer side of the view. */
export const FIELD_OF_VIEW = radians(60);
export const MIN_FITTED_HEIGHT = 400;
const FIT_MARGIN = 1.2;
const AIM_ITERATIONS = 12;
/** A target stays this many degrees under the horizon. */
export const HORIZON_CLEARANCE = 3;

/** The pitch at which the horizon is seen from a height. */
export function horizonPitch(height: number): number {
  return -degrees(Math.acos(EQUATORIAL_RADIUS / (EQUATORIAL_RADIUS + Math.max(0, height))));
}

/** From the camera through the centre of the screen. */
export function rayOf(pose: Pose): Ray {
  const [latitude, longitude] = [radians(pose.latitude), radians(pose.longitude)];
  const level = Math.cos(radians(pose.pitch));
  const up = Math.sin(radians(pose.pitch));
  const east = level * Math.sin(radians(pose.heading));
  const north = level * Math.cos(radians(pose.heading));
  const outward = up * Math.cos(latitude) - north * Math.sin(latitude);

  return [
    toVector(pose, pose.height),
    [
      outward * Math.cos(longitude) - east * Math.sin(longitude),
      outward * Math.sin(longitude) + east * Math.cos(longitude),
      up * Math.sin(latitude) + north * Math.cos(latitude),
    ],
  ];
}

/** The ground at the centre of the screen, and its distance; under the camera when it sees none. */
export function focusOf(pose: Pose, ground: Relief): Point & { range: number } {
  const ray = rayOf(pose);
  const range = rangeToGround(ray, ground);
  const { latitude, longitude } = range === undefined ? pose : pointAlong(ray, range);
  const height = ground.knownHeight({ latitude, longitude });

  return { latitude, longitude, height, range: range ?? Math.abs(pose.height - height) };
}

export function centerOf(pose: Pose, ground = FLAT): Position {
  const { latitude, longitude } = focusOf(pose, ground);

  return { latitude, longitude };
}

/** Slides a camera until `seen` gives the target. Its height follows only if the target has one. */
export function aligned(
  pose: Pose,
  target: Position & Partial<Point>,
  seen: (ray: Ray) => Point | undefined,
): Pose {
  const moved = { ...pose };

  for (let step = 0; step < AIM_ITERATIONS; step++) {
    const { latitude, longitude, height } = seen(rayOf(moved)) ?? moved;

    moved.latitude = Math.max(-90, Math.min(90, moved.latitude + target.latitude - latitude));
    moved.longitude = wrapLongitude(moved.longitude + target.longitude - longitude);
    moved.height += (target.height ?? height) - height;
  }

  return moved;
}

/**
 * The pose that has `target` at the centre, where that is `level` metres above the ellipsoid. The
 * pitch steepens if it would miss the earth, and is turned upwards for a camera below the target.
 */
export function lookingAt(target: Position, { height, pitch, heading }: Attitude, level = 0): Pose {
  const { latitude, longitude } = target;
  const steepEnough =
    height < level
      ? Math.max(Math.abs(pitch), HORIZON_CLEARANCE)
      : Math.max(STRAIGHT_DOWN, Math.min(pitch, horizonPitch(height - level) - HORIZON_CLEARANCE));
  const pose = { latitude, longitude, height, heading, pitch: steepEnough };

  return aligned(pose, { latitude, longitude }, (ray) => {
    const range = rangeToLevel(ray, level);

    return range === undefined ? undefined : pointAlong(ray, range);
  });
}

/** The pose from above that shows all of `bbox` on a flat earth. */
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
