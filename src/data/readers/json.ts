import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { DataFile } from './file.ts';
import { checkNesting } from './nesting.ts';
import { piecesOf } from './text-pieces.ts';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

const NOT_UTF_8 = {
  en: 'The file is not UTF-8 text, which JSON must be. Save it as UTF-8, or if it is a table, make it a "csv" layer.',
  ja: 'UTF-8 のテキストではありません。JSON は文字コードを UTF-8 にして保存してください。表形式のファイルは「csv」のレイヤーにします。',
};

/** Positions are most of a file and hold no ids, so they are not looked into. */
function hasRounded(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;

  checkNesting(depth);
  let found = false;

  if (Array.isArray(value)) {
    for (const item of value) found = hasRounded(item, depth + 1) || found;
  } else {
    for (const key in value) {
      const member = (value as Record<string, unknown>)[key];
      const isPositions = (key === 'coordinates' || key === 'arcs') && Array.isArray(member);

      if (!isPositions && typeof member !== 'string')
        found = hasRounded(member, depth + 1) || found;
    }
  }

  return found;
}

function quoted(token: string): string {
  return LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

/** `JSON.parse`, except that an integer which a number would round becomes the text of its digits. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);

  return hasRounded(value, 0) ? JSON.parse(text.replace(STRING_OR_NUMBER, quoted)) : value;
}

/** Undefined for what is not JSON. */
export function parsedOrNothing(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;

    throw error;
  }
}

/** Parses a text. `where` places it in a file that holds more. */
export function parseOrExplain(text: string, where?: Phrase): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;

    // The engine's position counts from the start of the text, not of the file.
    const cause = where ? error.message.replace(/ at (position|line) .*/, '') : error.message;

    throw new KasugaiError('invalidData', {
      en: `The file is cut short or is not valid JSON${where ? ` ${where.en}` : ''} (${cause}).`,
      ja: `${where?.ja ?? ''}ファイルが途中で切れているか、JSON の書式に誤りがあります（${cause}）。`,
    });
  }
}

/** The text of a JSON file, as it arrives. */
export function jsonText(file: DataFile): AsyncIterable<string> {
  return piecesOf(file.chunks(), 'geojson', () => ({ encoding: 'utf-8', failure: NOT_UTF_8 }));
}
