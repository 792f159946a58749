/** The order in which people expect a column's values: 2 before 10, and kana as in a dictionary. */
import type { Column } from '../attributes.ts';
import { isEmpty, numberOf, textOf } from '../values.ts';

const collator = new Intl.Collator('ja', { numeric: true });

/** Writes into `keys` the place of each feature's text among the distinct texts. */
function rankTexts(featuresByText: Map<string, number[]>, keys: Float64Array) {
  [...featuresByText.keys()].sort(collator.compare).forEach((text, rank) => {
    for (const feature of featuresByText.get(text)!) keys[feature] = rank;
  });
}

/**
 * Every feature, sorted by its value. Numbers, and texts that spell one, come before other texts.
 * Empty values are last in both directions, and equal values keep the order of the file.
 */
export function naturalOrder(column: Column, total: number, descending: boolean): Uint32Array {
  const keys = new Float64Array(total);
  const featuresByText = new Map<string, number[]>();
  const numbers: number[] = [];
  const texts: number[] = [];
  const empties: number[] = [];

  for (let feature = 0; feature < total; feature++) {
    const value = column(feature);

    if (isEmpty(value)) empties.push(feature);
    else if (Number.isFinite((keys[feature] = numberOf(value)))) numbers.push(feature);
    else {
      const text = textOf(value).trim();

      texts.push(feature);
      if (!featuresByText.get(text)?.push(feature)) featuresByText.set(text, [feature]);
    }
  }
  rankTexts(featuresByText, keys);

  // Integers of more digits than a double holds can differ although their keys do not.
  const byDigits = (a: number, b: number) =>
    Math.abs(keys[a]!) > Number.MAX_SAFE_INTEGER
      ? Math.sign(keys[a]!) * collator.compare(textOf(column(a)), textOf(column(b)))
      : 0;
  const direction = descending ? -1 : 1;
  const [first, second] = (descending ? [texts, numbers] : [numbers, texts]).map((features) =>
    features.sort((a, b) => direction * (keys[a]! - keys[b]! || byDigits(a, b))),
  );

  return new Uint32Array(first!.concat(second!, empties));
}
