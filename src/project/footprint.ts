/** What a camera sees of the ground. */
import type { Bbox, Position } from '../data/contract.ts';
import {
  chord,
  degrees,
  EQUATORIAL_RADIUS,
  pointAlong,
  radians,
  wrapLongitude,
} from '../ellipsoid.ts';
import { scaleAt } from '../scale.ts';
import {
  centerOf,
  FIELD_OF_VIEW,
  focusOf,
  horizonPitch,
  MIN_HEIGHT,
  rayOf,
  type Pose,
  type Viewport,
} from './camera.ts';
import { FLAT, rangeToGround, type Relief } from './relief.ts';

/** Across the screen, from -1 to 1. Its edges are curves on the ground, so corners are not enough. */
const SAMPLES = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];
/** The horizon is worked out on a sphere. A ray this much steeper is sure to meet the ellipsoid. */
const UNDER_HORIZON = 1.005;

/** Coarse, since markers ask for the footprint in every frame. */
const LEAST_STEP = 0.08;

/** The tangent of the angle that one pixel spans. */
export const slopePerPixel = ({ width, height }: Viewport) =>
  (2 * Math.tan(FIELD_OF_VIEW / 2)) / Math.max(width, height);

/** The camera turned to a point of the screen. `right` and `up` are slopes from the centre. */
function turnedTo(pose: Pose, right: number, up: number): Pose {
  const [sine, cosine] = [Math.sin(radians(pose.pitch)), Math.cos(radians(pose.pitch))];
  const ahead = cosine - up * sine;

  return {
    ...pose,
    heading: pose.heading + degrees(Math.atan2(right, ahead)),
    pitch: degrees(Math.atan2(sine + up * cosine, Math.hypot(ahead, right))),
  };
}

/** Where a camera would look on level ground at that height, or the horizon under that. */
function seenAtLevel(pose: Pose, level: number): Position {
  const height = pose.height - level;
  const pitch = Math.min(pose.pitch, horizonPitch(height) * UNDER_HORIZON);

  return centerOf({ ...pose, height, pitch });
}

/**
 * Every other row and column is followed to the ground. A valley may show between them, so all are
 * also followed down to the lowest ground that was met.
 */
function seenOn(ground: Relief, looks: Pose[]): Position[] {
  if (ground.isFlat) return looks.map((look) => seenAtLevel(look, 0));

  const rays = looks
    .filter((_, at) => at % 2 === 0 && Math.floor(at / SAMPLES.length) % 2 === 0)
    .map(rayOf);
  const hits = rays.flatMap((ray) => {
    const range = rangeToGround(ray, ground, LEAST_STEP);

    return range === undefined ? [] : pointAlong(ray, range);
  });
  // With some sky in view, or from under the ground, there is no telling how low the land lies.
  const floor = hits.length < rays.length ? 0 : Infinity;
  const level = Math.min(...hits.map(({ height }) => height), floor, looks[0]!.height - MIN_HEIGHT);

  return [...hits, ...looks.map((look) => seenAtLevel(look, level))];
}

/** The box around the ground that is on screen. */
export function footprintOf(pose: Pose, viewport: Viewport, ground = FLAT): Bbox {
  const half = slopePerPixel(viewport) / 2;
  const seen = seenOn(
    ground,
    SAMPLES.flatMap((x) =>
      SAMPLES.map((y) => turnedTo(pose, x * half * viewport.width, y * half * viewport.height)),
    ),
  );
  const latitudes = seen.map(({ latitude }) => latitude);
  const offsets = seen.map(({ longitude }) => wrapLongitude(longitude - pose.longitude));
  const [south, north] = [Math.min(...latitudes), Math.max(...latitudes)];

  const farthest = Math.max(...seen.map((place) => chord(place, pose)));
  const reach = degrees(2 * Math.asin(Math.min(1, farthest / 2 / EQUATORIAL_RADIUS)));
  if (Math.abs(pose.latitude) + reach >= 90) {
    return pose.latitude > 0 ? [-180, south, 180, 90] : [-180, -90, 180, north];
  }

  return [
    wrapLongitude(pose.longitude + Math.min(...offsets)),
    south,
    wrapLongitude(pose.longitude + Math.max(...offsets)),
    north,
  ];
}

/** The denominator of the map's scale at the centre of the screen, as QGIS counts it at 96 dpi. */
export function scaleOf(pose: Pose, viewport: Viewport, ground = FLAT): number {
  return scaleAt(focusOf(pose, ground).range * slopePerPixel(viewport));
}
