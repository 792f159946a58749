import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import type { Findings } from './findings.ts';
import { placeRows } from './place-rows.ts';
import { nameColumns, sheetAttributes } from './sheet-attributes.ts';

const TOTAL = /^\s*((grand |sub)?totals?|sum|合\s*計|総\s*計|小\s*計|計)\s*[:：]?\s*$/i;

const REASONS = {
  title: { en: 'skipped, being above the header', ja: '見出し行より上にあるため読み飛ばしました' },
  header: { en: 'skipped, being the header again', ja: '見出し行の繰り返しのため読み飛ばしました' },
  long: {
    en: 'more cells than the header has; values may be in the wrong columns',
    ja: '見出し行より列が多く、値がずれている可能性があります',
  },
};

/** Cells of text as people lay them out, from a CSV file or a workbook. */
export interface Sheet {
  rows: string[][];
  /** The number that each row has in the file. */
  lines: number[];
  /** The place of the header among the rows. */
  header: number;
  findings: Findings;
  /** Of a text file, in which a value can slip into the next column. */
  separator?: string;
}

const isFilled = (cell: string) => cell.trim() !== '';

/** The rows that hold data. */
function bodyOf({ rows, lines, header, findings, separator }: Sheet) {
  const names = rows[header]!;
  const body = { rows: [] as string[][], lines: [] as number[] };

  for (const [row, cells] of rows.entries()) {
    const line = lines[row]!;
    if (row === header || !cells.some(isFilled)) continue;

    if (row < header) {
      findings.note(REASONS.title, line);
    } else if (names.every((name, place) => name === cells[place])) {
      findings.note(REASONS.header, line);
    } else {
      if (separator && cells.length > names.length && cells.slice(names.length).some(isFilled))
        findings.note(REASONS.long, line);
      body.rows.push(cells);
      body.lines.push(line);
    }
  }

  return body;
}

export async function readSheet(sheet: Sheet, options: ReadOptions): Promise<Dataset> {
  const { rows, lines } = bodyOf(sheet);
  const header = sheet.rows[sheet.header]!;
  const places = nameColumns(header, rows);
  const { latitudeName, ...placed } = await placeRows(
    {
      names: [...places.keys()],
      rowCount: rows.length,
      column(name) {
        const place = places.get(name)!;

        return (row) => rows[row]![place];
      },
      lineOf: (row) => lines[row]!,
      isTotal: (row) => TOTAL.test(rows[row]![0] ?? ''),
    },
    options,
    sheet.findings,
  );

  const { shapes, geometryName } = placed;
  const isPlaced = (row: number) => shapes.partTotal === 0 || shapes.isPlaced(row);
  const latitude = latitudeName === undefined ? undefined : places.get(latitudeName);
  const hasComma = (cells: string[], row: number) =>
    shapes.isPlaced(row) && cells[latitude!]!.includes(',');
  // Semicolons part the cells where a comma is the decimal mark.
  const unshown = sheet.separator === ';' ? 'either' : 'thousands';
  const comma = latitude === undefined ? unshown : rows.some(hasComma) ? 'decimal' : 'thousands';

  if (geometryName !== undefined) places.delete(geometryName);

  return {
    ...placed,
    isSheet: true,
    attributes: sheetAttributes(places, rows, { isPlaced, comma }),
  };
}
