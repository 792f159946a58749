/** Decides which of a query's columns a chart plots, and reads their cells. */
import { MAX_SERIES, type Chart } from '../../chart.ts';
import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { findName } from '../../names.ts';
import type { SqlTable } from '../sql/contract.ts';
import { excerpt, isEmpty, numberOf, textOf } from '../values.ts';

export interface Choice {
  type: Chart['type'];
  x?: string;
  y?: string[];
}

export const COLUMN = { en: 'column', ja: '列' };
const MAX_LABEL_LENGTH = 200;
const SAMPLE_SIZE = 1_000;
const CODE = /^0\d/;
/** Numbers in such a column name the row. */
const LABEL_NAME = /^(year|month|day|hour|id|code|年度?|月)$|(コード|番号)$/i;

export const unplottable = (en: string, ja: string) =>
  new KasugaiError('invalidArguments', { en, ja });

export const counted = (count: number) => count.toLocaleString('en');

export const labelOf = (cell: unknown) =>
  isEmpty(cell) ? '' : textOf(cell).slice(0, MAX_LABEL_LENGTH).toWellFormed();

/** Null where there is no number, which is not zero. */
export function figureOf(cell: unknown): number | null {
  const number = numberOf(cell);

  return Number.isFinite(number) ? number : null;
}

/** Cells that are not blank, from all through the column, since rows may be sorted by it. */
export function sampleOf(table: SqlTable, name: string): unknown[] {
  const column = table.column(name);

  for (const stride of [Math.ceil(table.rowCount / SAMPLE_SIZE), 1]) {
    const cells: unknown[] = [];

    for (let row = 0; row < table.rowCount && cells.length < SAMPLE_SIZE; row += stride) {
      if (!isEmpty(column(row))) cells.push(column(row));
    }
    if (cells.length > 0) return cells;
  }

  return [];
}

/** A few cells such as "unknown" do not change what a column is. */
export const areMostly = (cells: unknown[], read: (cell: unknown) => number | null) =>
  cells.filter((cell) => read(cell) !== null).length * 2 >= cells.length;

/** Says how many of a column's cells hold text where a number belongs. */
export function unreadNotes(table: SqlTable, name: string): Phrase[] {
  const column = table.column(name);
  let count = 0;
  let example: unknown;

  for (let row = 0; row < table.rowCount; row++) {
    const cell = column(row);
    if (figureOf(cell) !== null || isEmpty(cell)) continue;

    count++;
    example ??= cell;
  }

  const text = excerpt(textOf(example));
  const note = {
    en: `Not numbers, so not plotted: ${counted(count)} in "${name}", such as "${text}".`,
    ja: `「${name}」の ${counted(count)} 件は数値でないため、描いていません（例：${text}）。`,
  };

  return count > 0 ? [note] : [];
}

/** The columns of a lone row that holds figures and nothing to label them with. Else none. */
export function totalsOf(table: SqlTable, { type, x, y }: Choice): string[] {
  if (type !== 'bar' || table.rowCount !== 1 || x !== undefined) return [];

  const plain = table.fields.filter((name) => !table.geometryFields.includes(name));
  const isFigure = (name: string) => {
    const cell = table.column(name)(0);

    return (
      !table.keyFields.includes(name) &&
      !LABEL_NAME.test(name) &&
      (isEmpty(cell) || (figureOf(cell) !== null && !CODE.test(textOf(cell))))
    );
  };
  if (plain.length < 2 || !plain.every(isFigure)) return [];

  const names = y ? [...new Set(y.map((name) => findName(COLUMN, name, plain)))] : plain;

  return names.length > 1 ? names : [];
}

/** `x` and the series. A histogram has no series: `x` is what it counts by. */
export function chooseColumns(table: SqlTable, { type, ...asked }: Choice) {
  const all = table.fields;
  const plain = all.filter((name) => !table.geometryFields.includes(name));
  const samples = new Map(plain.map((name) => [name, sampleOf(table, name)]));
  const numeric = plain.filter((name) => areMostly(samples.get(name)!, figureOf));
  const filled = numeric.filter((name) => samples.get(name)!.length > 0);
  const listed = all.map(excerpt).join(', ');

  function among(allowed: string[], asked: string): string {
    const name = findName(COLUMN, asked, all);
    if (allowed.includes(name)) return name;

    throw plain.includes(name)
      ? unplottable(
          `"${name}" holds text, such as "${excerpt(textOf(samples.get(name)![0]))}", not numbers. To count each text: SELECT "${name}", count(*) … GROUP BY 1, as bars.`,
          `「${name}」は数値の列ではないため、グラフの値にできません。`,
        )
      : unplottable(
          `"${name}" holds geometries. Select a name or a measure, such as ST_Area(geometry).`,
          `「${name}」は図形の列のため、グラフにできません。`,
        );
  }

  /** A column with no values at all is the last resort. */
  function numbersBesides(x?: string): string[] {
    const names = [filled, numeric]
      .map((list) => list.filter((name) => name !== x))
      .find(({ length }) => length > 0);
    if (names) return names;

    throw unplottable(
      type === 'histogram'
        ? `A histogram needs a column of numbers, one row for each feature. The query gives: ${listed}.`
        : `A chart needs a column of labels and one of numbers, as in SELECT name, count(*) … GROUP BY 1. The query gives: ${listed}.`,
      `グラフに必要な${type === 'histogram' ? '' : '項目名の列と'}数値の列がありません（列：${listed}）。`,
    );
  }

  if (type === 'histogram') {
    const name = asked.x ?? asked.y?.[0];

    return { x: name ? among(numeric, name) : numbersBesides()[0]!, series: [] };
  }

  const y = asked.y && [...new Set(asked.y.map((name) => among(numeric, name)))];
  // The only numbers are the values, even if they come first.
  const values = y ?? (filled.length === 1 && numeric.length < plain.length ? filled : []);
  const x = asked.x
    ? among(plain, asked.x)
    : (plain.find((name) => !values.includes(name)) ?? plain[0] ?? '');

  return { x, series: y ?? numbersBesides(x).slice(0, type === 'line' ? MAX_SERIES : 1) };
}
