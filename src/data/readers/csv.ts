import Papa from 'papaparse';
import { decoderFor } from '../../decode.ts';
import { KasugaiError } from '../../errors.ts';
import { MEGABYTE } from './file.ts';
import { BY_LINE, Findings } from './findings.ts';
import type { Reader } from './reader.ts';
import { findHeader, HEADER_ROWS } from './sheet-header.ts';
import { readSheet } from './sheet.ts';
import { refuseWrongFile } from './wrong-file.ts';

/** The text and all its cells are held at once. */
const MAX_CSV_BYTES = 64 * MEGABYTE;
const MAX_ROWS = 2_000_000;
/** Old Windows programs end a text file with it. */
const END_OF_FILE = 0x1a;
const SEPARATORS = [',', '\t', ';', '|'];
const HEADER_CHARACTERS = 256 * 1024;

const REASONS = {
  short: {
    en: 'the last row has too few cells; the file may be cut short',
    ja: '最後の行の列が足りません。ファイルが途中で切れている可能性があります',
  },
  quote: {
    en: 'a quotation mark is misplaced; cells or rows may have run together',
    ja: '引用符（"）の位置が正しくないため、セルや行がつながっている可能性があります',
  },
};

const TOO_LONG = {
  en: `The file has more than the limit of ${MAX_ROWS.toLocaleString('en')} rows. Split it.`,
  ja: `行数が上限の ${MAX_ROWS.toLocaleString('en')} 行を超えています。ファイルを分割してください。`,
};

function doubtful(encoding: string) {
  const name = encoding.toUpperCase();

  return {
    en: `The text was read as ${name}. If letters look wrong, save the file as UTF-8.`,
    ja: `文字コードを ${name} として読み込みました。文字化けする場合は UTF-8 で保存し直してください。`,
  };
}

function unclosedQuote(line: number): KasugaiError {
  return new KasugaiError('invalidData', {
    en: `A quotation mark on line ${line} is never closed. The file is cut short, or the mark is a stray one.`,
    ja: `${line} 行目の引用符（"）が閉じられていません。ファイルが途中で切れているか、余分な引用符があります。`,
  });
}

function lineBreaksIn(cells: string[]): number {
  return cells.reduce(
    (sum, cell) => sum + (cell.includes('\n') ? cell.split('\n').length - 1 : 0),
    0,
  );
}

/** The rows of cells, and the line on which each begins. */
function splitRows(text: string, delimiter: string, findings: Findings) {
  const { data: rows, errors } = Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    preview: MAX_ROWS + 1,
  });
  if (rows.length > MAX_ROWS) throw new KasugaiError('tooLarge', TOO_LONG);

  const quoteErrors = new Map(errors.map(({ row, code }) => [row, code]));
  const lines: number[] = [];
  let line = 1;

  for (const [row, cells] of rows.entries()) {
    if (quoteErrors.get(row) === 'MissingQuotes') throw unclosedQuote(line);
    if (quoteErrors.has(row)) findings.note(REASONS.quote, line);
    lines.push(line);
    line += 1 + lineBreaksIn(cells);
  }

  return { rows, lines };
}

export const read: Reader = async (file, options) => {
  const bytes = await file.bytes(MAX_CSV_BYTES);
  refuseWrongFile(bytes, 'csv');

  const decoder = decoderFor(bytes);
  // One file can mix line ends, and the parser takes only one kind.
  const text = decoder
    .decode(bytes.at(-1) === END_OF_FILE ? bytes.subarray(0, -1) : bytes)
    .replace(/\r\n?/g, '\n');
  const start = text.slice(0, HEADER_CHARACTERS);
  const readings = SEPARATORS.map(
    (delimiter) =>
      Papa.parse<string[]>(start, { delimiter, newline: '\n', preview: 2 * HEADER_ROWS }).data,
  );
  const header = await findHeader(readings, options);

  const findings = new Findings(BY_LINE);
  const separator = SEPARATORS[header.reading]!;
  const { rows, lines } = splitRows(text, separator, findings);
  const last = rows.at(-1)!;
  const seemsCut = last.length < rows[header.row]!.length && last.some((cell) => cell.trim());
  if (seemsCut) findings.note(REASONS.short, lines.at(-1)!);

  const dataset = await readSheet(
    { rows, lines, header: header.row, findings, separator },
    options,
  );

  // A table with an English header may be a Western one, whose bytes can pass for Japanese.
  const isDoubtful =
    text.includes('\uFFFD') ||
    (!decoder.encoding.startsWith('utf') && /^\p{ASCII}*$/u.test(rows[header.row]!.join('')));

  const doubts = isDoubtful ? [doubtful(decoder.encoding)] : [];

  return { ...dataset, seemsCut, warnings: [...doubts, ...dataset.warnings] };
};
