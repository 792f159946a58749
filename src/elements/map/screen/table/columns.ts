import type { TableRow } from '../../../../data/query/table.ts';

export interface Column {
  title: string;
  /** What it sorts by, if it can be sorted. */
  field?: string;
  width: number;
  /** Pixels from the first column's start. */
  left: number;
  isNumeric: boolean;
  value: (row: TableRow) => string | number;
}

export type ColumnSource = Pick<Column, 'title' | 'field' | 'value'> & { maxWidth?: number };

const MIN_WIDTH = 72;
const MAX_WIDTH = 300;
const PADDING = 22;
const SORT_MARK = 18;
/** Of a half-width character, on the wide side. */
const CHARACTER_WIDTH = 8;
const FULL_WIDTH = /[^ -\u024f\uff61-\uff9f]/g;

export function widthOfText(text: string): number {
  return (text.length + (text.match(FULL_WIDTH)?.length ?? 0)) * CHARACTER_WIDTH + PADDING;
}

/** Sizes the columns to their titles and to some of their rows. */
export function layOut(sources: ColumnSource[], sample: TableRow[]): Column[] {
  let end = 0;

  return sources.map(({ maxWidth = MAX_WIDTH, ...source }) => {
    const values = sample.map(source.value).filter((value) => value !== '');
    const widths = values.map((value) => widthOfText(String(value)));
    const wanted = Math.max(MIN_WIDTH, widthOfText(source.title) + SORT_MARK, ...widths);
    const width = Math.min(wanted, maxWidth);
    const isNumeric = values.length > 0 && values.every((value) => typeof value === 'number');

    return { ...source, width, left: (end += width) - width, isNumeric };
  });
}
