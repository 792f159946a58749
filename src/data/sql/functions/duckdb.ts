/** The functions of filters and queries. */
import { fold } from '../../../text.ts';
import { arithmetic } from '../translate/arithmetic.ts';
import { toNumber, toText } from '../translate/convert.ts';
import { DOUBLE, INTEGER, native } from '../translate/term.ts';
import { AGGREGATES } from './aggregates.ts';
import { COMMON, extreme, lengthOf, mathematical, slice, trimming } from './common.ts';
import { DATES } from './dates.ts';
import { JSON_FUNCTIONS } from './json.ts';
import { matchesWhole, regexOf, replacementOf } from './patterns.ts';
import { printf } from './printf.ts';
import { callRoutine, library, macro, routine } from './routine.ts';

const INT64_SPAN = 2 ** 64;

function substring(text: string, place: number, count = Infinity): string {
  const start = place < 0 ? lengthOf(text) + place : place - 1;
  const [from, to] = count < 0 ? [start + count, start] : [start, start + count];

  return slice(text, Math.max(from, 0), Math.max(to, 0));
}

function translated(text: string, from: string, to: string): string {
  const [olds, news] = [[...from], [...to]];

  return text.replace(/./gsu, (character) =>
    olds.includes(character) ? (news[olds.indexOf(character)] ?? '') : character,
  );
}

const testing = (test: (text: string, part: string) => boolean) =>
  routine('text text -> boolean', test);

/** Not DuckDB's. As in the table's search, an object or a list counts as its JSON text. */
const FOLD = routine('text -> text', fold);

export const DUCKDB = library(COMMON, DATES, AGGREGATES, JSON_FUNCTIONS, {
  greatest: extreme(1),
  least: extreme(-1),

  log: mathematical('log', 1, 2),
  log2: mathematical('log2'),
  'pow power': mathematical('pow', 2),
  mod: macro(2, 2, ([a, b], program) => arithmetic(program, '%', a!, b!)),
  sign: macro(1, 1, ([arg], program) => native(INTEGER, `sign(${toNumber(program, arg!).sql})`)),
  random: macro(0, 0, () => native(DOUBLE, `random() / ${INT64_SPAN.toExponential()} + 0.5`)),

  concat_ws: routine(
    'text text text* -> text',
    (between: string | null, ...texts: (string | null)[]) =>
      between === null ? null : texts.filter((text) => text !== null).join(between),
    true,
  ),
  printf: routine('text any* -> text', printf),
  trim: trimming('both'),
  ltrim: trimming('start'),
  rtrim: trimming('end'),
  'substr substring': routine('text integer integer? -> text', substring),
  instr: COMMON.strpos!,
  contains: testing((text, part) => text.includes(part)),
  'starts_with prefix': testing((text, part) => text.startsWith(part)),
  'ends_with suffix': testing((text, part) => text.endsWith(part)),
  split_part: routine(
    'text text integer -> text',
    (text: string, between: string, place: number) =>
      place === 0
        ? ''
        : ((between ? text.split(between) : [...text]).at(place > 0 ? place - 1 : place) ?? ''),
  ),
  repeat: routine('text integer -> text', (text: string, count: number) =>
    text.repeat(Math.max(count, 0)),
  ),
  reverse: routine('text -> text', (text: string) => [...text].reverse().join('')),
  translate: routine('text text text -> text', translated),
  nfc_normalize: routine('text -> text', (text: string) => text.normalize()),
  fold: macro(1, 1, ([arg], program) =>
    callRoutine(program, 'fold', FOLD, [{ ...toText(program, arg!), spells: undefined }]),
  ),

  regexp_matches: routine(
    'text text text? -> boolean',
    (text: string, pattern: string, options?: string) =>
      text.search(regexOf(pattern, options)) >= 0,
  ),
  regexp_full_match: routine('text text text? -> boolean', matchesWhole),
  regexp_extract: routine(
    'text text integer? -> text',
    (text: string, pattern: string, group: number = 0) =>
      regexOf(pattern).exec(text)?.[group] ?? '',
  ),
  regexp_replace: routine(
    'text text text text? -> text',
    (text: string, pattern: string, fresh: string, options?: string) =>
      text.replace(regexOf(pattern, options), replacementOf(fresh)),
  ),
});
