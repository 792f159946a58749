/** The functions of QGIS expressions, under their names in QGIS 1.7 to 4. */
import { clamp } from '../../geometry/box.ts';
import { lacking } from '../problems.ts';
import { numberIn, round, type Scalar } from '../scalars.ts';
import { termNamed } from '../translate/scope.ts';
import { isLiteral } from '../translate/term.ts';
import { COMMON, extreme, lengthOf, mathematical, placeOf, slice, trimming } from './common.ts';
import { PARTS } from './dates.ts';
import { regexOf, replacementOf } from './patterns.ts';
import { library, macro, routine } from './routine.ts';

const WHITE_SPACE = /\s/;
const DATE_LETTERS: Record<string, string> = {
  y: 'year',
  M: 'month',
  d: 'day',
  H: 'hour',
  h: 'hour',
  m: 'minute',
  s: 'second',
};
const MAX_PLACES = 20;

function substring(text: string, place: number, count?: number): string {
  const length = lengthOf(text);
  const start = place < 0 ? Math.max(length + place, 0) : Math.max(place - 1, 0);
  if (count === undefined) return slice(text, start);

  return slice(text, start, count < 0 ? Math.max(length + count, 0) : start + count);
}

function formatDate(moment: number, format: string): string {
  return format.replace(/'([^']*)'|y+|M+|d+|H+|h+|m+|s+|z+|AP|ap/g, (run, quoted?: string) => {
    if (quoted !== undefined) return quoted;

    const part = PARTS.get(DATE_LETTERS[run[0]!] ?? '');
    if (!part || (run.length > 2 && run !== 'yyyy')) throw lacking(`format_date '${run}'`);

    const digits = String(part(new Date(moment))).padStart(run.length, '0');

    return run === 'yy' ? digits.slice(-2) : digits;
  });
}

function scaled(
  value: number,
  from: number,
  to: number,
  least: number,
  most: number,
  exponent = 1,
) {
  return from < to
    ? least + (most - least) * clamp((value - from) / (to - from), 0, 1) ** exponent
    : null;
}

function wrap(text: string, width: number, delimiter = ' '): string {
  const wrapLine = (line: string) =>
    line.split(delimiter).reduce((done, word) => {
      const length = lengthOf(done.slice(done.lastIndexOf('\n') + 1));
      const isFull = width < 0 ? length >= -width : length + lengthOf(delimiter + word) > width;

      return done + (isFull ? '\n' : delimiter) + word;
    });

  return width === 0 ? text : text.split('\n').map(wrapLine).join('\n');
}

const numberFormats = new Map<number, Intl.NumberFormat>();

function formatNumber(number: number, wanted = 0): string {
  const places = clamp(wanted, 0, MAX_PLACES);
  if (!numberFormats.has(places)) {
    numberFormats.set(
      places,
      new Intl.NumberFormat('en', { minimumFractionDigits: places, maximumFractionDigits: places }),
    );
  }

  return numberFormats.get(places)!.format(number);
}

const fieldNamed = (name: string) => macro(0, 0, (_, __, scope) => termNamed(scope, name));

/** A colour as QGIS writes one. */
const color = (...parts: number[]) => parts.join();

export const QGIS = library(COMMON, {
  '$id @id $rownum @row_number': fieldNamed('$id'),
  '$geometry @geometry': fieldNamed('geometry'),
  attribute: macro(1, 1, ([name], _, scope) => {
    if (!isLiteral(name!)) throw lacking('attribute(…)', '"name"');

    return termNamed(scope, String(name.read(0)));
  }),
  max: extreme(1),
  min: extreme(-1),

  'to_int toint': routine('any -> integer', (value: Scalar) => {
    const number = numberIn(value);

    return typeof number === 'number' ? round(number) : number;
  }),
  'to_real toreal': routine('number -> number', (number: number) => number),
  'to_string tostring': routine('text -> text', (text: string) => text),
  'to_date todate': routine('date -> date', (date: number) => date),
  'to_datetime todatetime': routine('timestamp -> timestamp', (moment: number) => moment),
  day_of_week: COMMON.dow!,
  format_date: routine('timestamp text -> text', formatDate),
  format_number: routine('number integer? -> text', formatNumber),

  log: mathematical('log', 2),
  clamp: routine('number number number -> number', (least: number, value: number, most: number) =>
    clamp(value, least, most),
  ),
  scale_linear: routine('number number number number number -> number', scaled),
  'scale_exp scale_polynomial': routine(
    'number number number number number number -> number',
    scaled,
  ),
  color_rgb: routine('integer integer integer -> text', color),
  color_rgba: routine('integer integer integer integer -> text', color),

  trim: trimming('both', WHITE_SPACE),
  ltrim: trimming('start', WHITE_SPACE),
  rtrim: trimming('end', WHITE_SPACE),
  title: routine('text -> text', (text: string) =>
    text.toLowerCase().replace(/(?<=^| )./gu, (letter) => letter.toUpperCase()),
  ),
  substr: routine('text integer integer? -> text', substring),
  wordwrap: routine('text integer text? -> text', wrap),
  format: routine(
    'text text* -> text',
    (format: string | null, ...values: (string | null)[]) =>
      format?.replace(/%(\d\d?)/g, (whole, place: string) =>
        Number(place) > values.length ? whole : (values[Number(place) - 1] ?? ''),
      ),
    true,
  ),
  regexp_match: routine('text text -> integer', (text: string, pattern: string) =>
    placeOf(text, text.search(regexOf(pattern))),
  ),
  regexp_substr: routine('text text -> text', (text: string, pattern: string) => {
    const found = regexOf(pattern).exec(text);

    return found?.[found.length > 1 ? 1 : 0] ?? '';
  }),
  regexp_replace: routine(
    'text text text -> text',
    (text: string, pattern: string, fresh: string) =>
      text.replace(regexOf(pattern, 'g'), replacementOf(fresh)),
  ),
});
