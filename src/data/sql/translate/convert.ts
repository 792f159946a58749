/** The conversions that happen without CAST. */
import { excerpt, isEmpty } from '../../values.ts';
import { clockIn, momentIn, momentOfTime, printMoment } from '../moments.ts';
import { invalid, unconvertible } from '../problems.ts';
import { numberIn, printDouble, truthIn, type Scalar } from '../scalars.ts';
import type { Program } from './program.ts';
import {
  ANY,
  BOOLEAN,
  constant,
  DOUBLE,
  INTEGER,
  isLiteral,
  kindOf,
  TEXT,
  TIME,
  type Kind,
  type Term,
  type Type,
} from './term.ts';

const TYPE_NAMES: Record<Type, [en: string, ja: string]> = {
  any: ['a value', '値'],
  boolean: ['a condition', '条件'],
  date: ['a date', '日付'],
  geometry: ['a geometry', '図形'],
  null: ['NULL', 'NULL'],
  number: ['a number', '数値'],
  text: ['text', '文字列'],
  timestamp: ['a date', '日時'],
};
/** QGIS prints this many digits of a double. */
const QGIS_DIGITS = 15;

export function mismatch({ name, type }: Term, wanted: Type): Error {
  const [found, needed] = [TYPE_NAMES[type], TYPE_NAMES[wanted]];
  const shown = name && excerpt(name);
  if (type === 'text' && wanted === 'geometry') {
    return invalid(
      `${shown ? `Column "${shown}"` : 'An expression'} is text, but a geometry is needed there. Use the geometry column, or ST_GeomFromText('POINT(lon lat)').`,
      `${shown ? `列「${shown}」` : '式'}は文字列ですが、ここには図形が必要です。図形の列か、ST_GeomFromText('POINT(経度 緯度)') を使ってください。`,
    );
  }

  return invalid(
    `${shown ? `Column "${shown}"` : 'An expression'} is ${found[0]}, but ${needed[0]} is needed there. Check the column, and put text in 'single quotes'.`,
    `${shown ? `列「${shown}」` : '式'}は${found[1]}ですが、ここには${needed[1]}が必要です。列名を確認してください。文字列は '…' で囲みます。`,
  );
}

export const isMoment = ({ type }: Kind) => type === 'date' || type === 'timestamp';
const isLoose = ({ type }: Kind) => type === 'text' || type === 'any';

/** A value that does not convert is NULL, unless the query itself spells it out. */
function parsed(
  program: Program,
  term: Term,
  returns: Kind,
  parse: (value: Scalar) => Scalar,
): Term {
  const wanted = returns.spells ?? returns.type;

  if (!isLiteral(term) || program.isQgis) {
    const run = ([value]: Scalar[]) => {
      const result = parse(value!);
      if (result === null && !isEmpty(value)) program.noteUnread(term.name ?? '…', String(value));

      return result;
    };

    return program.apply({ name: `as ${wanted}`, returns, isHarmless: true, run }, [term]);
  }

  const value = term.read(0);
  if (parse(value) === null) throw unconvertible(String(value), wanted.toUpperCase());

  return constant(parse(value), returns);
}

export function toNumber(program: Program, term: Term): Term {
  if (term.type === 'number') return term;
  if (term.type === 'null' || term.type === 'boolean') return { ...term, ...INTEGER };
  if (term.spells === 'number')
    return parsed(program, term, { type: 'number', scale: term.scale }, numberIn);
  if (!isLoose(term) || (term.spells && !program.isQgis)) throw mismatch(term, 'number');

  return parsed(program, term, DOUBLE, numberIn);
}

export function toTruth(program: Program, term: Term): Term {
  if (term.type === 'boolean' || term.type === 'null') return { ...term, ...BOOLEAN };
  if (term.type !== 'number' && !isLoose(term)) throw mismatch(term, 'boolean');

  // In QGIS any other text is true unless it is empty.
  return parsed(
    program,
    term,
    BOOLEAN,
    (value) => truthIn(value) ?? (program.isQgis ? Number(value !== '') : null),
  );
}

