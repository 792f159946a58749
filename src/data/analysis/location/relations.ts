/** Tests of one layer's features against the whole of another. */
import { areWithin, Figure } from '../../geometry/between.ts';
import type { Shapes } from '../../geometry/shapes.ts';
import { featuresAround, placedOf, pointOf } from './placed.ts';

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
