/** How two geometries lie to each other on the earth. Distances are geodesic, in metres. */
import { chord } from '../../../../ellipsoid.ts';
import { POLE, TURN } from '../../../geometry/antimeridian.ts';
import { areWithin, metersBetween } from '../../../geometry/between.ts';
import { chordWithin, metersApart } from '../../../geometry/geodesic.ts';
import { INSIDE } from '../../../geometry/edge-bands.ts';
import { locatorOf, polygonCovers } from '../../../geometry/point-in-polygon.ts';
import { POLYGON } from '../../../geometry/shapes.ts';
import type { Figure } from '../../engine/figure.ts';
import { routine, type Routine } from '../../functions/routine.ts';
import { isEmpty } from '../jts.ts';
import { isPoint, PREDICATES } from '../predicates.ts';
import { forgiving, onEarth, placed } from './placed.ts';
import { flipped } from './systems.ts';

/** Far more than a chord's rounding. */
const DOUBT_METERS = 1e-3;

type Test = (a: Figure, b: Figure) => boolean;

/** Where a point lies against an area. */
type Place = 'outside' | 'border' | 'inside';

function positionOf(point: Figure) {
  const { minX, minY } = onEarth(point).box;

  return { longitude: minX, latitude: minY };
}

/** Undefined unless they are a point and nothing but polygons. */
function placeIn(area: Figure, point: Figure): Place | undefined {
  if (!isPoint(point) || isPoint(area)) return undefined;

  const [{ arrays }, feature] = placed(area);
  const { longitude, latitude } = positionOf(point);
  let place: Place = 'outside';

  for (let part = arrays.partStart[feature]!; part < arrays.partStart[feature + 1]!; part++) {
    if (arrays.partKinds[part] !== POLYGON) return undefined;
    if (!polygonCovers(arrays, part, longitude, latitude)) continue;

    const x = longitude + TURN * Math.ceil((arrays.partBoxes[part * 4]! - longitude) / TURN);
    if (locatorOf(arrays, part).locate(x, latitude) === INSIDE) return 'inside';
    place = 'border';
  }

  return place;
}

function isWithin(a: Figure, b: Figure, meters: number): boolean {
  if (meters < 0 || isEmpty(a) || isEmpty(b)) return false;
  if (!isPoint(a) || !isPoint(b)) return areWithin(...placed(a), ...placed(b), meters);

  const [from, to] = [positionOf(a), positionOf(b)];
  const straight = chord(from, to);

  // The chord settles all but the pairs that are about that far apart.
  if (Math.abs(straight - meters) > DOUBT_METERS + meters - chordWithin(meters))
    return straight < meters;

  return metersApart(from, to) <= meters;
}

function distance(a: Figure, b: Figure): number | null {
  if (isEmpty(a) || isEmpty(b)) return null;

  return isPoint(a) && isPoint(b)
    ? metersApart(positionOf(a), positionOf(b))
    : metersBetween(...placed(a), ...placed(b));
}

const intersects: Test = (a, b) => {
  const place = placeIn(a, b) ?? placeIn(b, a);

  return place ? place !== 'outside' : isWithin(a, b, 0);
};

/** A test that JTS makes, of figures that meet. */
function related({ run }: Routine): Test {
  const test = forgiving((figures) => (run as Test)(figures[0]!, figures[1]!));

  return (a, b) => intersects(a, b) && test([a, b]);
}

const [containing, covering, touching] = [
  PREDICATES.st_contains,
  PREDICATES.st_covers,
  PREDICATES.st_touches,
].map(related) as [Test, Test, Test];

const contains: Test = (a, b) => {
  const place = placeIn(a, b);

  return place ? place === 'inside' : containing(a, b);
};

const covers: Test = (a, b) => (isPoint(b) ? intersects(a, b) : covering(a, b));

const touches: Test = (a, b) => {
  const place = placeIn(a, b) ?? placeIn(b, a);

  return place ? place === 'border' : touching(a, b);
};

/** DuckDB's functions for the earth take the latitude first, and PostGIS's the longitude. */
export function inEitherOrder(figures: Figure[]): Figure[] {
  const hasFlipped = figures.some(({ system }) => system === 'flipped');

  return figures.map((figure) => {
    const { box, system } = figure;
    const isLatitudeFirst =
      box.minY < -POLE || box.maxY > POLE || (hasFlipped && (system ?? 'flipped') === 'flipped');

    return isLatitudeFirst && box.minX >= -POLE && box.maxX <= POLE ? flipped(figure) : figure;
  });
}

const pair = (a: Figure, b: Figure) => inEitherOrder([a, b]) as [Figure, Figure];
const predicate = (test: Test) => routine('geometry geometry -> boolean', test);

/** PostGIS's last argument chooses a sphere or a spheroid. It is always WGS 84 here. */
export const EARTH_RELATIONS = {
  st_intersects: predicate(intersects),
  st_disjoint: predicate((a, b) => !intersects(a, b)),
  st_contains: predicate(contains),
  st_within: predicate((a, b) => contains(b, a)),
  st_covers: predicate(covers),
  st_coveredby: predicate((a, b) => covers(b, a)),
  st_touches: predicate(touches),
  st_crosses: predicate(related(PREDICATES.st_crosses)),
  st_overlaps: predicate(related(PREDICATES.st_overlaps)),
  st_equals: predicate(related(PREDICATES.st_equals)),

  'st_distance st_distancesphere st_distancespheroid': routine(
    'geometry geometry any? -> number',
    distance,
  ),
  st_dwithin: routine('geometry geometry number boolean? -> boolean', isWithin),
  'st_distance_sphere st_distance_spheroid': routine(
    'geometry geometry any? -> number',
    (a: Figure, b: Figure) => distance(...pair(a, b)),
  ),
  st_dwithin_spheroid: routine(
    'geometry geometry number -> boolean',
    (a: Figure, b: Figure, meters: number) => isWithin(...pair(a, b), meters),
  ),
};
