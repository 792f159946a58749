import { KasugaiError } from '../../errors.ts';
import type { Chunks } from './chunks.ts';
import type { Findings } from './findings.ts';
import type { CellFormat } from './xlsx-formats.ts';
import { childOf, readXml, type Element } from './xml.ts';

/** Counting the empty ones to the left of a value. One in column XFD costs 16,384. */
const MAX_CELLS = 20_000_000;
const LETTERS = 26;
const BEFORE_A = 64;
const HEX = 16;
/** More digits than a number holds. */
const LONG_INTEGER = /^-?\d{16,}$/;

const UNCALCULATED = {
  en: 'a formula has no saved result and was read as empty; open the workbook in Excel and save it',
  ja: '計算結果が保存されていない数式を空欄として読み込みました。Excel で開いて保存し直してください',
};

/** What the cells of all sheets refer to. */
export interface Shared {
  strings: string[];
  formats: (CellFormat | undefined)[];
  cellsLeft: number;
}

export const sharing = (strings: string[], formats: Shared['formats']): Shared => ({
  strings,
  formats,
  cellsLeft: MAX_CELLS,
});

/** The text of a string, without the readings (furigana) that Japanese Excel keeps beside it. */
export function stringOf({ children }: Element): string {
  let text = '';

  for (const child of children) {
    if (child.name === 't') text += child.text;
    else if (child.name === 'r') text += childOf(child, 't')?.text ?? '';
  }

  return unescaped(text);
}

function unescaped(text: string): string {
  if (!text.includes('_x') && !text.includes('\r')) return text;

  return text
    .replace(/_x([\dA-F]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, HEX)))
    .replace(/\r+\n?/g, '\n');
}

/** From 0, of a reference such as `AB12`. */
function columnOf(reference: string): number {
  let column = 0;

  for (let at = 0; reference.charCodeAt(at) > BEFORE_A; at++) {
    column = column * LETTERS + reference.charCodeAt(at) - BEFORE_A;
  }

  return column - 1;
}

function textOfCell(cell: Element, { strings, formats }: Shared): string {
  const { t: type = 'n', s: style = 0 } = cell.attributes;
  const inline = type === 'inlineStr' && childOf(cell, 'is');
  if (inline) return stringOf(inline);

  const value = childOf(cell, 'v')?.text ?? '';
  if (value === '') return '';
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return value === '0' ? 'FALSE' : 'TRUE';
  if (type !== 'n' || LONG_INTEGER.test(value)) return unescaped(value);

  return (formats[Number(style)] ?? String)(Number(value));
}

function spend(shared: Shared, cells: number): void {
  if ((shared.cellsLeft -= cells) >= 0) return;

  const limit = MAX_CELLS.toLocaleString('en');

  throw new KasugaiError('tooLarge', {
    en: `The workbook has more than the limit of ${limit} cells. Split it, or delete stray cells far to the right.`,
    ja: `セルの数が上限の ${limit} 個を超えています。ブックを分割するか、右端の不要なセルを削除してください。`,
  });
}

/** The rows of a sheet that hold anything, as text, and the number of each. */
export async function readCells(chunks: Chunks, shared: Shared, findings: Findings) {
  const rows = new Map<number, string[]>();
  let line = 0;

  function put(cells: string[], column: number, text: string): void {
    spend(shared, Math.max(1, column + 1 - cells.length));
    while (cells.length < column) cells.push('');
    cells[column] = text;
  }

  function addRow({ attributes, children }: Element): void {
    const cells: string[] = [];
    let column = -1;

    line = Number(attributes.r ?? line + 1);
    for (const cell of children) {
      const text = textOfCell(cell, shared);

      column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
      if (text !== '') put(cells, column, text);
      else if (cell.attributes.t !== 'str' && childOf(cell, 'f')) findings.note(UNCALCULATED, line);
    }
    if (cells.length > 0) rows.set(line, cells);
  }

  /** A cell that is merged downwards belongs to each row beside it, but is stored in the first. */
  function fillDown(range = ''): void {
    const [top = 0, bottom = 0] = range.match(/\d+/g)?.map(Number) ?? [];
    const column = columnOf(range);
    const text = rows.get(top)?.[column];

    for (let row = top + 1; text && row <= Math.min(bottom, line); row++) {
      const cells = rows.get(row);

      if (cells) put(cells, column, text);
      else spend(shared, 1);
    }
  }

  await readXml(chunks, 'xlsx', (element) => {
    if (element.name === 'row') addRow(element);
    else if (element.name === 'mergeCell') fillDown(element.attributes.ref);
    else return false;

    return true;
  });

  return { rows: [...rows.values()], lines: [...rows.keys()] };
}
