import { KasugaiError } from '../../errors.ts';
import { notFound } from '../../names.ts';
import { fold } from '../../text.ts';
import type { Condition } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { isEmpty, numberOf, textOf } from '../values.ts';
import { fieldNamed } from './title.ts';

/** Which orders of a value against the wanted one each operator accepts. NaN: they have no order. */
const ACCEPTS = {
  '=': (order: number) => order === 0,
  '!=': (order: number) => order !== 0,
  '<': (order: number) => order < 0,
  '<=': (order: number) => order <= 0,
  '>': (order: number) => order > 0,
  '>=': (order: number) => order >= 0,
};
const MAX_REMEMBERED_VALUES = 10_000;

function orderAgainst(wanted: unknown): (value: unknown) => number {
  const number = numberOf(wanted);
  const text = fold(textOf(wanted));

  // Codes too long for a number to hold are compared by their digits.
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return (value) => numberOf(value) - number;

  return (value) => {
    const folded = fold(textOf(value));
    if (folded === text) return 0;

    return folded === '' ? NaN : folded < text ? -1 : 1;
  };
}

function testOf({ field, op, value: wanted }: Condition): (value: unknown) => boolean {
  if (op === 'empty') return isEmpty;
  if (op === 'notEmpty') return (value) => !isEmpty(value);
  if (wanted === undefined) {
    throw new KasugaiError('invalidArguments', {
      en: `The condition "${field} ${op}" needs a value.`,
      ja: `条件「${field} ${op}」には値が必要です。`,
    });
  }

  if (op === 'contains') {
    const text = fold(textOf(wanted));

    return (value) => fold(textOf(value)).includes(text);
  }

  const orderOf = orderAgainst(wanted);

  return (value) => ACCEPTS[op](orderOf(value));
}

/** 1 for each feature that has a geometry and meets all the conditions. */
export function passing(dataset: Dataset, conditions: Condition[]): Uint8Array {
  const { shapes, attributes } = dataset;
  const passes = new Uint8Array(shapes.featureTotal).map((_, index) => +shapes.isPlaced(index));

  for (const condition of conditions) {
    const field = fieldNamed(dataset, condition.field);
    if (field === undefined) {
      throw notFound({ en: 'field', ja: '属性' }, condition.field, attributes.fields);
    }

    const column = attributes.column(field);
    const test = testOf(condition);
    // Folding is slow, and most fields have few distinct values.
    const verdicts = new Map<unknown, boolean>();

    for (let feature = 0; feature < passes.length; feature++) {
      if (!passes[feature]) continue;

      const value = column(feature);
      const verdict = verdicts.get(value) ?? test(value);
      if (verdicts.size < MAX_REMEMBERED_VALUES) verdicts.set(value, verdict);
      passes[feature] = +verdict;
    }
  }

  return passes;
}
