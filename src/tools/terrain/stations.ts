/** Places at even steps along lines, which follow geodesics. */
import geographiclib from 'geographiclib-geodesic';
import type { Position } from '../../data/contract.ts';
import { chord } from '../../ellipsoid.ts';
import { KasugaiError } from '../../errors.ts';

const { WGS84 } = geographiclib.Geodesic;
const SHORTEST_METERS = 0.1;
/** A shorter chord is as long as its geodesic, to a thousandth of a millimetre, and far quicker. */
const CHORD_METERS = 1_000;

export interface Station extends Position {
  /** Metres along the lines. The way from the end of one line to the next is not counted. */
  distance: number;
  /** It begins a line. */
  isFirst: boolean;
}

interface Leg {
  from: Position;
  to: Position;
  meters: number;
}

const geodesicOf = (from: Position, to: Position) =>
  WGS84.InverseLine(from.latitude, from.longitude, to.latitude, to.longitude);

function legOf(from: Position, to: Position): Leg {
  const straight = chord(from, to);

  return { from, to, meters: straight < CHORD_METERS ? straight : geodesicOf(from, to).s13 };
}

const legsOf = (line: readonly Position[]) =>
  line
    .slice(1)
    .map((to, at) => legOf(line[at]!, to))
    .filter(({ meters }) => meters > 0);

const lengthOf = (legs: Leg[]) => legs.reduce((sum, { meters }) => sum + meters, 0);

/** About `count` at most. Where corners are few, each is a station: one may have been put on a peak. */
export function stationsAlong(
  lines: readonly (readonly Position[])[],
  count: number,
  leastSpacing: number,
): { stations: Station[]; spacing: number } {
  const parts = lines.map(legsOf).filter((legs) => legs.length > 0);
  const all = parts.flat();
  const length = lengthOf(all);
  if (length < SHORTEST_METERS) {
    throw new KasugaiError('invalidArguments', {
      en: 'The line has no length. Give two different places.',
      ja: '線に長さがありません。異なる 2 地点を指定してください。',
    });
  }

  const keepsCorners = all.length <= count / 4;
  const spacing = Math.max(leastSpacing, length / (keepsCorners ? count - all.length : count));
  const stations: Station[] = [];
  let passed = 0;

  for (const legs of parts) {
    const runs = keepsCorners ? legs.map((leg) => [leg]) : [legs];

    for (const run of runs) {
      const isFirst = run === runs[0];
      const runLength = lengthOf(run);
      const steps = Math.ceil(runLength / spacing);
      let [leg, before] = [0, 0];

      for (let step = isFirst ? 0 : 1; step <= steps; step++) {
        const along = (runLength * step) / steps;

        while (leg < run.length - 1 && along > before + run[leg]!.meters)
          before += run[leg++]!.meters;
        const { from, to } = run[leg]!;
        const { lat2, lon2 } = geodesicOf(from, to).Position(along - before);

        stations.push({
          latitude: lat2!,
          longitude: lon2!,
          distance: passed + along,
          isFirst: step === 0,
        });
      }
      passed += runLength;
    }
  }

  return { stations, spacing };
}

/** A station as a result gives it: to about 10 cm. */
export const placeOf = ({ latitude, longitude, distance }: Station) => ({
  latitude: Number(latitude.toFixed(6)),
  longitude: Number(longitude.toFixed(6)),
  distanceMeters: Math.round(distance * 10) / 10,
});

/** The length of the stretches that have no height at one end or both. */
export function missingLength(stations: Station[], values: (number | null)[]): number {
  return stations.reduce(
    (sum, { distance }, at) =>
      at > 0 && (values[at] === null || values[at - 1] === null)
        ? sum + distance - stations[at - 1]!.distance
        : sum,
    0,
  );
}
