import type { Position } from '../data/contract.ts';
import { radians } from '../ellipsoid.ts';
import { Cartesian3 } from './cesium.ts';

/** In degrees: clockwise from north, and above the horizon. */
export interface Bearing {
  azimuth: number;
  elevation: number;
}

/** The unit vector, in earth-centred coordinates, of a bearing from a place. */
export function directionAt(place: Position, { azimuth, elevation }: Bearing): Cartesian3 {
  const [latitude, longitude] = [radians(place.latitude), radians(place.longitude)];
  const [level, up] = [Math.cos(radians(elevation)), Math.sin(radians(elevation))];
  const [east, north] = [level * Math.sin(radians(azimuth)), level * Math.cos(radians(azimuth))];
  const outward = up * Math.cos(latitude) - north * Math.sin(latitude);

  return new Cartesian3(
    outward * Math.cos(longitude) - east * Math.sin(longitude),
    outward * Math.sin(longitude) + east * Math.cos(longitude),
    up * Math.sin(latitude) + north * Math.cos(latitude),
  );
}
