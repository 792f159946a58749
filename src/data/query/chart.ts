/** Turns a query's rows into the little that a chart draws, and finds the rows of a bar again. */
import { range } from 'd3-array';
import { MAX_BARS, type Chart, type Match } from '../../chart.ts';
import type { Phrase } from '../../language.ts';
import { findName } from '../../names.ts';
import type { Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import type { SqlTable } from '../sql/contract.ts';
import { binsOf } from './chart-bins.ts';
import {
  chooseColumns,
  COLUMN,
  counted,
  figureOf,
  labelOf,
  totalsOf,
  unreadNotes,
  type Choice,
} from './chart-columns.ts';
import { lineOf } from './chart-line.ts';

export interface ChartRequest extends Choice {
  title: string;
  bins?: number;
}

export interface Plot {
  /** Its query and its sources are for the caller to add. */
  chart: Chart;
  rowCount: number;
  /** Of all the rows, drawn or not. */
  summary: object;
  /** The query's other columns. */
  unplotted: string[];
  /** The query's. The chart's notes have them too. */
  warnings: Phrase[];
}

/** Rows with no value count in nothing. */
function summaryOf(rows: number[], labels: Column, values: Column) {
  let [count, sum, low, high, lowest, highest] = [0, 0, Infinity, -Infinity, 0, 0];

  for (const row of rows) {
    const value = figureOf(values(row));
    if (value === null) continue;

    count++;
    sum += value;
    if (value < low) [low, lowest] = [value, row];
    if (value > high) [high, highest] = [value, row];
  }

  const [min, max] = [
    { value: low, label: labelOf(labels(lowest)) },
    { value: high, label: labelOf(labels(highest)) },
  ];

  return count > 0 ? { count, sum, min, max } : { count };
}

function histogramOf(table: SqlTable, x: string, count?: number) {
  const { rowCount } = table;
  const column = table.column(x);
  const values = new Float64Array(rowCount);
  let found = 0;

  for (let row = 0; row < rowCount; row++) {
    const value = figureOf(column(row));
    if (value !== null) values[found++] = value;
  }

  const missing = counted(rowCount - found);
  const note = {
    en: `Rows not counted because "${x}" holds no number: ${missing} of ${counted(rowCount)}.`,
    ja: `${counted(rowCount)} 件のうち、「${x}」に数値がない ${missing} 件は数えていません。`,
  };

  return { ...binsOf(values.subarray(0, found), count), notes: found < rowCount ? [note] : [] };
}

const leftOut = (total: number): Phrase => ({
  en: `Showing the first ${MAX_BARS} of ${counted(total)}; ${counted(total - MAX_BARS)} left out.`,
  ja: `${counted(total)} 件のうち先頭の ${MAX_BARS} 件を表示しています（${counted(total - MAX_BARS)} 件は省略）。`,
});

/** A bar for each of a lone row's columns. */
function plotTotals(table: SqlTable, names: string[], { title }: ChartRequest) {
  const x = labelOf(names.join(' / '));
  const y = title === x ? `${title}_1` : title;
  const turned: SqlTable = {
    ...table,
    rowCount: names.length,
    column: (field) => (row) => (field === y ? table.column(names[row]!)(0) : names[row]),
  };

  return {
    ...plotRows(turned, { type: 'bar', title }, { x, series: [y] }),
    rowCount: 1,
    // The columns may be in different units, so they have no sum.
    summary: {},
    unplotted: table.fields.filter((name) => !names.includes(name)),
  };
}

export function plot(table: SqlTable, request: ChartRequest): Plot {
  const { warnings } = table;
  const totals = totalsOf(table, request);
  const { chart, ...facts } =
    totals.length > 0
      ? plotTotals(table, totals, request)
      : plotRows(table, request, chooseColumns(table, request));

  return { ...facts, warnings, chart: { ...chart, notes: [...chart.notes, ...warnings] } };
}

function plotRows(
  table: SqlTable,
  request: ChartRequest,
  { x, series }: { x: string; series: string[] },
): Omit<Plot, 'warnings'> {
  const { rowCount } = table;
  const { type, title } = request;
  const common = { title, x, sources: [] };
  const facts = {
    rowCount,
    unplotted: table.fields.filter((name) => name !== x && !series.includes(name)),
  };

  if (type === 'histogram') {
    const { summary, ...counts } = histogramOf(table, x, request.bins);

    return { ...facts, summary, chart: { type, ...common, ...counts } };
  }

  const labels = table.column(x);
  const columns = series.map((name) => table.column(name));
  const unread = series.flatMap((name) => unreadNotes(table, name));
  const rowAt = (row: number) => ({
    label: labelOf(labels(row)),
    values: columns.map((column) => figureOf(column(row))),
  });
  const summarize = (rows: number[]) =>
    Object.fromEntries(series.map((name, at) => [name, summaryOf(rows, labels, columns[at]!)]));

  if (type === 'bar') {
    const all = range(rowCount);
    const rows = all.slice(0, MAX_BARS).map(rowAt);
    const notes = rowCount > MAX_BARS ? [leftOut(rowCount), ...unread] : unread;

    return { ...facts, summary: summarize(all), chart: { type, ...common, series, rows, notes } };
  }

  const { scale, places, placed, drawn, notes } = lineOf(table, x, columns);
  const rows = drawn.map((row) => ({ ...rowAt(row), at: places[row]! }));

  return {
    ...facts,
    summary: summarize(placed),
    chart: { type, ...common, series, scale, rows, notes: [...notes, ...unread] },
  };
}

function passes(cell: unknown, match: Match): boolean {
  if ('label' in match) return labelOf(cell) === match.label;

  const value = figureOf(cell);
  if ('value' in match) return value === match.value;

  return (
    value !== null && value >= match.from && (match.closed ? value <= match.to : value < match.to)
  );
}

/** For each of the query's layers, the features on the map behind the rows that pass every test. */
export function featuresBehind(
  table: SqlTable,
  matches: Match[],
  layers: { dataset: Dataset }[],
): Uint32Array[] {
  // The bar of a lone row's column stands for that row.
  const isTotal = (match: Match) =>
    table.rowCount === 1 &&
    !table.fields.includes(match.column) &&
    'label' in match &&
    table.fields.some((name) => labelOf(name) === match.label);
  const tests = matches
    .filter((match) => !isTotal(match))
    .map((match) => {
      const column = table.column(findName(COLUMN, match.column, table.fields));

      return (row: number) => passes(column(row), match);
    });
  const found = layers.map(() => new Set<number>());

  for (let row = 0; row < table.rowCount; row++) {
    if (!tests.every((test) => test(row))) continue;

    for (const [layer, features] of table.featuresOf(row).entries()) {
      for (const feature of features) found[layer]!.add(feature);
    }
  }

  return layers.map(({ dataset }, layer) =>
    Uint32Array.from(found[layer]!)
      .filter((feature) => dataset.shapes.isPlaced(feature))
      .sort(),
  );
}
