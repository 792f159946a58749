import { ckmeans } from 'simple-statistics';
import type { METHODS } from '../../../palettes.ts';

/** Natural breaks are sought among this many values, evenly spread through the sorted ones. */
const MAX_SAMPLE = 5_000;
/** Enough to hide the error of floating point, and to leave every value as it was written. */
const DIGITS = 12;

export type Method = Exclude<(typeof METHODS)[number], 'categories'>;

function inner(sorted: Float64Array, method: Method, count: number): number[] {
  const [least, most] = [sorted[0]!, sorted.at(-1)!];
  const steps = Array.from({ length: count - 1 }, (_, at) => at + 1);
  if (method === 'quantile')
    return steps.map((step) => sorted[Math.ceil((step * sorted.length) / count) - 1]!);
  if (method === 'equal') {
    return steps.map((step) =>
      Number((least + ((most - least) * step) / count).toPrecision(DIGITS)),
    );
  }

  const size = Math.min(sorted.length, MAX_SAMPLE);
  const sample = Array.from(
    { length: size },
    (_, at) => sorted[Math.round((at * (sorted.length - 1)) / (size - 1 || 1))]!,
  );

  return ckmeans(sample, Math.min(count, new Set(sample).size)).map((cluster) => cluster.at(-1)!);
}

/** The rising upper bounds, each included, of up to `count` classes of sorted values. */
export function breaksOf(sorted: Float64Array, method: Method, count: number): number[] {
  const most = sorted.at(-1)!;

  return [...new Set(inner(sorted, method, count).filter((bound) => bound < most)), most];
}

/** Bounds as text, with as few digits as tell them apart. */
function boundLabels(bounds: number[]): string[] {
  for (let digits = 3; ; digits++) {
    const format = new Intl.NumberFormat('en', {
      maximumSignificantDigits: digits,
      maximumFractionDigits: 0,
      roundingPriority: 'morePrecision',
      // Years are written without a comma.
      useGrouping: bounds.some((bound) => Math.abs(bound) >= 10_000),
    });
    const labels = bounds.map((bound) => format.format(bound));

    if (digits === DIGITS || new Set(labels).size === new Set(bounds).size) return labels;
  }
}

/** A label for each class between the bounds. Of whole numbers, no two classes name the same one. */
export function rangeLabels(bounds: number[], areWhole: boolean): string[] {
  const step = areWhole && bounds.every(Number.isInteger) ? 1 : 0;
  const ends = bounds.slice(1).flatMap((to, at) => [bounds[at]! + (at > 0 ? step : 0), to]);
  const labels = boundLabels(ends);

  return bounds.slice(1).map((_, at) => [...new Set(labels.slice(2 * at, 2 * at + 2))].join(' – '));
}
