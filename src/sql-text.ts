/** What can be told from the text of a query, without the engine. */
import { KasugaiError } from './errors.ts';
import { formatOfPath, type Format } from './formats.ts';

export interface Token {
  /** A `name` is quoted, a `word` is bare. `unclosed` is a quote or comment that never ends. */
  kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'unclosed';
  /** Without its quotes. */
  value: string;
  /** A word in capitals, or a symbol, both in half width. Empty for the other kinds. */
  key: string;
  start: number;
  end: number;
}

export interface FileReference {
  id: string;
  path: string;
  /** Set if the function that reads the file implies one. */
  format?: Format;
  table?: string;
}

const GAP = /(?:\s+|--.*|\/\*[^]*?\*\/)*/y;
/** As in DuckDB, anything beyond ASCII, except what a Japanese keyboard gives for SQL's own signs. */
const LETTER = String.raw`[\w$]|[^\0-\x7f\s！＂％＇-－／：-＞｜‘’“”−≠≤≥≦≧、]`;
const NUMBER = new RegExp(
  String.raw`(?:[\d０-９]+(?:_\d+)*(?:[.．][\d０-９]*)?|\.\d+)(?:e[+-]?\d+)?(?!${LETTER})`,
  'iy',
);
const WORD = new RegExp(`@?(?:${LETTER})+`, 'y');
const SYMBOL =
  /->>?|::|:=|=>|==|!?~~?\*?|\*\*|\/\/|<<|>>|[|｜]{2}|[<>!＜＞！][=＝]|[<＜][>＞]|[^]/y;
const SIGNS: Record<string, string> = {
  '−': '-',
  '≠': '<>',
  '≤': '<=',
  '≦': '<=',
  '≥': '>=',
  '≧': '>=',
  '、': ',',
};
/** Marks that open and close alike. A Japanese keyboard gives the closing one for both. */
const QUOTES = { string: ["'", "‘’＇'"], name: ['"', '`', '“”＂"'] };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;

  return pattern.exec(text)?.[0] ?? '';
}

function quotedAt(sql: string, start: number, hasEscapes: boolean): Token | undefined {
  for (const kind of ['string', 'name'] as const) {
    const marks = QUOTES[kind].find((set) => set.includes(sql[start]!));
    if (!marks || (marks.length > 1 && sql[start] === marks.at(-1))) continue;

    let value = '';
    for (let at = start + 1; at < sql.length; at++) {
      if (hasEscapes && kind === 'string' && sql[at] === '\\')
        value += ESCAPES[sql[++at]!] ?? sql[at];
      else if (!marks.includes(sql[at]!)) value += sql[at];
      else if (sql[at + 1] === marks) value += sql[++at];
      else return { kind, value, key: '', start, end: at + 1 };
    }

    return { kind: 'unclosed', value: sql.slice(start), key: '', start, end: sql.length };
  }

  return undefined;
}

function bareAt(sql: string, start: number, names: readonly string[]): Token {
  const token = (kind: Token['kind'], value: string, key = '') => {
    return { kind, value, key, start, end: start + value.length };
  };
  if (sql.startsWith('/*', start)) return token('unclosed', sql.slice(start));

  const number = matchAt(NUMBER, sql, start);
  if (number) return token('number', number);

  const word = matchAt(WORD, sql, start);
  const name =
    word && names.find((known) => known.length > word.length && sql.startsWith(known, start));
  if (name) return token('name', name);

  const text = word || matchAt(SYMBOL, sql, start);

  return token(word ? 'word' : 'symbol', text, SIGNS[text] ?? text.normalize('NFKC').toUpperCase());
}

/**
 * Never throws. `hasEscapes` is for QGIS, where a backslash escapes in a string. `names` are read
 * whole though they hold signs, as 面積（㎡） does; the first that fits is taken.
 */
export function tokenize(sql: string, hasEscapes = false, names: readonly string[] = []): Token[] {
  const tokens: Token[] = [];

  for (let at = matchAt(GAP, sql, 0).length; at < sql.length; at += matchAt(GAP, sql, at).length) {
    tokens.push(quotedAt(sql, at, hasEscapes) ?? bareAt(sql, at, names));
    at = tokens.at(-1)!.end;
  }

  return tokens;
}

const READER = /^(READ_(CSV|PARQUET|JSON|NDJSON|XLSX)\w*|PARQUET_SCAN|ST_READ)$/;
const IMPLIED: [RegExp, Format][] = [
  [/CSV/, 'csv'],
  [/PARQUET/, 'geoparquet'],
  [/NDJSON/, 'geojsonl'],
  [/XLSX/, 'xlsx'],
];
const AFTER_FROM =
  /^(SELECT|WHERE|GROUP|HAVING|QUALIFY|WINDOW|ORDER|LIMIT|UNION|EXCEPT|INTERSECT|VALUES)$/;
