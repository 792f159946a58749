import Papa from 'papaparse';
import { decode } from '../../decode.ts';
import { KasugaiError } from '../../errors.ts';
import { CsvAttributes } from './csv-attributes.ts';
import { findHeader, type Header } from './csv-header.ts';
import { placeRows } from './csv-positions.ts';
import { Findings, type Numbering } from './findings.ts';
import type { Reader } from './reader.ts';
import { refuseWrongFile } from './wrong-file.ts';

/** Decoding takes an array element per character, and engines cap the length of an array. */
const MAX_CSV_BYTES = 64 * 1024 * 1024;

const BY_LINE: Numbering = {
  en: (list, several) => `${several ? 'Lines' : 'Line'} ${list}`,
  ja: (list) => `${list} 行目`,
};

const REASONS = {
  title: { en: 'skipped, being above the header', ja: '見出し行より上にあるため読み飛ばしました' },
  header: { en: 'skipped, being the header again', ja: '見出し行の繰り返しのため読み飛ばしました' },
  long: {
    en: 'more cells than the header has; values may be in the wrong columns',
    ja: '見出し行より列が多く、値がずれている可能性があります',
  },
  short: {
    en: 'the last row has too few cells; the file may be cut short',
    ja: '最後の行の列が足りません。ファイルが途中で切れている可能性があります',
  },
  quote: {
    en: 'a quotation mark is misplaced; cells or rows may have run together',
    ja: '引用符（"）の位置が正しくないため、セルや行がつながっている可能性があります',
  },
};

function unclosedQuote(line: number): KasugaiError {
  return new KasugaiError('invalidData', {
    en: `A quotation mark on line ${line} is never closed. The file is cut short, or the mark is a stray one.`,
    ja: `${line} 行目の引用符（"）が閉じられていません。ファイルが途中で切れているか、余分な引用符があります。`,
  });
}

const isFilled = (cell: string) => cell.trim() !== '';

function lineBreaksIn(cells: string[]): number {
  return cells.reduce(
    (sum, cell) => sum + (cell.includes('\n') ? cell.split('\n').length - 1 : 0),
    0,
  );
}

/** The header's cells, and the rows of data with the line on which each begins. */
function splitRows(text: string, header: Header, findings: Findings) {
  const { data, errors } = Papa.parse<string[]>(text, {
    delimiter: header.separator,
    newline: '\n',
  });
  const quoteErrors = new Map(errors.map(({ row, code }) => [row, code]));
  const names = data[header.row]!;
  const rows: string[][] = [];
  const lines: number[] = [];
  let nextLine = 1;

  for (const [row, cells] of data.entries()) {
    const line = nextLine;

    nextLine += 1 + lineBreaksIn(cells);
    if (quoteErrors.get(row) === 'MissingQuotes') throw unclosedQuote(line);
    if (quoteErrors.has(row)) findings.note(REASONS.quote, line);
    if (row === header.row || !cells.some(isFilled)) continue;

    if (row < header.row) {
      findings.note(REASONS.title, line);
    } else if (names.every((name, place) => name === cells[place])) {
      findings.note(REASONS.header, line);
    } else {
      if (cells.slice(names.length).some(isFilled)) findings.note(REASONS.long, line);
      if (row === data.length - 1 && cells.length < names.length)
        findings.note(REASONS.short, line);
      rows.push(cells);
      lines.push(line);
    }
  }

  return { names, rows, lines };
}

export const read: Reader = async (file, source) => {
  // One file can mix line ends, and the parser takes only one kind.
  const text = decode(await file.bytes(MAX_CSV_BYTES)).replace(/\r\n?/g, '\n');
  refuseWrongFile(text);

  const header = findHeader(text, source);
  const findings = new Findings(BY_LINE);
  const { names, rows, lines } = splitRows(text, header, findings);
  const { shapes, focus } = placeRows(rows, lines, header, findings);

  const isPlaced = (row: number) => shapes.isPlaced(row);
  const hasDecimalCommas =
    header.lat !== header.lon &&
    rows.some((cells, row) => isPlaced(row) && cells[header.lat]!.includes(','));

  return {
    shapes,
    focus,
    attributes: new CsvAttributes(names, rows, { isPlaced, hasDecimalCommas }),
    ids: [],
    warnings: [...header.warnings, ...findings.warnings()],
  };
};
