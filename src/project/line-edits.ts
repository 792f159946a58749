/** Writes and rewrites lines. The format has no escapes, so what would not read back is refused. */
import { KasugaiError } from '../errors.ts';
import {
  FLAG,
  LINE_BREAK,
  OPTION,
  parseLine,
  splitFields,
  WHERE,
  type Declaration,
} from './kasc.ts';

/** By lower-case key. An empty value removes the option. */
export type OptionEdits = Record<string, string>;

/** Edits the fields after the title. They, and the line's ending, otherwise stay as written. */
function withFields(text: string, edit: (fields: string[]) => string[]): string {
  const body = text.trimEnd();
  const [head, ...fields] = splitFields(parseLine(text)!.type, body);
  const edited = [head!, ...edit(fields)];
  const spaced = edited.map((field, place) => {
    const next = edited[place + 1];

    return next !== undefined && !fields.includes(next) ? `${field.trimEnd()} ` : field;
  });

  return spaced.join('|').trimEnd() + text.slice(body.length);
}

/** KASUGAI Canvas takes all that follows `where=` for SQL, so nothing is added after it. */
function added(fields: string[], field: string): string[] {
  const where = fields.findIndex((one) => WHERE.test(one.trim()));

  return where < 0 ? [...fields, ` ${field}`] : fields.toSpliced(where, 0, ` ${field} `);
}

function checked(text: string, expected: Declaration, value: string): string {
  const meaning = ({ title, values, options, on }: Declaration) =>
    JSON.stringify([title, values, [...options].sort(), on]);
  if (!LINE_BREAK.test(text.trimEnd()) && meaning(parseLine(text)!) === meaning(expected))
    return text;

  throw new KasugaiError('invalidArguments', {
    en: `This cannot be saved in a project, because a "|" or a line break in it would start another field: ${value}`,
    ja: `「|」や改行が区切りとして読まれてしまうため、プロジェクトに保存できません：${value}`,
  });
}

export function withFlag(text: string, on: boolean): string {
  if ((parseLine(text)?.on ?? on) === on) return text;

  return withFields(text, (fields) => {
    const kept = fields.filter((field) => !FLAG.test(field.trim()));

    return on ? kept : added(kept, 'off');
  });
}

export function withOptions(original: string, edits: OptionEdits): string {
  return Object.entries(edits).reduce((text, [key, value]) => {
    const expected = parseLine(text)!;
    if ((expected.options.get(key) ?? '') === value) return text;

    if (value) expected.options.set(key, value);
    else expected.options.delete(key);

    const edited = withFields(text, (fields) => {
      const kept = fields.filter((field) => OPTION.exec(field.trim())?.[1]?.toLowerCase() !== key);

      return value ? added(kept, `${key}=${value}`) : kept;
    });

    return checked(edited, expected, value);
  }, original);
}

/** An `sql` line with another query. */
export function withQuery(text: string, sql: string): string {
  const line = parseLine(text)!;
  const edited = withFields(text, ([, ...settings]) => [` ${sql} `, ...settings]);

  return checked(edited, { ...line, values: [sql] }, sql);
}

/** Writes a layer line. */
export function formatLine(type: string, title: string, target: string, settings = ''): string {
  const text = [`${type}: ${title}`, target, settings].filter(Boolean).join(' | ');
  const read = parseLine(text);

  if (LINE_BREAK.test(text) || read?.title !== title || read.values[0] !== target) {
    throw new KasugaiError('invalidArguments', {
      en: 'A title or URL cannot contain "|" or a line break, nor can a URL read as a flag or an option. In a URL, write "|" as %7C.',
      ja: 'タイトルと URL に「|」や改行は使えません。URL の「|」は %7C と書いてください。',
    });
  }

  return text;
}
