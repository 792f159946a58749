import { wrapLongitude } from '../ellipsoid.ts';
import { within } from '../project/fly-settings.ts';

/** So that a short route keeps its shape at any speed. */
const MIN_INTERVALS = 16;

/**
 * Evenly spaced points along a route. What is known at each is eased between them by a quadratic
 * B-spline: it has no kinks, keeps a straight line straight, and never overshoots.
 */
export class Stations {
  /** The index of the one at the route's end. */
  readonly last: number;
  readonly spacing: number;

  /** `isRing`: the flight goes on from the end into the start. */
  constructor(
    length: number,
    wantedSpacing: number,
    private readonly isRing: boolean,
  ) {
    this.last = Math.max(MIN_INTERVALS, Math.ceil(length / wantedSpacing));
    this.spacing = length / this.last;
  }

  /** An index, perhaps with a fraction, brought onto the route. */
  onRoute(index: number): number {
    const { last } = this;

    return this.isRing ? ((index % last) + last) % last : within(index, [0, last]);
  }

  metersAt(index: number): number {
    return this.onRoute(index) * this.spacing;
  }

  eased(meters: number, valueAt: (index: number) => number, { isAngle = false } = {}): number {
    const place = meters / this.spacing;
    const index = Math.round(place);
    const past = place - index;
    const middle = valueAt(this.onRoute(index));
    const rise = (side: number): number => {
      // Mirrored beyond an end, so that a flight starts and stops right on it.
      if (!this.isRing && this.onRoute(index + side) !== index + side) return -rise(-side);

      const difference = valueAt(this.onRoute(index + side)) - middle;

      return isAngle ? wrapLongitude(difference) : difference;
    };

    return middle + (rise(-1) * (0.5 - past) ** 2 + rise(1) * (0.5 + past) ** 2) / 2;
  }
}
