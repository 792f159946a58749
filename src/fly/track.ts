import { bisectLeft } from 'd3-array';
import geographiclib from 'geographiclib-geodesic';
import type { Position } from '../data/contract.ts';
import { chord } from '../ellipsoid.ts';
import { invalidData } from '../errors.ts';
import { within } from '../project/fly-settings.ts';

const { WGS84 } = geographiclib.Geodesic;
/** Up to this, a chord is within a millimetre of its geodesic, and much quicker to measure. */
const SHORT_METERS = 10_000;
const SAME_PLACE_METERS = 1;

export function between(from: Position, to: Position) {
  const { s12, azi1 } = WGS84.Inverse(from.latitude, from.longitude, to.latitude, to.longitude);

  return { meters: s12!, heading: azi1! };
}

/** Where a geodesic leads, and its heading there. Negative metres go backwards. */
export function travel({ latitude, longitude }: Position, heading: number, meters: number) {
  const { lat2, lon2, azi2 } = WGS84.Direct(latitude, longitude, heading, meters);

  return { latitude: lat2!, longitude: lon2!, heading: azi2! };
}

/** A route's line, by the metres along it. Vertices are joined the shortest way over the earth. */
export class Track {
  readonly length: number;
  /** It ends where it begins. */
  readonly isClosed: boolean;
  /** The metres from the start to each vertex. */
  readonly distances: Float64Array;

  /** A line under `shortest` metres is refused. */
  constructor(
    private readonly vertices: Float64Array,
    shortest = SAME_PLACE_METERS,
  ) {
    const distances = new Float64Array(vertices.length / 3);
    const last = distances.length - 1;

    for (let index = 1; index <= last; index++) {
      const [from, to] = [this.vertex(index - 1), this.vertex(index)];
      const straight = chord(from, to);

      distances[index] =
        distances[index - 1]! + (straight < SHORT_METERS ? straight : between(from, to).meters);
    }
    this.distances = distances;
    this.length = distances[last]!;
    this.isClosed = chord(this.vertex(0), this.vertex(last)) < SAME_PLACE_METERS;
    if (this.length < shortest) {
      throw invalidData(
        'The route has no length: all its points are at one place.',
        'ルートの点がすべて同じ場所にあります。',
      );
    }
  }

  at(meters: number): Position & { z: number } {
    const { distances } = this;
    const along = within(meters, [0, this.length]);
    const end = bisectLeft(distances, along, 1, distances.length - 1);
    const [from, to] = [this.vertex(end - 1), this.vertex(end)];
    const gone = along - distances[end - 1]!;
    const share = gone && gone / (distances[end]! - distances[end - 1]!);
    const { latitude, longitude } = travel(from, between(from, to).heading, gone);

    return { latitude, longitude, z: from.z + (to.z - from.z) * share };
  }

  private vertex(index: number) {
    const { vertices } = this;

    return {
      longitude: vertices[index * 3]!,
      latitude: vertices[index * 3 + 1]!,
      z: vertices[index * 3 + 2]!,
    };
  }
}
