/** Between Cesium's camera and a pose. */
import { degrees, radians } from '../ellipsoid.ts';
import type { Pose } from '../project/camera.ts';
import { Cartesian3, type Scene } from './cesium.ts';

const ANGLE_PRECISION = 1e6;
/** The sine of a pitch past which the top of the screen, not the line of sight, gives the heading. */
const VERTICAL = 0.999;

const angle = (value: number) =>
  Math.round(degrees(value) * ANGLE_PRECISION) / ANGLE_PRECISION || 0;

/** A direction as it is seen from where `normal` points up. */
function localOf(direction: Cartesian3, normal: Cartesian3) {
  const { x, y, z } = direction;
  const longitude = Math.atan2(normal.y, normal.x);
  const outward = x * Math.cos(longitude) + y * Math.sin(longitude);

  return {
    east: y * Math.cos(longitude) - x * Math.sin(longitude),
    north: z * Math.hypot(normal.x, normal.y) - outward * normal.z,
    up: Cartesian3.dot(direction, normal),
  };
}

export function viewOf({ latitude, longitude, height, pitch, heading }: Pose) {
  return {
    destination: Cartesian3.fromDegrees(longitude, latitude, height),
    orientation: { heading: radians(heading), pitch: radians(pitch), roll: 0 },
  };
}

/**
 * Cesium's own `pitch` and `heading` move the camera by a rounding error each time they are read,
 * which can keep it drawing for ever.
 */
export function poseOf({ camera, ellipsoid }: Scene): Pose {
  const { positionCartographic: position, positionWC, directionWC, upWC } = camera;
  const normal = ellipsoid.geodeticSurfaceNormal(positionWC);
  const ahead = localOf(directionWC, normal);
  const top = ahead.up < -VERTICAL ? localOf(upWC, normal) : ahead;

  return {
    latitude: degrees(position.latitude),
    longitude: degrees(position.longitude),
    height: Math.round(position.height * 1000) / 1000,
    pitch: angle(Math.atan2(ahead.up, Math.hypot(ahead.east, ahead.north))),
    heading: angle(Math.atan2(-top.east, -top.north) + Math.PI) % 360,
  };
}
