/** Places a query's rows along a line chart's axis, and thins them if they are many. */
import { MAX_POINTS, type LineChart } from '../../chart.ts';
import { toIsoDate } from '../../dates.ts';
import type { Phrase } from '../../language.ts';
import type { Column } from '../attributes.ts';
import type { SqlTable } from '../sql/contract.ts';
import { momentIn } from '../sql/moments.ts';
import { excerpt } from '../values.ts';
import { areMostly, counted, figureOf, labelOf, sampleOf, unplottable } from './chart-columns.ts';

/** 202404 and 20240401 are dates. A year alone is as well placed as a number. */
const PACKED_DATE = /^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?$/;
const PACKED_MONTH = /^(\d{4})(\d\d)$/;
/** As text, 2024.10 is October. As a number it may be anything. */
const DOTTED_MONTH = /^(19|20)\d\d\.(0?[1-9]|1[0-2])$/;
const ZONE = /(Z|[+-]\d\d:\d\d)$/;

/** As the clock in the cell shows it, whatever its zone. A fiscal year stands at its year. */
function timeOf(cell: unknown): number | null {
  const text = labelOf(cell).trim();
  const moment = momentIn(text);
  if (moment !== null) return moment;

  const iso = toIsoDate(text.replace(PACKED_MONTH, '$1-$2').replace(/年度$/, '年'));

  return iso ? Date.parse(iso.includes('T') ? `${iso.replace(ZONE, '')}Z` : iso) : null;
}

/** Numbers labels as they first appear. */
function inOrder() {
  const places = new Map<string, number>();

  return (cell: unknown) => {
    const label = labelOf(cell);
    if (!places.has(label)) places.set(label, places.size);

    return places.get(label)!;
  };
}

function scaleOf(cells: unknown[]): LineChart['scale'] {
  if (cells.length === 0) return 'order';
  if (cells.every((cell) => PACKED_DATE.test(labelOf(cell)))) return 'time';
  if (cells.every((cell) => typeof cell === 'string' && DOTTED_MONTH.test(cell))) return 'time';
  if (areMostly(cells, figureOf)) return 'number';

  return areMostly(cells, timeOf) ? 'time' : 'order';
}

/** Keeps both ends, and each series' lowest and highest row in each stretch of the axis. */
function thinned(rows: number[], places: Float64Array, series: Column[]): number[] {
  const stretches = Math.floor((MAX_POINTS - 2) / (2 * series.length));
  const [first, last] = [places[rows[0]!]!, places[rows.at(-1)!]!];
  const stretchOf = (row: number) =>
    Math.min(stretches - 1, Math.floor(((places[row]! - first) / (last - first)) * stretches));
  const kept = new Set([rows[0]!, rows.at(-1)!]);

  for (const column of series) {
    const extremes = new Map<number, { low: number; high: number; rows: number[] }>();

    for (const row of rows) {
      const value = figureOf(column(row)) ?? NaN;
      const stretch = stretchOf(row);
      // A stretch with no values keeps its first row, and so stays a gap.
      const found = extremes.get(stretch) ?? { low: Infinity, high: -Infinity, rows: [row, row] };

      if (value < found.low) [found.low, found.rows[0]] = [value, row];
      if (value > found.high) [found.high, found.rows[1]] = [value, row];
      extremes.set(stretch, found);
    }
    for (const { rows } of extremes.values()) rows.forEach((row) => kept.add(row));
  }

  return [...kept].sort((a, b) => places[a]! - places[b]!);
}

const repeated = (x: string, label: string) =>
  unplottable(
    `A line needs one row for each "${x}", and "${excerpt(label)}" has several. GROUP BY "${x}". For several lines give each a column, as in sum(CASE WHEN kind = 'a' THEN n END) AS a.`,
    `「${x}」が「${excerpt(label)}」の行が複数あるため、折れ線にできません。「${x}」ごとに集計してください。`,
  );

/** `placed` is every row that has a place on the axis, and `drawn` those that are plotted. */
export function lineOf(table: SqlTable, x: string, series: Column[]) {
  const column = table.column(x);
  const scale = scaleOf(sampleOf(table, x));
  const placeOf = scale === 'order' ? inOrder() : scale === 'time' ? timeOf : figureOf;
  const places = new Float64Array(table.rowCount);
  const placed: number[] = [];
  const notes: Phrase[] = [];
  let stray: number | undefined;

  for (let row = 0; row < table.rowCount; row++) {
    places[row] = placeOf(column(row)) ?? NaN;
    if (Number.isNaN(places[row])) stray ??= row;
    else placed.push(row);
  }
  placed.sort((a, b) => places[a]! - places[b]!);

  const twice = placed.find((row, at) => places[row] === places[placed[at + 1]!]);
  if (twice !== undefined) throw repeated(x, labelOf(column(twice)));

  if (stray !== undefined) {
    const count = counted(table.rowCount - placed.length);
    const example = excerpt(labelOf(column(stray)));
    const kind = scale === 'time' ? { en: 'date', ja: '日付' } : { en: 'number', ja: '数値' };

    notes.push({
      en: `Rows left out because "${x}" is not a ${kind.en}: ${count}, such as ${example ? `"${example}"` : 'a blank'}.`,
      ja: `「${x}」が${kind.ja}でない ${count} 件は除いています（例：${example || '空欄'}）。`,
    });
  }

  const drawn = placed.length > MAX_POINTS ? thinned(placed, places, series) : placed;
  if (drawn.length < placed.length) {
    notes.push({
      en: `Showing ${drawn.length} of ${counted(placed.length)} points: the highest and lowest of each stretch.`,
      ja: `${counted(placed.length)} 点のうち、区間ごとの最大と最小の ${drawn.length} 点を表示しています。`,
    });
  }

  return { scale, places, placed, drawn, notes };
}
