/** Sorts features into classes by the values of one field. */
import { KasugaiError } from '../../../errors.ts';
import type { Phrase } from '../../../language.ts';
import { findName } from '../../../names.ts';
import type { Thematic } from '../../contract.ts';
import type { Dataset } from '../../dataset.ts';
import { naturalOrder } from '../../query/natural-order.ts';
import { excerpt, isEmpty, numberOf, textOf } from '../../values.ts';
import { placedIn } from '../groups.ts';
import { OTHER, type StyleClass } from '../renderer.ts';
import { breaksOf, rangeLabels, type Method } from './breaks.ts';

const DEFAULT_RANGES = 5;
const DEFAULT_CATEGORIES = 14;
/** A field is taken for numbers if this share of its values are; the rest are "-", "n/a" and such. */
const MOSTLY = 0.8;
/** With a method that needs numbers, a field is refused below this share. */
const HALF = 0.5;
const CODE = /^0\d+$/;
const MAX_LISTED_FIELDS = 12;
const NO_VALUE: StyleClass = { label: 'No value', phrase: { en: 'No value', ja: '値なし' } };

export interface Classification {
  field: string;
  isNumeric: boolean;
  /** From low to high. */
  ranked: StyleClass[];
  other?: StyleClass;
  noValue?: StyleClass;
  classOf: (feature: number) => StyleClass | undefined;
  warnings: Phrase[];
}

/** What classes were made of: the categories in the order of their colours, or the bounds of the ranges. */
export type Scheme = { keys: string[]; bounds?: never } | { bounds: number[]; keys?: never };

/** A layer's earlier schemes. They are kept, so that a filter or new data changes no colour's meaning. */
export type Schemes = Map<string, Scheme>;

/** Each of `wanted` stays where it was. A new one takes a free place, else that of one that has gone. */
function seated(wanted: string[], before: string[], most: number): string[] {
  const keys = [...before];

  for (const key of wanted.filter((one) => !before.includes(one))) {
    keys[keys.length < most ? keys.length : keys.findIndex((one) => !wanted.includes(one))] = key;
  }

  return keys;
}

/** The earlier bounds, stretched over all the values, unless there were fewer of them. */
function boundsOf(sorted: Float64Array, method: Method, count: number, before: number[] = []) {
  if (sorted.length === 0) return before;

  const fresh = [sorted[0]!, ...breaksOf(sorted, method, count)];
  if (before.length < fresh.length) return fresh;

  return [
    Math.min(before[0]!, fresh[0]!),
    ...before.slice(1, -1),
    Math.max(before.at(-1)!, fresh.at(-1)!),
  ];
}

/** A field's values on the map: how many there are, and those that are numbers. */
function survey({ attributes }: Dataset, field: string, features: number[]) {
  const column = attributes.column(field);
  const numbers: number[] = [];
  let [filled, hasCodes] = [0, false];

  for (const feature of features) {
    const value = column(feature);
    if (isEmpty(value)) continue;

    const number = numberOf(value);

    filled++;
    if (Number.isFinite(number)) numbers.push(number);
    hasCodes ||= typeof value === 'string' && CODE.test(value);
  }

  return { numbers, filled, hasCodes, share: numbers.length / (filled || 1) };
}

function notNumbers(
  dataset: Dataset,
  field: string,
  features: number[],
  isSize: boolean,
): KasugaiError {
  const numeric = dataset.attributes.fields
    .filter((one) => survey(dataset, one, features).share >= HALF)
    .slice(0, MAX_LISTED_FIELDS);
  const [en, ja] = [
    numeric.map((one) => `"${one}"`).join(', '),
    numeric.map((one) => `「${one}」`).join(''),
  ];

  if (isSize) {
    return new KasugaiError('invalidArguments', {
      en: `The field "${excerpt(field)}" does not hold numbers, so it cannot set the size.${en && ` Use one of ${en}.`}`,
      ja: `属性「${excerpt(field)}」の値は数値ではないため、大きさには使えません。${ja && `${ja}のいずれかを指定してください。`}`,
    });
  }

  return new KasugaiError('invalidArguments', {
    en: `The field "${excerpt(field)}" does not hold numbers. Use the method "categories"${en && `, or one of ${en}`}.`,
    ja: `属性「${excerpt(field)}」の値は数値ではありません。分類方法を categories に${ja && `するか、${ja}のいずれかを指定`}してください。`,
  });
}