function toMoment(program: Program, term: Term, type: 'date' | 'timestamp'): Term {
  if (term.type === type || term.type === 'null') return { ...term, type };
  if (!isLoose(term) && !isMoment(term)) throw mismatch(term, type);

  const read = term.spells === 'time' ? momentOfTime : momentIn;

  return parsed(program, term, { type }, (value) => printMoment(read(String(value)) ?? NaN, type));
}

export function toTime(program: Program, term: Term): Term {
  return parsed(program, term, TIME, (value) => clockIn(String(value)));
}

/** DuckDB takes a column of 2024/4/1 for dates, which do not sort as its texts do. Nor do 999 and 9:00. */
export function asSpelled(program: Program, term: Term): Term {
  if (term.spells === 'number') return toNumber(program, term);
  if (term.spells === 'time') return toTime(program, term);

  return term.spells === 'date' || term.spells === 'timestamp'
    ? toMoment(program, term, term.spells)
    : term;
}

function print(value: Scalar, { type, scale }: Kind, isQgis: boolean): string {
  if (typeof value !== 'number') return String(value);
  if (type === 'boolean') return String(value !== 0);
  if (isQgis)
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(QGIS_DIGITS)));
  if (type !== 'number') return String(value);

  return scale === undefined ? printDouble(value) : value.toFixed(scale);
}

export function toText(program: Program, term: Term): Term {
  if (term.type === 'text') return term;
  if (term.type === 'geometry') throw mismatch(term, 'text');
  if (term.type === 'null' || isMoment(term)) return { ...term, ...TEXT };

  const run = ([value]: Scalar[]) => print(value!, term, program.isQgis);

  return program.apply({ name: 'as text', returns: TEXT, isHarmless: true, run }, [term]);
}

export function convert(program: Program, term: Term, type: Type): Term {
  if (type === 'number') return toNumber(program, term);
  if (type === 'text') return toText(program, term);
  if (type === 'boolean') return toTruth(program, term);
  if (type === 'date' || type === 'timestamp') return toMoment(program, term, type);
  if (term.type !== 'null' && (type === 'geometry') !== (term.type === 'geometry'))
    throw mismatch(term, type);

  return term;
}

function commonType(terms: Term[], isQgis: boolean): Type {
  const types = new Set(terms.map(({ type }) => type));
  if (types.size <= 1) return terms[0]?.type ?? 'null';
  if (types.has('geometry')) return 'geometry';
  if (types.has('timestamp')) return 'timestamp';
  if (types.has('date')) return 'date';
  if (isQgis || types.has('any')) return 'any';
  if (!types.has('text')) return 'number';

  const spellsNumbers = (term: Term) =>
    term.type !== 'text' ||
    term.spells === 'number' ||
    (isLiteral(term) && numberIn(term.read(0)) !== null);
  if (types.has('number')) return terms.every(spellsNumbers) ? 'number' : 'text';

  return 'boolean';
}

/** Brings the branches of a CASE, or the like, to one type. */
export function unify(program: Program, given: Term[]): { kind: Kind; terms: Term[] } {
  const isKnown = (_: Term, place: number) => given[place]!.type !== 'null';
  const type = commonType(given.filter(isKnown), program.isQgis);
  const terms = given.map((term) => convert(program, term, type));
  const known = terms.filter(isKnown);
  // A default, as in coalesce(population, '0'), leaves a column what it is.
  const texts = known.filter((term) => term.spells ?? (isLoose(term) && !isLiteral(term)));
  const [spelled, ...others] = new Set(texts.map(({ spells }) => spells));
  if (others.length === 0 && (spelled === 'number' || spelled === 'time'))
    return { kind: { type, spells: spelled }, terms };
  if (type === 'any') return { kind: ANY, terms };

  const scale = known.reduce((most, term) => Math.max(most, term.scale ?? NaN), 0);
  const spells = known.every((term) => term.spells === known[0]!.spells)
    ? known[0]?.spells
    : undefined;

  return { kind: kindOf({ type, spells, scale: Number.isNaN(scale) ? undefined : scale }), terms };
}

/** A term whose values are equal, and ordered, as DuckDB's are. */
export function toKey(program: Program, term: Term): Term {
  if (term.type !== 'geometry') return term;

  const { geometries } = program.setting;

  program.needShapes();

  return program.apply(
    { name: 'key', returns: term, run: ([handle]) => geometries.firstEqual(handle as number) },
    [term],
  );
}
