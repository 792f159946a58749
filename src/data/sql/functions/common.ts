/** The functions that mean the same in DuckDB and in QGIS. */
import { compare, round } from '../scalars.ts';
import { comparison } from '../translate/comparisons.ts';
import { asSpelled, toNumber, toText, toTruth, unify } from '../translate/convert.ts';
import { DOUBLE, INTEGER, isLiteral, listed, native, TEXT, type Term } from '../translate/term.ts';
import { COMMON_DATES } from './dates.ts';
import { callRoutine, macro, routine, type Macro, type Meaning } from './routine.ts';

const SURROGATE = /[\ud800-\udfff]/;
const SPACE = /\p{Zs}/u;
const LAST_CODE_POINT = 0x10ffff;
const ROUND = routine('number integer? -> number', round);

/** SQL counts characters, where JavaScript counts halves of some. */
export const lengthOf = (text: string) => (SURROGATE.test(text) ? [...text].length : text.length);

export function slice(text: string, start: number, end?: number): string {
  return SURROGATE.test(text) ? [...text].slice(start, end).join('') : text.slice(start, end);
}

/** From 1; 0 if it is not there. */
export const placeOf = (text: string, at: number) => (at < 0 ? 0 : lengthOf(text.slice(0, at)) + 1);

function padded(isLeft: boolean) {
  return routine('text integer text -> text', (text: string, width: number, fill: string) => {
    const missing = width - lengthOf(text);
    if (missing <= 0) return slice(text, 0, Math.max(width, 0));

    const padding = fill && slice(fill.repeat(Math.ceil(missing / lengthOf(fill))), 0, missing);

    return isLeft ? padding + text : text + padding;
  });
}

export function trimming(sides: 'start' | 'end' | 'both', blank = SPACE) {
  return routine('text text? -> text', (text: string, characters?: string) => {
    const all = [...text];
    const isKept = (character: string) =>
      !(characters?.includes(character) ?? blank.test(character));
    const start = sides === 'end' ? 0 : all.findIndex(isKept);

    return start < 0
      ? ''
      : all.slice(start, sides === 'start' ? undefined : all.findLastIndex(isKept) + 1).join('');
  });
}

/** One of SQLite's functions of numbers. */
export function mathematical(name: string, least = 1, most = least): Macro {
  return macro(least, most, (args, program) =>
    native(DOUBLE, `${name}(${listed(args.map((arg) => toNumber(program, arg)))})`),
  );
}

/** Keeps a decimal a decimal, of no places. */
function whole(name: string): Macro {
  return macro(1, 1, ([arg], program) => {
    const { sql, scale } = toNumber(program, arg!);

    return native(scale || (scale === 0 && name === 'trunc') ? INTEGER : DOUBLE, `${name}(${sql})`);
  });
}

const rounding = macro(1, 2, ([given, ...rest], program) => {
  const number = toNumber(program, given!);
  const [places] = rest as (Term | undefined)[];
  const wanted = !places ? 0 : isLiteral(places) ? Number(places.read(0)) : NaN;
  if (number.scale !== undefined && number.scale <= wanted) return number;
  if (number.scale === undefined || Number.isNaN(wanted))
    return callRoutine(program, 'round', ROUND, [number, ...rest]);

  // In whole units, a decimal's halves are exact.
  const units = `round(${number.sql} * 1e${number.scale})`;

  return native(
    { type: 'number', scale: Math.max(wanted, 0) },
    `round(${units} / 1e${number.scale - wanted}) ${wanted < 0 ? '*' : '/'} 1e${Math.abs(wanted)}`,
  );
});

/** NULL arguments are passed over. */
export function extreme(sign: 1 | -1): Macro {
  return macro(1, Infinity, (args, program) => {
    const { kind, terms } = unify(
      program,
      args.map((arg) => asSpelled(program, arg)),
    );

    return program.apply(
      {
        name: `extreme ${sign}`,
        returns: kind,
        takesNull: true,
        run: (values) =>
          values.reduce((best, value) =>
            value !== null && (best === null || sign * compare(value, best) > 0) ? value : best,
          ),
      },
      terms,
    );
  });
}

export const COMMON: Record<string, Meaning> = {
  ...COMMON_DATES,
  'coalesce ifnull': macro(1, Infinity, (args, program) => {
    const { kind, terms } = unify(program, args);

    return native(kind, `coalesce(${listed(terms)}, NULL)`);
  }),
  'if iif': macro(3, 3, ([test, ...results], program) => {
    const { kind, terms } = unify(program, results);

    return native(kind, `iif(${toTruth(program, test!).sql}, ${listed(terms)})`);
  }),
  nullif: macro(2, 2, ([a, b], program) =>
    native(a!, `iif(${comparison(program, '=', a!, b!).sql}, NULL, ${a!.sql})`),
  ),

  ...Object.fromEntries(
    'sqrt exp ln log10 sin cos tan asin acos atan degrees radians'
      .split(' ')
      .map((name) => [name, mathematical(name)]),
  ),
  atan2: mathematical('atan2', 2),
  'pi $pi': mathematical('pi', 0),
  abs: macro(1, 1, ([arg], program) =>
    native(toNumber(program, arg!), `abs(${toNumber(program, arg!).sql})`),
  ),
  floor: whole('floor'),
  'ceil ceiling': whole('ceil'),
  trunc: whole('trunc'),
  round: rounding,

  concat: macro(1, Infinity, (args, program) =>
    native(TEXT, `concat(${listed(args.map((arg) => toText(program, arg)))})`),
  ),
  'lower lcase': routine('text -> text', (text: string) => text.toLowerCase()),
  'upper ucase': routine('text -> text', (text: string) => text.replaceAll('ß', 'ẞ').toUpperCase()),
  'length len char_length': routine('text -> integer', lengthOf),
  left: routine('text integer -> text', (text: string, count: number) => slice(text, 0, count)),
  right: routine('text integer -> text', (text: string, count: number) =>
    count === 0 ? '' : slice(text, -count),
  ),
  strpos: routine('text text -> integer', (text: string, part: string) =>
    placeOf(text, text.indexOf(part)),
  ),
  lpad: padded(true),
  rpad: padded(false),
  replace: routine('text text text -> text', (text: string, old: string, fresh: string) =>
    old ? text.split(old).join(fresh) : text,
  ),
  'chr char': routine('integer -> text', (code: number) =>
    code >= 0 && code <= LAST_CODE_POINT ? String.fromCodePoint(code) : null,
  ),
  'ascii unicode': routine('text -> integer', (text: string) => text.codePointAt(0) ?? 0),
};
