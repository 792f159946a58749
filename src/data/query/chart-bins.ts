/** Counts a column's numbers in bins with round edges. */
import { bisectRight, extent, median, range, tickStep } from 'd3-array';
import type { Bin } from '../../chart.ts';

/** More would be too narrow to press on a phone. */
const MAX_DEFAULT_BINS = 10;
/** Values that differ by less than this share of their size leave no room for edges. */
const LEAST_SPREAD = 1e-9;
/** Past this, arithmetic on edges overflows. */
const MAX_EXPONENT = 290;

const tidy = (edge: number) => Number(edge.toPrecision(15));

/** Multiples of 1, 2 or 5 times a power of ten, with the last one above `max`. */
function roundEdges(values: Float64Array, min: number, max: number): number[] {
  const sturges = Math.ceil(Math.log2(values.length)) + 1;
  const round = tickStep(min, max, Math.min(sturges, MAX_DEFAULT_BINS));
  const step = values.every(Number.isInteger) ? Math.max(round, 1) : round;
  // Division can be off by one either way, so the edges are chosen by comparing.
  const edges = range(Math.floor(min / step) - 1, Math.floor(max / step) + 3).map((multiple) =>
    tidy(multiple * step),
  );

  return edges.slice(bisectRight(edges, min) - 1, bisectRight(edges, max) + 1);
}

/** The roundest edges of exactly `count` bins, of which the first and the last are not empty. */
function countedEdges(min: number, max: number, count: number): number[] {
  for (let power = Math.ceil(Math.log10(max - min)); power > Math.log10(max - min) - 5; power--) {
    const unit = 10 ** power;
    const first = Math.floor(tidy(min / unit));
    const width = Math.ceil((tidy(max / unit) - first) / count);
    const edges = range(count + 1).map((edge) => tidy((first + edge * width) * unit));

    if (edges[0]! <= min && min < edges[1]! && edges.at(-2)! <= max && max <= edges.at(-1)!) {
      return edges;
    }
  }

  return [...range(count).map((edge) => min + ((max - min) / count) * edge), max];
}

function edgesOf(values: Float64Array, min: number, max: number, count?: number): number[] {
  const size = Math.max(Math.abs(min), Math.abs(max));
  if (max - min <= size * LEAST_SPREAD || Math.abs(Math.log10(size)) > MAX_EXPONENT)
    return [min, max];

  return count ? countedEdges(min, max, count) : roundEdges(values, min, max);
}

export function binsOf(values: Float64Array, count?: number) {
  const [min, max] = extent(values);
  if (min === undefined) return { bins: [], summary: { count: 0 } };

  const edges = edgesOf(values, min, max, count);
  const bins = edges.slice(1).map((to, bin): Bin => ({ from: edges[bin]!, to, count: 0 }));
  let sum = 0;

  for (const value of values) {
    bins[bisectRight(edges, value, 1, bins.length) - 1]!.count++;
    sum += value;
  }
  if (max === edges.at(-1)) bins.at(-1)!.closed = true;

  const mean = sum / values.length;

  return { bins, summary: { count: values.length, min, max, mean, median: median(values) } };
}
