import type { Dataset } from '../dataset.ts';
import { isEmpty, textOf } from '../values.ts';
import { naturalOrder } from './natural-order.ts';

const MAX_VALUES = 200;

export interface FieldValues {
  /** The first distinct ones, in natural order. */
  values: string[];
  isNumeric: boolean;
}

/** What a filter on the field could ask for, and so whatever the present filter leaves out. */
export function fieldValues({ attributes, shapes }: Dataset, field: string): FieldValues {
  const column = attributes.column(field);
  const distinct = new Set<unknown>();

  for (let feature = 0; feature < shapes.featureTotal && distinct.size < MAX_VALUES; feature++) {
    const value = column(feature);

    if (!isEmpty(value)) distinct.add(typeof value === 'number' ? value : textOf(value));
  }

  const found = [...distinct];
  const order = naturalOrder((place) => found[place], found.length, false);

  return {
    values: Array.from(order, (place) => textOf(found[place])),
    isNumeric: found.length > 0 && found.every((value) => typeof value === 'number'),
  };
}
