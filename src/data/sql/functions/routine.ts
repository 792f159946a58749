/** The three ways in which a function of SQL is defined. */
import type { Figure } from '../engine/figure.ts';
import { momentIn, printMoment } from '../moments.ts';
import { invalid, lacking } from '../problems.ts';
import { round, type Scalar } from '../scalars.ts';
import { convert } from '../translate/convert.ts';
import type { Program } from '../translate/program.ts';
import type { Scope } from '../translate/scope.ts';
import { INTEGER, isConstant, type Term, type Type } from '../translate/term.ts';

type Count = [least: number, most: number];
/** A date or timestamp reaches a routine as milliseconds, and a geometry as a `Figure`. */
type Sort = Exclude<Type, 'null'> | 'integer';

/** Computed in JavaScript. */
export interface Routine {
  count: Count;
  parameters: Sort[];
  returns: Sort;
  takesNull: boolean;
  run: (...values: never[]) => Scalar | boolean | Figure | undefined;
  /** What the name means with one argument. */
  ofGroup?: Aggregate;
}

/** Written in terms of other things. */
export interface Macro {
  count: Count;
  expand(args: Term[], program: Program, scope: Scope): Term;
}

/** The SQL of a call of one of SQLite's aggregates, with the clauses that the user gave. */
export type Over = (
  name: string,
  args: Term[],
  own?: { filter?: string; order?: string },
) => string;

/** An aggregate or a window function. */
export interface Aggregate {
  count: Count;
  gather(args: Term[], program: Program, over: Over): Term;
}

export type Meaning = Routine | Macro | Aggregate;
export type Library = Map<string, Meaning>;

/** A key may list several names. */
export function library(...parts: Record<string, Meaning>[]): Library {
  const entries = parts.flatMap((part) => Object.entries(part));

  return new Map(
    entries.flatMap(([names, meaning]) => names.split(' ').map((name) => [name, meaning])),
  );
}

/** In a signature such as `text integer? -> text`, `?` marks an option and `*` any number. */
export function routine(signature: string, run: Routine['run'], takesNull = false): Routine {
  const [list, returns] = signature.split('->').map((part) => part.trim()) as [string, Sort];
  const written = list.split(' ').filter(Boolean);

  return {
    count: [
      written.filter((sort) => !/[?*]/.test(sort)).length,
      list.includes('*') ? Infinity : written.length,
    ],
    parameters: written.map((sort) => sort.replace(/[?*]/, '') as Sort),
    returns,
    takesNull,
    run,
  };
}

export function macro(least: number, most: number, expand: Macro['expand']): Macro {
  return { count: [least, most], expand };
}

export function checkCount(name: string, [least, most]: Count, { length }: Term[]): void {
  if (length >= least && length <= most) return;

  const range = least === most ? `${least}` : `${least}–${most === Infinity ? '' : most}`;

  throw invalid(
    `${name}() was given ${length} argument${length === 1 ? '' : 's'}, and takes ${range}.`,
    `${name}() の引数は ${range} 個です（${length} 個指定されています）。`,
  );
}

function readerOf(sort: Sort, { setting }: Program): (value: Scalar) => unknown {
  if (sort === 'geometry') return (handle) => setting.geometries.at(handle as number);
  if (sort === 'date' || sort === 'timestamp') return (text) => momentIn(text as string);
  if (sort === 'integer') return (number) => round(Number(number));

  return sort === 'number' ? Number : (value) => value;
}

function writerOf(sort: Sort, keep: (figure: Figure) => number): (value: unknown) => Scalar {
  if (sort === 'geometry') return (figure) => keep(figure as Figure);
  if (sort === 'date' || sort === 'timestamp')
    return (moment) => printMoment(moment as number, sort);

  return sort === 'boolean' ? Number : (value) => value as Scalar;
}

/** A join asks for the same shape once for each row that it meets. */
function remembering(run: (values: unknown[]) => unknown): typeof run {
  const latest = new WeakMap<object, { values: unknown[]; result: unknown }>();

  return (values) => {
    const [figure] = values as [Figure];
    const known = latest.get(figure);
    if (known?.values.every((value, place) => value === values[place])) return known.result;

    const result = run(values);
    latest.set(figure, { values, result });

    return result;
  };
}

export function callRoutine(program: Program, name: string, meaning: Routine, given: Term[]): Term {
  const { parameters, returns, takesNull } = meaning;
  const { geometries } = program.setting;
  checkCount(name, meaning.count, given);
  if (parameters.includes('geometry')) program.needShapes();

  const sorts = given.map((_, place) => parameters[place] ?? parameters.at(-1)!);
  const args = given.map((term, place) => {
    const sort = sorts[place]!;
    // DuckDB would measure or search the list, not its text.
    if (sort === 'text' && term.spells === 'json' && !program.isQgis) {
      throw lacking(`${name}(${term.name ?? '…'})`, `${term.name ?? '…'}::VARCHAR / ->>`);
    }

    return convert(program, term.fleeting?.() ?? term, sort === 'integer' ? 'number' : sort);
  });
  const readers = sorts.map((sort) => readerOf(sort, program));
  const plain = (values: unknown[]) => meaning.run(...(values as never[]));
  const compute = returns === 'geometry' && sorts[0] === 'geometry' ? remembering(plain) : plain;
  const applied = (variant: string, keep: (figure: Figure) => number) => {
    const write = writerOf(returns, keep);
    const run = (values: Scalar[]) => {
      const read = values.map((value, place) => (value === null ? null : readers[place]!(value)));
      const result = compute(read) ?? null;

      return result === null ? null : write(result);
    };

    return program.apply(
      {
        name: name.toLowerCase() + variant,
        returns: returns === 'integer' ? INTEGER : { type: returns },
        takesNull,
        run,
      },
      args,
    );
  };
  const term = applied('', (figure) => geometries.keep(figure));
  if (returns !== 'geometry' || isConstant(term)) return term;

  return { ...term, fleeting: () => applied(' fleeting', geometries.newSlot()) };
}