const FROM_IS_ARGUMENT = /^(EXTRACT|TRIM|SUBSTRING|OVERLAY)$/;

function reference(path: string, format?: Format, table?: string): FileReference {
  return {
    id: JSON.stringify([path, format, table]),
    path,
    ...(format && { format }),
    ...(table && { table }),
  };
}

/** The files of the table that starts at a token: a quoted path, or a call of a reader. */
export function filesAt(tokens: Token[], at: number): FileReference[] {
  const { kind, value = '', key = '' } = tokens[at] ?? {};
  if (kind === 'string' || (kind === 'name' && formatOfPath(value))) return [reference(value)];
  if (!READER.test(key) || tokens[at + 1]?.key !== '(') return [];

  const paths: string[] = [];
  const isList = tokens[at + 2]?.key === '[';
  let next = at + (isList ? 3 : 2);
  while (tokens[next]?.kind === 'string') {
    paths.push(tokens[next++]!.value);
    if (isList && tokens[next]?.key === ',') next++;
  }
  if (!/^[,)\]]$/.test(tokens[next]?.key ?? ')')) return [];

  let table: string | undefined;
  for (; next < tokens.length && tokens[next]!.key !== ')'; next++) {
    if (/^(LAYER|SHEET)$/.test(tokens[next]!.key)) table = tokens[next + 2]?.value;
  }

  const format = IMPLIED.find(([pattern]) => pattern.test(key))?.[1];

  return paths.map((path) => {
    const isPlainJson = !format && key.includes('JSON') && !formatOfPath(path);

    return reference(path, isPlainJson ? 'geojson' : format, table);
  });
}

/** The tokens at which a table starts. */
export function tablesAmong(tokens: Token[]): number[] {
  const places: number[] = [];
  const outer: (typeof level)[] = [];
  let level = { opener: '', isInFrom: false };

  tokens.forEach(({ key }, at) => {
    const before = tokens[at - 1]?.key ?? '';
    const isComparison = before === 'DISTINCT' && /^(IS|NOT)$/.test(tokens[at - 2]?.key ?? '');
    const isFrom = key === 'FROM' && !isComparison && !FROM_IS_ARGUMENT.test(level.opener);

    if (key === '(' || key === '[') {
      outer.push(level);
      level = { opener: before, isInFrom: false };
    } else if (key === ')' || key === ']') {
      level = outer.pop() ?? level;
    } else if (isFrom || AFTER_FROM.test(key)) {
      level.isInFrom = isFrom;
    }

    if (isFrom || (level.isInFrom && (key === 'JOIN' || key === ','))) places.push(at + 1);
  });

  return places;
}

/** Each distinct file that a query reads. Never throws. */
export function filesIn(sql: string): FileReference[] {
  const tokens = tokenize(sql);
  const files = tablesAmong(tokens).flatMap((at) => filesAt(tokens, at));

  return [...new Map(files.map((file) => [file.id, file])).values()];
}

const isView = ({ key }: Token, at: number, tokens: Token[]) =>
  key === 'BBOX' && tokens[at - 1]?.key === ':';

/** Whether a query or condition holds `:bbox`, and so must run again when the view moves. */
export function usesView(sql: string): boolean {
  return tokenize(sql).some(isView);
}

/** The same query on one line, without its comments. */
export function oneLine(sql: string): string {
  const line = tokenize(sql)
    .map(
      ({ start, end }, at, tokens) =>
        (at > 0 && start > tokens[at - 1]!.end ? ' ' : '') + sql.slice(start, end),
    )
    .join('');
  if (!/[\r\n]/.test(line)) return line;

  throw new KasugaiError('invalidArguments', {
    en: 'Quoted text in the SQL holds a line break, or its quote is not closed. Write a line break as chr(10).',
    ja: 'SQL の引用符の中に改行があるか、引用符が閉じられていません。改行は chr(10) と書いてください。',
  });
}

/** A `LIMIT` on what `:bbox` selects caps one view, and is no part of a query for the whole layer. */
export function withoutViewLimit(sql: string): string {
  const tokens = tokenize(sql);
  const first = tokens.findIndex(isView);
  let [text, depth, outermost] = [sql, 0, 0];

  for (const [at, { key, start }] of first < 0 ? [] : [...tokens.entries()].slice(first)) {
    const count = tokens[at + 1];

    depth += Number(key === '(') - Number(key === ')');
    outermost = Math.min(outermost, depth);
    if (key === 'LIMIT' && depth === outermost && count?.kind === 'number') {
      text = text.slice(0, start) + ' '.repeat(count.end - start) + text.slice(count.end);
    }
  }

  return text;
}
