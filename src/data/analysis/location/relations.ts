/** Tests of one layer's features against the whole of another. */
import type { Progress } from '../../contract.ts';
import { areWithin, Figure } from '../../geometry/between.ts';
import { pointsInAreas } from '../../geometry/points-in-areas.ts';
import { POLYGON, type Shapes } from '../../geometry/shapes.ts';
import { featuresAround, placedOf, pointOf, splitPoints } from './placed.ts';

/** The feature of the other layer that one is picked for, and how far away that is. */
export interface Match {
  other: number;
  meters: number;
}

export type Matcher = (feature: number) => Match | undefined;

/** Within one layer, no feature is set against itself. */
export interface Pair {
  shapes: Shapes;
  others: Shapes;
  isSameLayer?: boolean;
}

/** Gives the nearest of the others, if it is within the limit. */
export function nearestIn({ shapes, others, isSameLayer }: Pair) {
  const whole = new Figure(others);

  return (feature: number, limit: number): Match | undefined => {
    const except = isSameLayer ? feature : undefined;
    const found = new Figure(shapes, feature).approach(whole, { limit, except });

    return found && { other: others.arrays.partFeatures[found.part]!, meters: found.meters };
  };
}

/** Points against polygons are all located at once. Undefined for other layers. */
export function pointsAgainstAreas(
  { shapes, others }: Pair,
  isDisjoint: boolean,
  report: (progress: Progress) => void,
): Matcher | undefined {
  const { points, others: rest } = splitPoints(shapes);
  const isAllAreas = others.parts.every((part) => others.arrays.partKinds[part] === POLYGON);
  if (rest.length > 0 || !isAllAreas) return undefined;

  const homes = new Int32Array(shapes.featureTotal).fill(-1);
  const visit = (area: number, found: Uint32Array) =>
    found.forEach((point) => (homes[points.features[point]!] = area));

  pointsInAreas(points.grid, others, visit, report);

  return (feature) =>
    homes[feature]! < 0 === isDisjoint ? { other: homes[feature]!, meters: 0 } : undefined;
}

export function apartFrom(pair: Pair, meters: number): Matcher {
  const nearest = nearestIn(pair);

  return (feature) => {
    const found = nearest(feature, meters > 0 ? Infinity : 0) ?? { other: -1, meters: NaN };

    return found.meters <= meters ? undefined : found;
  };
}

export async function enclosing(pair: Pair, relation: 'within' | 'contains'): Promise<Matcher> {
  const { shapes, others, isSameLayer } = pair;
  const [outer, inner] = relation === 'within' ? [others, shapes] : [shapes, others];
  // A single point is inside whatever it meets, and needs none of the code that cuts shapes.
  const isPoint = (feature: number) => pointOf(inner, feature) >= 0;
  const test = placedOf(inner).every(isPoint)
    ? undefined
    : (await import('./covers.ts')).coverTest(outer, inner);
  const covers = (a: number, b: number) =>
    isPoint(b) ? areWithin(inner, b, outer, a, 0) : test!(a, b);

  return (feature) => {
    const other = featuresAround(shapes, feature, others)
      .filter((one) => !isSameLayer || one !== feature)
      .find((one) => (relation === 'within' ? covers(one, feature) : covers(feature, one)));

    return other === undefined ? undefined : { other, meters: 0 };
  };
}
