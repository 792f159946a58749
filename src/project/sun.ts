import { getPosition } from 'suncalc';
import type { Position } from '../data/contract.ts';

/** Where the light comes from while no time is set. Level ground then keeps its own colours. */
export const DAYLIGHT = { azimuth: 210, elevation: 45 };

/** In degrees: clockwise from north, and above the horizon as it is seen through the air. */
export function sunAt({ latitude, longitude }: Position, time: string): typeof DAYLIGHT {
  const { azimuth, altitude } = getPosition(new Date(time), latitude, longitude);

  return { azimuth, elevation: altitude };
}
