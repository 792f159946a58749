import type { Position } from '../data/contract.ts';
import { radians } from '../ellipsoid.ts';
import { Cartesian3, Matrix4, Transforms } from './cesium.ts';

/** In degrees: clockwise from north, and above the horizon. */
export interface Bearing {
  azimuth: number;
  elevation: number;
}

/** The unit vector, in earth-centred coordinates, of a bearing from a place. */
export function directionAt(place: Position, { azimuth, elevation }: Bearing): Cartesian3 {
  const level = Math.cos(radians(elevation));
  const local = new Cartesian3(
    level * Math.sin(radians(azimuth)),
    level * Math.cos(radians(azimuth)),
    Math.sin(radians(elevation)),
  );
  const frame = Transforms.eastNorthUpToFixedFrame(
    Cartesian3.fromDegrees(place.longitude, place.latitude),
  );

  return Matrix4.multiplyByPointAsVector(frame, local, local);
}
