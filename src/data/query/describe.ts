import type { FieldDescription } from '../contract.ts';
import { featuresOf, perDataset, type Dataset } from '../dataset.ts';
import { isEmpty, numberOf } from '../values.ts';

const COMMON_VALUES = 8;

type Tally = FieldDescription['common'][number];

function mostCommon(tallies: Tally[]): Tally[] {
  const top: Tally[] = [];

  for (const tally of tallies) {
    if (tally.count <= (top[COMMON_VALUES - 1]?.count ?? 0)) continue;

    top.splice(top.findLastIndex(({ count }) => count >= tally.count) + 1, 0, tally);
    top.length = Math.min(top.length, COMMON_VALUES);
  }

  return top;
}

function typeOf(tallies: Tally[]): FieldDescription['type'] {
  const [type = 'empty', other] = new Set(tallies.map(({ value }) => typeof value));

  return other ? 'mixed' : (type as FieldDescription['type']);
}

/** The range of a field whose every value is a number, or spells one. */
function rangeOf(tallies: Tally[]): Pick<FieldDescription, 'min' | 'max'> {
  let min = Infinity;
  let max = -Infinity;

  for (const { value } of tallies) {
    const number = numberOf(value);
    if (Number.isNaN(number)) return {};

    min = Math.min(min, number);
    max = Math.max(max, number);
  }

  return tallies.length > 0 ? { min, max } : {};
}

function describeField(dataset: Dataset, name: string): FieldDescription {
  const column = dataset.attributes.column(name);
  const plain = new Map<unknown, Tally>();
  const nested = new Map<unknown, Tally>();
  let empty = 0;

  for (const feature of featuresOf(dataset)) {
    const value = column(feature);
    if (isEmpty(value)) {
      empty++;
      continue;
    }

    const isNested = typeof value === 'object';
    const seen = isNested ? nested : plain;
    const key = isNested ? JSON.stringify(value) : value;
    const tally = seen.get(key);
    if (tally) tally.count++;
    else seen.set(key, { value, count: 1 });
  }

  const tallies = [...plain.values(), ...nested.values()];

  return {
    name,
    type: typeOf(tallies),
    empty,
    distinct: tallies.length,
    common: mostCommon(tallies),
    ...rangeOf(tallies),
  };
}

/** Every field, over all features: those without a geometry too. */
export const describe = perDataset((dataset) =>
  dataset.attributes.fields.map((name) => describeField(dataset, name)),
);
