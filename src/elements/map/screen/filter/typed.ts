/** What someone means by the value that they typed into a condition. */
import type { FieldValues } from '../../../../data/query/field-values.ts';
import { numberOf } from '../../../../data/values.ts';
import { needsValue, type Condition } from './conditions.ts';

const ORDERING = ['atLeast', 'atMost', 'over', 'under'];
/** SQL compares these as dates, so that 2024-04-01 is 2024/4/1. */
const DATE = /^\s*\d{4}[-/]\d\d?[-/]\d\d?\b/;

/** Why a condition cannot be applied. */
export function faultOf(condition: Condition, known?: FieldValues) {
  const { test, value } = condition;
  if (!needsValue(test)) return undefined;
  if (!value.trim()) return 'noValue';

  const needsNumber = ORDERING.includes(test)
    ? known?.isMostlyNumeric
    : test !== 'contains' && known?.isNumeric;

  return needsNumber && Number.isNaN(numberOf(value)) ? 'noNumber' : undefined;
}

/**
 * "１,２００" is a number where it is compared by size, or with a field of numbers. A suggested text
 * stands for itself alone, and any other for all the ways of writing it.
 */
export function typed({ field, test, value }: Condition, known?: FieldValues): Condition {
  const isOrdering = ORDERING.includes(test);
  const number = numberOf(value);
  if (test === 'contains') return { field, test, value: value.trim() };

  if ((isOrdering || known?.isNumeric) && Math.abs(number) <= Number.MAX_SAFE_INTEGER) {
    return { field, test, value: String(number), isNumber: true };
  }

  return known?.values.includes(value)
    ? { field, test, value }
    : { field, test, value: value.trim(), isFolded: !isOrdering && !DATE.test(value) };
}
