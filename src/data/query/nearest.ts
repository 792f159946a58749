import { wrapLongitude } from '../../ellipsoid.ts';
import { outdated } from '../../shelter.ts';
import type { Nearest, NearestQuery, NearestRow, Position } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { TURN } from '../geometry/antimeridian.ts';
import {
  boxWithin,
  closestOnPart,
  cornersOf,
  isFarther,
  leastMeters,
  type Reach,
} from '../geometry/geodesic.ts';
import { EQUATOR_METERS } from '../geometry/mercator.ts';
import type { Shapes } from '../geometry/shapes.ts';
import { nearestShelters } from '../shelters/offers.ts';
import { passing } from './conditions.ts';
import { featureRow } from './feature-row.ts';

const FIRST_RADIUS_METERS = 250;
const RADIUS_GROWTH = 3;

interface Found extends Reach {
  feature: number;
}

/** The closest features so far, closest first. Of equals, the first in the file leads. */
class Ranking {
  readonly found: Found[] = [];

  constructor(private readonly limit: number) {}

  /** Nothing farther than this can enter. */
  get cutoff(): number {
    return this.found[this.limit - 1]?.meters ?? Infinity;
  }

  offer(next: Found): void {
    const { found } = this;
    const same = found.findIndex(({ feature }) => feature === next.feature);

    if (same >= 0 && found[same]!.meters <= next.meters) return;
    if (same >= 0) found.splice(same, 1);

    const before = found.findLastIndex(
      ({ meters, feature }) => (meters - next.meters || feature - next.feature) < 0,
    );
    found.splice(before + 1, 0, next);
    found.length = Math.min(found.length, this.limit);
  }
}

/** Widens a circle until it holds `limit` features, measuring only the parts that could count. */
function closest(shapes: Shapes, origin: Position, passes: Uint8Array, limit: number): Found[] {
  const { partFeatures } = shapes.arrays;
  const ranking = new Ranking(limit);
  const seen = new Uint8Array(shapes.partTotal);

  let radius = FIRST_RADIUS_METERS;

  for (;;) {
    const candidates: { part: number; least: number }[] = [];

    for (const { parts } of shapes.partsIn(boxWithin(origin, radius))) {
      for (const part of parts) {
        if (seen[part] || !passes[partFeatures[part]!]) continue;

        seen[part] = 1;
        candidates.push({ part, least: leastMeters(origin, ...cornersOf(shapes, part)) });
      }
    }

    for (const { part } of candidates.sort((a, b) => a.least - b.least)) {
      if (isFarther(origin, cornersOf(shapes, part), ranking.cutoff)) continue;
      ranking.offer({ ...closestOnPart(origin, shapes, part), feature: partFeatures[part]! });
    }

    // Written so that a position that is not a number also ends the search.
    if (!(radius < Math.min(ranking.cutoff, EQUATOR_METERS))) return ranking.found;
    radius = Math.min(radius * RADIUS_GROWTH, ranking.cutoff);
  }
}

const countOf = (passes: Uint8Array) => passes.reduce((sum, pass) => sum + pass, 0);

export function nearest(dataset: Dataset, query: NearestQuery): Nearest {
  const origin = { latitude: query.latitude, longitude: wrapLongitude(query.longitude) };
  const passes = passing(dataset, query.where);

  function rowsAmong(among: Uint8Array, most: number): NearestRow[] {
    const limit = Math.min(Math.floor(most), countOf(among));
    const found = limit > 0 ? closest(dataset.shapes, origin, among, limit) : [];
    const rows = found.map(({ feature, latitude, longitude, meters, departure }) => ({
      ...featureRow(dataset, feature, query.label),
      latitude,
      longitude: wrapLongitude(longitude),
      distanceMeters: meters,
      bearingDegrees: meters > 0 ? (departure + TURN) % TURN : 0,
    }));

    return query.isStale ? rows.map(outdated) : rows;
  }

  if (dataset.shelters) return nearestShelters(dataset.shelters, passes, query, rowsAmong);
  if (query.hazard) return { rows: [], matching: 0 };

  return { rows: rowsAmong(passes, query.limit), matching: countOf(passes) };
}
