/** Places at even steps along lines, which follow geodesics. */
import { pairs, range, sum } from 'd3-array';
import type { Position } from '../../data/contract.ts';
import { KasugaiError } from '../../errors.ts';
import { Track } from '../../fly/track.ts';

const SHORTEST_METERS = 0.1;

export interface Station extends Position {
  /** Metres along the lines. The way from the end of one line to the next is not counted. */
  distance: number;
  /** It begins a line. */
  isFirst: boolean;
}

const trackOf = (line: readonly Position[]) =>
  new Track(
    Float64Array.from(line.flatMap(({ longitude, latitude }) => [longitude, latitude, 0])),
    0,
  );

/** About `count` at most. Where corners are few, each is a station: one may have been put on a peak. */
export function stationsAlong(
  lines: readonly (readonly Position[])[],
  count: number,
  leastSpacing: number,
): { stations: Station[]; spacing: number } {
  const tracks = lines
    .filter((line) => line.length > 1)
    .map(trackOf)
    .filter(({ length }) => length > 0);
  const length = sum(tracks, (track) => track.length);
  if (length < SHORTEST_METERS) {
    throw new KasugaiError('invalidArguments', {
      en: 'The line has no length. Give two different places.',
      ja: '線に長さがありません。異なる 2 地点を指定してください。',
    });
  }

  const corners = tracks.map(({ distances }) => [...new Set(distances)]);
  const legs = sum(corners, (all) => all.length - 1);
  const keepsCorners = legs <= count / 4;
  const spacing = Math.max(leastSpacing, length / (keepsCorners ? count - legs : count));
  const stepsBetween = (from: number, to: number) => {
    const steps = Math.ceil((to - from) / spacing);

    return range(1, steps + 1).map((step) => from + ((to - from) * step) / steps);
  };
  const stations: Station[] = [];

  for (const [at, track] of tracks.entries()) {
    const passed = stations.at(-1)?.distance ?? 0;
    const stops = keepsCorners ? corners[at]! : [0, track.length];

    for (const along of [0, ...pairs(stops, stepsBetween).flat()]) {
      const { latitude, longitude } = track.at(along);

      stations.push({ latitude, longitude, distance: passed + along, isFirst: along === 0 });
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
  return sum(stations, ({ distance }, at) =>
    at > 0 && (values[at] === null || values[at - 1] === null)
      ? distance - stations[at - 1]!.distance
      : 0,
  );
}
