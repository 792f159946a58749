import type { Dataset } from '../dataset.ts';
import { isEmpty, numberOf, textOf } from '../values.ts';
import { naturalOrder } from './natural-order.ts';

const MAX_VALUES = 200;

export interface FieldValues {
  /** The first distinct ones, in natural order. */
  values: string[];
  isNumeric: boolean;
  /** At least half of the rows up to the last of `values` are or spell numbers, blanks aside. */
  isMostlyNumeric: boolean;
}

/** What a filter on the field could ask for, and so whatever the present filter leaves out. */
export function fieldValues({ attributes, shapes }: Dataset, field: string): FieldValues {
  const column = attributes.column(field);
  const counts = new Map<unknown, number>();

  for (let feature = 0; feature < shapes.featureTotal && counts.size < MAX_VALUES; feature++) {
    const value = column(feature);
    if (isEmpty(value)) continue;

    const key = typeof value === 'number' ? value : textOf(value);

    counts.set(key, (counts.get(key) ?? 0) + 1);
  }

  const found = [...counts.keys()];
  const rowsOf = (values: unknown[]) =>
    values.reduce<number>((sum, one) => sum + counts.get(one)!, 0);
  const numbers = rowsOf(found.filter((value) => Number.isFinite(numberOf(value))));
  const order = naturalOrder((place) => found[place], found.length, false);

  return {
    values: Array.from(order, (place) => textOf(found[place])),
    isNumeric: found.length > 0 && found.every((value) => typeof value === 'number'),
    isMostlyNumeric: numbers > 0 && 2 * numbers >= rowsOf(found),
  };
}