function categories(
  { attributes }: Dataset,
  field: string,
  features: number[],
  most: number,
  before: string[] = [],
) {
  const column = attributes.column(field);
  const keyOf = (feature: number) => textOf(column(feature)).trim();
  const counts = new Map<string, number>();

  for (const key of features.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);

  const noValue = counts.delete('') ? { ...NO_VALUE } : undefined;
  const other = counts.size > most ? { ...OTHER } : undefined;
  const kept = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([key]) => key);
  const order = naturalOrder((at) => kept[at], kept.length, false);
  const keys = seated(
    Array.from(order, (at) => kept[at]!),
    before,
    most,
  );
  const byKey = new Map(keys.map((key): [string, StyleClass] => [key, { label: key }]));
  const warning = {
    en: `"${field}" has ${counts.size} different values. The ${most} most common have a class each, and the rest are "Other".`,
    ja: `「${field}」の値は ${counts.size} 種類あるため、多い順に ${most} 種類を分類し、残りを「その他」にまとめました。`,
  };

  return {
    ranked: [...byKey.values()],
    other,
    noValue,
    classOf: (feature: number) => (keyOf(feature) ? (byKey.get(keyOf(feature)) ?? other) : noValue),
    warnings: other ? [warning] : [],
  };
}

/** `needsNumbers`: with no method, a field of text is an error and not categories. */
export function classify(
  dataset: Dataset,
  name: string,
  options: Thematic,
  schemes: Schemes,
  needsNumbers = false,
): Classification {
  const { attributes } = dataset;
  const field = findName({ en: 'field', ja: '属性' }, name, attributes.fields);
  const features = placedIn(dataset);
  const { numbers, filled, hasCodes, share } = survey(dataset, field, features);
  const id = JSON.stringify([field, options.method, options.classes, needsNumbers]);
  const before = schemes.get(id);
  const isMeasure =
    needsNumbers || (share >= MOSTLY && !hasCodes && !before?.keys?.length) || !!before?.bounds;
  const method: Method | 'categories' = options.method ?? (isMeasure ? 'quantile' : 'categories');

  // A filter may leave no value, which is no reason to fail.
  if (method === 'categories' || (filled === 0 && !before?.bounds)) {
    const most = options.classes ?? DEFAULT_CATEGORIES;
    const classes = categories(dataset, field, features, most, before?.keys);
    schemes.set(id, { keys: classes.ranked.map(({ label }) => label!) });

    return { field, isNumeric: false, ...classes };
  }
  if (share < HALF && !before?.bounds) throw notNumbers(dataset, field, features, needsNumbers);

  const sorted = new Float64Array(numbers).sort();
  const limits = boundsOf(sorted, method, options.classes ?? DEFAULT_RANGES, before?.bounds);
  schemes.set(id, { bounds: limits });

  const breaks = limits.slice(1);
  const ranked = rangeLabels(limits, numbers.every(Number.isInteger)).map((label) => ({ label }));
  const noValue = numbers.length < features.length ? { ...NO_VALUE } : undefined;
  const column = attributes.column(field);
  const words = filled - numbers.length;
  const warning = {
    en: `"${field}" is not a number in ${words} of the features, which are shown as "No value".`,
    ja: `「${field}」が数値でない ${words} 件は、「値なし」として表示します。`,
  };

  const classOf = (feature: number) => {
    const value = numberOf(column(feature));

    return Number.isFinite(value) ? ranked[breaks.findIndex((bound) => value <= bound)] : noValue;
  };

  return { field, isNumeric: true, ranked, noValue, classOf, warnings: words > 0 ? [warning] : [] };
}
