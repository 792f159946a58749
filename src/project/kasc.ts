/** The lexical level of `.kasc`. A line keeps its text as written, so printing loses nothing. */
import { KasugaiError } from '../errors.ts';
import { MAX_PROJECT_CHARACTERS } from '../limits.ts';
import type { Line } from './model.ts';

export interface Declaration {
  /** In lower case. */
  type: string;
  /** Everything after the colon. */
  rest: string;
  /** The first field. */
  title: string;
  /** The later fields that are neither flag nor option, empty ones left out. */
  values: string[];
  /** By lower-case key. */
  options: Map<string, string>;
  on: boolean;
}

// A Japanese keyboard easily gives the full-width forms.
export const FLAG = /^(on|true|off|false|ｏｎ|ｏｆｆ)$/i;
const OFF = /^(off|false|ｏｆｆ)$/i;
export const OPTION = /^([a-z_][\w-]*)\s*[=＝](.*)$/is;
export const WHERE = /^where\s*=/i;
const QUERY_TYPES = ['sql', 'ogrsql'];
export const LINE_BREAK = /[\n\r\u2028\u2029]/;

/** Splits a file into lines. A carriage return stays at the end of its line. */
export function splitLines(text: string): string[] {
  if (text.length > MAX_PROJECT_CHARACTERS) {
    throw new KasugaiError('tooLarge', {
      en: `The project has more than ${MAX_PROJECT_CHARACTERS} characters. Is it a .kasc file?`,
      ja: `プロジェクトが上限の ${MAX_PROJECT_CHARACTERS} 文字を超えています。.kasc ファイルか確認してください。`,
    });
  }

  return text.split('\n');
}

export function printLines(lines: readonly Line[]): string {
  return lines
    .filter(({ held }) => !held)
    .map(({ text }) => text)
    .join('\n');
}

export function isBlankOrComment(text: string): boolean {
  return /^\s*($|#|\/\/)/.test(text);
}

const isInString = (sql: string) => sql.replace(/"[^"]*"|'[^']*'/g, '').includes("'");

/** Cuts at each `|`, except inside SQL, which runs up to the flags and options that end the line. */
export function splitFields(type: string, rest: string): string[] {
  const fields = rest.split('|');
  const isQuery = QUERY_TYPES.includes(type);
  const start = isQuery ? 1 : fields.findIndex((field) => WHERE.test(field.trim()));
  if (start < 1 || start >= fields.length) return fields;

  const isSetting = (field: string) => FLAG.test(field) || OPTION.test(field);
  const endsSql = (end: number) =>
    fields[end - 1] !== '' && !isInString(fields.slice(start, end).join('|'));
  // After the options of a `where=` line may come an attribution, and any line may end in a bar.
  const mayFollow = (field: string) => !isQuery || isSetting(field);
  const last = fields.at(-1)!.trim() === '' && endsSql(fields.length - 1) ? -1 : 0;
  let end = Math.max(start + 1, fields.length + last);

  for (let next = end - 1; next > start && mayFollow(fields[next]!.trim()); next--) {
    if (isSetting(fields[next]!.trim()) && endsSql(next)) end = next;
  }

  return [...fields.slice(0, start), fields.slice(start, end).join('|'), ...fields.slice(end)];
}

/** Undefined for a comment, a blank line, or a line with no colon. */
export function parseLine(text: string): Declaration | undefined {
  const colon = text.indexOf(':');
  if (colon < 0 || isBlankOrComment(text)) return undefined;

  const type = text.slice(0, colon).trim().toLowerCase();
  const rest = text.slice(colon + 1).trim();
  const [title = '', ...fields] = splitFields(type, rest).map((field) => field.trim());
  const declaration: Declaration = { type, rest, title, values: [], options: new Map(), on: true };

  for (const field of fields) {
    const option = OPTION.exec(field);

    if (FLAG.test(field)) declaration.on = !OFF.test(field);
    else if (option) declaration.options.set(option[1]!.toLowerCase(), option[2]!.trim());
    else if (field) declaration.values.push(field);
  }

  return declaration;
}

/** The value of the first of `keys` that the line has. */
export function option({ options }: Pick<Declaration, 'options'>, ...keys: string[]) {
  return keys.map((key) => options.get(key)).find((value) => value);
}
