/** What a camera sees of the ground. */
import type { Bbox, Position } from '../data/contract.ts';
import { chord, degrees, EQUATORIAL_RADIUS, radians, wrapLongitude } from '../ellipsoid.ts';
import { scaleAt } from '../scale.ts';
import { centerOf, FIELD_OF_VIEW, horizonPitch, type Pose, type Viewport } from './camera.ts';

/** Across the screen, from -1 to 1. Its edges are curves on the ground, so corners are not enough. */
const SAMPLES = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];
/** The horizon is worked out on a sphere. A ray this much steeper is sure to meet the ellipsoid. */
const UNDER_HORIZON = 1.005;

/** The tangent of the angle that one pixel spans. */
const slopePerPixel = ({ width, height }: Viewport) =>
  (2 * Math.tan(FIELD_OF_VIEW / 2)) / Math.max(width, height);

/** The ground along a ray, or the horizon under it. `right` and `up` are slopes from the centre. */
function groundAlong(pose: Pose, right: number, up: number): Position {
  const [sine, cosine] = [Math.sin(radians(pose.pitch)), Math.cos(radians(pose.pitch))];
  const ahead = cosine - up * sine;
  const pitch = degrees(Math.atan2(sine + up * cosine, Math.hypot(ahead, right)));

  return centerOf({
    ...pose,
    heading: pose.heading + degrees(Math.atan2(right, ahead)),
    pitch: Math.min(pitch, horizonPitch(pose.height) * UNDER_HORIZON),
  });
}

/** The box around the ground that is on screen. */
export function footprintOf(pose: Pose, viewport: Viewport): Bbox {
  const half = slopePerPixel(viewport) / 2;
  const seen = SAMPLES.flatMap((x) =>
    SAMPLES.map((y) => groundAlong(pose, x * half * viewport.width, y * half * viewport.height)),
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
export function scaleOf(pose: Pose, viewport: Viewport): number {
  const distance = Math.hypot(pose.height, chord(pose, centerOf(pose)));

  return scaleAt(distance * slopePerPixel(viewport));
}
