import type { Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { KINDS } from '../geometry/shapes.ts';

export interface Groups {
  groupOf: Uint32Array;
  /** The first feature of each group. */
  firsts: number[];
}

/** Sorts features into groups that agree in every column, so that a look is worked out once each. */
export function groupBy(columns: Column[], total: number): Groups {
  const groupOf = new Uint32Array(total);
  let firsts = total > 0 ? [0] : [];

  for (const column of columns) {
    const splits = firsts.map(() => new Map<unknown, number>());

    firsts = [];
    for (let feature = 0; feature < total; feature++) {
      const value = column(feature);
      const split = splits[groupOf[feature]!]!;
      let group = split.get(value);

      if (group === undefined) split.set(value, (group = firsts.push(feature) - 1));
      groupOf[feature] = group;
    }
  }

  return { groupOf, firsts };
}

/** The features on the map, from `first` up to `end`. */
export function placedIn({ shapes }: Dataset, first = 0, end = shapes.featureTotal): number[] {
  const features = [];
  for (let feature = first; feature < end; feature++)
    if (shapes.isPlaced(feature)) features.push(feature);

  return features;
}

/** The kind of geometry that most of some features have. */
export function mainKindOf({ shapes }: Dataset, features: number[]): number {
  const counts = KINDS.map(() => 0);
  for (const feature of features) counts[KINDS.indexOf(shapes.kindOf(feature))]!++;

  return counts.indexOf(Math.max(...counts));
}
