import type { Attributes, Column } from '../attributes.ts';
import type { Properties } from '../contract.ts';
import { plainDigits } from '../values.ts';
import { freeName } from './merge-tables.ts';
import { unguarded } from './spreadsheet-text.ts';

/** No leading zero or plus sign, which mark a code. An exponent only as spreadsheets write one. */
const QUANTITY = /^-?(0|[1-9]\d*)(\.\d+([Ee][+-]\d+)?|E\+\d+|e-\d+|E-\d\d)?$/;
/** As in `1.234,5` and `1 234,5`. */
const GROUPED_BESIDE_COMMA = /^-?[1-9]\d{0,2}([. ]\d{3})+(,\d+)?$/;

/** What the positions of a file tell about its other columns. */
interface Evidence {
  /** Rows without a position are often units, totals or notes, and say nothing of a column's type. */
  isPlaced(row: number): boolean;
  hasDecimalCommas: boolean;
}

/** The number in a cell; NaN if there is none, or if a number would lose any of its digits. */
function quantityOf(cell: string, hasDecimalCommas: boolean): number {
  // Not for ① or ², which NFKC would also make digits.
  let text = /[０-９−\u00a0\u202f]/.test(cell) ? plainDigits(cell) : cell;

  if (hasDecimalCommas) {
    if (GROUPED_BESIDE_COMMA.test(text)) text = text.replace(/[. ]/g, '');
    text = text.replace(',', '.');
  }

  const number = QUANTITY.test(text) ? Number(text) : NaN;

  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : NaN;
}

/** Gives each column a name of its own. A column with neither name nor values has none. */
export function nameColumns(header: string[], rows: string[][]): Map<string, number> {
  const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), header.length);
  const places = new Map<string, number>();

  for (let place = 0; place < width; place++) {
    const written = unguarded(header[place] ?? '').replace(/\s*\n\s*/g, ' ');
    if (!written && !rows.some((cells) => cells[place]?.trim())) continue;

    places.set(
      freeName(written || `column_${place + 1}`, (name) => places.has(name)),
      place,
    );
  }

  return places;
}

/** Attributes kept as rows of cells. A column is numbers only if every value survives as one. */
export class SheetAttributes implements Attributes {
  readonly fields: string[];
  private readonly columns = new Map<string, Column>();

  constructor(
    private readonly places: Map<string, number>,
    private readonly rows: string[][],
    private readonly evidence: Evidence,
  ) {
    this.fields = [...places.keys()];
  }

  column(field: string): Column {
    const place = this.places.get(field);
    if (place === undefined) return () => undefined;
    if (!this.columns.has(field)) this.columns.set(field, this.typed(place));

    return this.columns.get(field)!;
  }

  row(feature: number): Properties {
    return Object.fromEntries(this.fields.map((field) => [field, this.column(field)(feature)]));
  }

  private typed(place: number): Column {
    const text = (row: number) => unguarded(this.rows[row]![place] ?? '');
    const numbers = new Float64Array(this.rows.length);
    let hasNumber = false;

    for (let row = 0; row < numbers.length; row++) {
      numbers[row] = quantityOf(text(row), this.evidence.hasDecimalCommas);
      if (!Number.isNaN(numbers[row])) hasNumber = true;
      else if (text(row) !== '' && this.evidence.isPlaced(row)) return text;
    }

    return hasNumber
      ? (row) => (Number.isNaN(numbers[row]) ? text(row) || null : numbers[row])
      : text;
  }
}
