import type { Bbox } from '../contract.ts';
import { HALF_TURN, POLE } from '../geometry/antimeridian.ts';

/** EPSG's transformation 15484. The library's own is the one for Korea. */
export const TOKYO_DATUM = '+ellps=bessel +towgs84=-146.414,507.337,680.507';
/** JGD2000, JGD2011, NAD83 and ETRS89 differ from WGS 84 by less than a map shows. */
const WORLD_DATUM = '+ellps=GRS80 +towgs84=0,0,0';

/** Degrees on those datums, and on their like in Australia, New Zealand, China, Korea and elsewhere. */
export const WGS_84_CODES = [
  4326, 4979, 4269, 4258, 4612, 4947, 6667, 6668, 6696, 6697, 3824, 4167, 4171, 4283, 4490, 4617,
  4619, 4674, 4737, 7844,
];
const TOKYO_CODES = [4301, 6700, 7414];
const WEB_MERCATOR_CODES = [3857, 3785, 900913, 102100, 102113];

/** Japan's plane rectangular zones I to XIX: the origin in degrees and minutes, and the land. */
const ZONES: [latitude: number, longitude: number, minutes: number, area: Bbox][] = [
  [33, 129, 30, [128.1, 26.9, 130.5, 34.8]],
  [33, 131, 0, [129.7, 30.1, 132.1, 34]],
  [36, 132, 10, [130.8, 33.7, 133.5, 36.4]],
  [33, 133, 30, [131.9, 32.6, 134.9, 34.6]],
  [36, 134, 20, [133.1, 34.1, 135.5, 35.8]],
  [36, 136, 0, [134.8, 33.4, 137, 36.4]],
  [36, 137, 10, [136.2, 34.5, 137.9, 37.9]],
  [36, 138, 30, [137.3, 34.5, 140, 38.6]],
  [36, 139, 50, [138.3, 29.3, 141.2, 38]],
  [40, 140, 50, [139.4, 37.7, 142.2, 41.6]],
  [44, 140, 15, [139.3, 41.3, 141.5, 43.5]],
  [44, 142, 15, [140.8, 41.9, 143.7, 45.6]],
  [44, 144, 15, [142.6, 41.8, 145.9, 44.6]],
  [26, 142, 0, [140.8, 24.2, 142.4, 27.8]],
  [26, 127, 30, [126.6, 26, 128.4, 27.9]],
  [26, 124, 0, [122.8, 23.9, 125.6, 26]],
  [26, 131, 0, [131.1, 24.4, 131.4, 26.1]],
  [20, 136, 0, [136, 20.3, 136.2, 20.5]],
  [26, 154, 0, [153.9, 24.2, 154.1, 24.4]],
];
const MINUTES_PER_DEGREE = 60;
const UTM_ZONE_DEGREES = 6;

/** Codes that count through zones, the first code being that of the first zone. */
type Series = [firstCode: number, firstZone: number, lastZone: number, datum: string];

const PLANE_SERIES: Series[] = [
  [2443, 1, 19, WORLD_DATUM],
  [6669, 1, 19, WORLD_DATUM],
  // JGD2011 with heights.
  [10162, 1, 13, WORLD_DATUM],
  [30161, 1, 19, TOKYO_DATUM],
];
const UTM_SERIES: Series[] = [
  [32601, 1, 60, '+datum=WGS84'],
  [32701, 1, 60, '+south +datum=WGS84'],
  [3092, 51, 55, TOKYO_DATUM],
  [3097, 51, 55, WORLD_DATUM],
  [6688, 51, 55, WORLD_DATUM],
  [25828, 28, 38, WORLD_DATUM],
  [26901, 1, 23, WORLD_DATUM],
];

function zoneIn(series: Series[], code: number) {
  return series
    .map(([firstCode, first, last, datum]) => ({
      zone: code - firstCode + first,
      first,
      last,
      datum,
    }))
    .find(({ zone, first, last }) => zone >= first && zone <= last);
}

/** Where a plane rectangular or UTM zone is used. Undefined for any other system. */
export function areaOfCode(code: number): { area: Bbox; isPlane: boolean } | undefined {
  const plane = zoneIn(PLANE_SERIES, code);
  if (plane) return { area: ZONES[plane.zone - 1]![3], isPlane: true };

  const utm = zoneIn(UTM_SERIES, code);
  if (!utm) return undefined;

  // Maps often run on into the zones on either side.
  const west = (utm.zone - 2) * UTM_ZONE_DEGREES - HALF_TURN;

  return { area: [west, -POLE, west + 3 * UTM_ZONE_DEGREES, POLE], isPlane: false };
}

/** What proj4 needs to know of an EPSG code, if it is one of ours. */
export function definitionOfCode(code: number): string | undefined {
  if (WEB_MERCATOR_CODES.includes(code)) return 'EPSG:3857';
  if (TOKYO_CODES.includes(code)) return `+proj=longlat ${TOKYO_DATUM}`;

  const utm = zoneIn(UTM_SERIES, code);
  if (utm) return `+proj=utm +zone=${utm.zone} ${utm.datum}`;

  const plane = zoneIn(PLANE_SERIES, code);
  if (!plane) return undefined;

  const [latitude, degrees, minutes] = ZONES[plane.zone - 1]!;
  const longitude = degrees + minutes / MINUTES_PER_DEGREE;

  return `+proj=tmerc +lat_0=${latitude} +lon_0=${longitude} +k=0.9999 ${plane.datum}`;
}
