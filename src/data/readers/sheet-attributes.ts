import { KasugaiError } from '../../errors.ts';
import type { Attributes, Column } from '../attributes.ts';
import { plainDigits } from '../values.ts';
import { byColumn } from './by-column.ts';
import { freeName } from './merge-tables.ts';
import { unguarded } from './spreadsheet-text.ts';

const MAX_COLUMNS = 2_000;
const TOO_WIDE = {
  en: `The table has more than the limit of ${MAX_COLUMNS.toLocaleString('en')} columns.`,
  ja: `列の数が上限の ${MAX_COLUMNS.toLocaleString('en')} を超えています。`,
};

/** No leading zero or plus sign, which mark a code. An exponent only as spreadsheets write one. */
const QUANTITY = /^-?(0|[1-9]\d*)(\.\d+([Ee][+-]\d+)?|E\+\d+|e-\d+|E-\d\d)?$/;
/** As in `1.234,5` and `1 234,5`. */
const GROUPED_BESIDE_COMMA = /^-?[1-9]\d{0,2}([. ]\d{3})+(,\d+)?$/;

const GROUPED_BY_COMMA = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
/** As likely to be a list of rooms or routes as a number. */
const LIST_OF_THREES = /^[1-9]\d\d(,[1-9]\d\d)+$/;

type Comma = 'decimal' | 'thousands';

/** What the positions of a file tell about its other columns. */
interface Evidence {
  /** Rows without a position are often units, totals or notes, and say nothing of a column's type. */
  isPlaced(row: number): boolean;
  /** What a comma in a number is. */
  comma: Comma | 'either';
}

/** The number in a cell; NaN if there is none, or if a number would lose any of its digits. */
function quantityOf(cell: string, comma: Comma): number {
  // Not for ① or ², which NFKC would also make digits.
  let text = /[０-９−\u00a0\u202f]/.test(cell) ? plainDigits(cell) : cell;

  if (comma === 'decimal') {
    if (GROUPED_BESIDE_COMMA.test(text)) text = text.replace(/[. ]/g, '');
    text = text.replace(',', '.');
  } else if (GROUPED_BY_COMMA.test(text)) {
    text = text.replaceAll(',', '');
  }

  const number = QUANTITY.test(text) ? Number(text) : NaN;

  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : NaN;
}

/** Gives each column a name of its own. A column with neither name nor values has none. */
export function nameColumns(header: string[], rows: string[][]): Map<string, number> {
  const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), header.length);
  const places = new Map<string, number>();
  const filled = new Set<number>();
  const isNamed = (place: number) => Boolean(header[place]?.trim());

  for (const cells of rows) {
    for (let place = 0; place < cells.length; place++) {
      if (cells[place] !== '' && !isNamed(place) && cells[place]!.trim()) filled.add(place);
    }
  }

  for (let place = 0; place < width; place++) {
    const written = unguarded(header[place] ?? '').replace(/\s*\n\s*/g, ' ');
    if (!written && !filled.has(place)) continue;
    if (places.size === MAX_COLUMNS) throw new KasugaiError('tooLarge', TOO_WIDE);

    places.set(
      freeName(written || `column_${place + 1}`, (name) => places.has(name)),
      place,
    );
  }

  return places;
}

/** Undefined unless the column is one of numbers. */
function numbersIn(
  text: (row: number) => string,
  rowCount: number,
  comma: Comma,
  evidence: Evidence,
): Float64Array | undefined {
  const numbers = new Float64Array(rowCount);
  let [hasNumber, hasList, hasGroups] = [false, false, false];

  for (let row = 0; row < numbers.length; row++) {
    const cell = text(row);

    numbers[row] = quantityOf(cell, comma);
    if (!Number.isNaN(numbers[row])) hasNumber = true;
    else if (cell !== '' && evidence.isPlaced(row)) return undefined;

    if (comma === 'decimal' || !cell.includes(',')) continue;
    if (LIST_OF_THREES.test(cell)) hasList = true;
    else hasGroups = true;
  }

  return hasNumber && (hasGroups || !hasList) ? numbers : undefined;
}

function typedColumn(rows: string[][], place: number, evidence: Evidence): Column {
  const text = (row: number) => unguarded(rows[row]![place] ?? '');
  const { comma } = evidence;
  const commas: Comma[] = comma === 'either' ? ['thousands', 'decimal'] : [comma];
  const [numbers, other] = commas.flatMap(
    (one) => numbersIn(text, rows.length, one, evidence) ?? [],
  );
  // `1,250` alone could be either, so it stays as it is written.
  if (!numbers || other?.some((number, row) => !Object.is(number, numbers[row]))) return text;

  return (row) => (Number.isNaN(numbers[row]) ? text(row) || null : numbers[row]);
}

/** Attributes kept as rows of cells. A column is numbers only if every value survives as one. */
export function sheetAttributes(
  places: Map<string, number>,
  rows: string[][],
  evidence: Evidence,
): Attributes {
  const kept = [...places.values()];

  return byColumn([...places.keys()], (field) => typedColumn(rows, kept[field]!, evidence));
}
