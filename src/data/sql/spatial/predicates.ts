/** How two geometries lie to each other, in the plane. Boxes settle most cases. */
import DistanceOp from 'jsts/org/locationtech/jts/operation/distance/DistanceOp.js';
import RelateOp from 'jsts/org/locationtech/jts/operation/relate/RelateOp.js';
import IsValidOp from 'jsts/org/locationtech/jts/operation/valid/IsValidOp.js';
import { encloses } from '../../geometry/box.ts';
import { EXTERIOR, INTERIOR, type Jts } from '../../jts/jts.ts';
import { measurable, type Figure } from '../engine/figure.ts';
import { routine } from '../functions/routine.ts';
import { isEmpty, locatorIn, withJts } from './jts.ts';

type Test = (a: Figure, b: Figure) => boolean;

export const isPoint = ({ box }: Figure) => box.minX === box.maxX && box.minY === box.maxY;
const isArea = (figure: Figure) => !isPoint(figure) && figure.geometry.type.endsWith('Polygon');
const placeIn = (area: Figure, { box }: Figure) => locatorIn(area)(box.minX, box.minY);

function boxesMeet({ box: a }: Figure, { box: b }: Figure, reach = 0): boolean {
  return (
    a.minX - b.maxX <= reach &&
    b.minX - a.maxX <= reach &&
    a.minY - b.maxY <= reach &&
    b.minY - a.maxY <= reach
  );
}

function isInRectangle(inner: Figure, outer: Figure): boolean {
  return (
    encloses(outer.box, inner.box) &&
    !isPoint(outer) &&
    withJts([outer], (shape) => shape.isRectangle())
  );
}

const related =
  (test: (a: Jts, b: Jts) => unknown): Test =>
  (a, b) =>
    boxesMeet(a, b) && withJts([a, b], test);

function intersects(a: Figure, b: Figure): boolean {
  if (!boxesMeet(a, b)) return false;
  if (isInRectangle(a, b) || isInRectangle(b, a)) return true;
  if (isPoint(a) && isArea(b)) return placeIn(b, a) !== EXTERIOR;
  if (isPoint(b) && isArea(a)) return placeIn(a, b) !== EXTERIOR;

  // Unlike relating, measuring takes collections and shapes that cross themselves.
  return withJts([a, b], (x, y) => DistanceOp.isWithinDistance(x, y, 0));
}

function contains(a: Figure, b: Figure): boolean {
  if (isEmpty(b) || !encloses(a.box, b.box)) return false;

  return isPoint(b) && isArea(a) ? placeIn(a, b) === INTERIOR : withJts([a, b], RelateOp.contains);
}

function covers(a: Figure, b: Figure): boolean {
  if (isEmpty(b) || !encloses(a.box, b.box)) return false;

  return isPoint(b) ? intersects(a, b) : withJts([a, b], RelateOp.covers);
}

function distance(a: Figure, b: Figure): number {
  [a, b].forEach(measurable);
  if (isPoint(a) && isPoint(b)) return Math.hypot(a.box.minX - b.box.minX, a.box.minY - b.box.minY);

  return isEmpty(a) || isEmpty(b) ? NaN : withJts([a, b], DistanceOp.distance);
}

const predicate = (test: Test) => routine('geometry geometry -> boolean', test);

export const PREDICATES = {
  st_intersects: predicate(intersects),
  st_disjoint: predicate((a, b) => !intersects(a, b)),
  st_intersects_extent: predicate(boxesMeet),
  st_contains: predicate(contains),
  st_within: predicate((a, b) => contains(b, a)),
  st_covers: predicate(covers),
  st_coveredby: predicate((a, b) => covers(b, a)),
  st_touches: predicate(related(RelateOp.touches)),
  st_crosses: predicate(related(RelateOp.crosses)),
  st_overlaps: predicate(related(RelateOp.overlaps)),
  st_equals: predicate(related(RelateOp.equalsTopo)),
  st_distance: routine('geometry geometry -> number', distance),
  st_dwithin: routine(
    'geometry geometry number -> boolean',
    (a: Figure, b: Figure, reach: number) =>
      boxesMeet(measurable(a), measurable(b), reach) && distance(a, b) <= reach,
  ),
  st_isempty: routine('geometry -> boolean', isEmpty),
  st_isvalid: routine('geometry -> boolean', (figure: Figure) =>
    withJts<boolean>([figure], (shape) => new IsValidOp(shape).isValid()),
  ),
};
