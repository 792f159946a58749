/** Aggregates and window functions. */
import { asSpelled, toNumber, toText, toTruth, unify } from '../translate/convert.ts';
import type { Program } from '../translate/program.ts';
import {
  BOOLEAN,
  constant,
  DOUBLE,
  INTEGER,
  native,
  NULL,
  TEXT,
  type Kind,
  type Term,
} from '../translate/term.ts';
import type { Aggregate, Over } from './routine.ts';

export function aggregate(least: number, most: number, gather: Aggregate['gather']): Aggregate {
  return { count: [least, most], gather };
}

/** The values of a group, without its NULLs, as a JSON list. */
const listOf = (over: Over, term: Term) =>
  native(TEXT, over('json_group_array', [term], { filter: `${term.sql} IS NOT NULL` }));

/** The numbers of a group, without its NULLs, for a function of ours to reduce. */
export function reduced(
  program: Program,
  over: Over,
  term: Term,
  name: string,
  returns: Kind,
  reduce: (numbers: number[]) => number | null,
): Term {
  return program.apply(
    { name, returns, run: ([json]) => reduce(JSON.parse(json as string) as number[]) },
    [listOf(over, term)],
  );
}

function spread(freedom: 0 | 1, power: number): Aggregate {
  return aggregate(1, 1, ([arg], program, over) =>
    reduced(
      program,
      over,
      toNumber(program, arg!),
      `spread ${freedom} ${power}`,
      DOUBLE,
      (numbers) => {
        const mean = numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
        const squares = numbers.reduce((sum, number) => sum + (number - mean) ** 2, 0);

        return numbers.length > freedom ? (squares / (numbers.length - freedom)) ** power : null;
      },
    ),
  );
}

const ofNumbers = (name: string, count = 1) =>
  aggregate(count, count, (args, program, over) =>
    native(
      DOUBLE,
      over(
        name,
        args.map((arg) => toNumber(program, arg)),
      ),
    ),
  );

const ofTruths = (name: string, returns: Kind) =>
  aggregate(1, 1, ([arg], program, over) => native(returns, over(name, [toTruth(program, arg!)])));

/** Gives one of the values of its first argument. */
const picking = (name: string, count = 1) =>
  aggregate(count, count, (args, _, over) => native(args[0]!, over(name, args)));

const extreme = (name: string) =>
  aggregate(1, 1, ([arg], program, over) => {
    const term = asSpelled(program, arg!);

    return native(term, over(name, [term]));
  });

const ranking = (name: string, returns: Kind, count = 0) =>
  aggregate(count, count, (args, _, over) => native(returns, over(name, args)));

const atEnd = (path: string, skipsNull: boolean) =>
  aggregate(1, 1, ([arg], _, over) => {
    const list = skipsNull ? listOf(over, arg!).sql : over('json_group_array', [arg!]);

    return native(arg!, `(${list}) ->> '${path}'`);
  });

const atExtreme = (direction: string) =>
  aggregate(2, 2, ([value, key], program, over) => {
    const filter = `${value!.sql} IS NOT NULL AND ${key!.sql} IS NOT NULL`;

    return native(
      value!,
      `(${over('json_group_array', [value!], { filter, order: `ORDER BY ${asSpelled(program, key!).sql} ${direction}` })}) ->> 0`,
    );
  });

const neighbour = (name: string) =>
  aggregate(1, 3, ([value, offset = constant(1, INTEGER), fallback = NULL], program, over) => {
    const { kind, terms } = unify(program, [value!, fallback]);

    return native(kind, over(name, [terms[0]!, offset, terms[1]!]));
  });

export const AGGREGATES: Record<string, Aggregate> = {
  count: aggregate(0, 1, (args, _, over) => native(INTEGER, over('count', args))),
  'count_if countif': ofTruths('sum', INTEGER),
  bool_and: ofTruths('min', BOOLEAN),
  bool_or: ofTruths('max', BOOLEAN),
  sum: aggregate(1, 1, ([arg], program, over) => {
    const number = toNumber(program, arg!);
    const sum = over('sum', [number]);

    return native(number, number.scale ? `round(${sum}, ${number.scale})` : sum);
  }),
  'avg mean': ofNumbers('avg'),
  median: ofNumbers('median'),
  quantile_cont: ofNumbers('percentile_cont', 2),
  'stddev stddev_samp': spread(1, 0.5),
  stddev_pop: spread(0, 0.5),
  'variance var_samp': spread(1, 1),
  var_pop: spread(0, 1),
  min: extreme('min'),
  max: extreme('max'),
  first: atEnd('$[0]', false),
  last: atEnd('$[#-1]', false),
  any_value: atEnd('$[0]', true),
  'arg_min argmin min_by': atExtreme('ASC'),
  'arg_max argmax max_by': atExtreme('DESC'),
  // SQLite's own takes no separator beside DISTINCT.
  'string_agg group_concat listagg': aggregate(
    1,
    2,
    ([arg, separator = constant(',', TEXT)], program, over) => {
      const list = listOf(over, toText(program, arg!));
      const run = ([json, between]: unknown[]) =>
        json === '[]' ? null : (JSON.parse(json as string) as string[]).join(between as string);

      return program.apply({ name: 'string_agg', returns: TEXT, run }, [
        list,
        toText(program, separator),
      ]);
    },
  ),

  row_number: ranking('row_number', INTEGER),
  rank: ranking('rank', INTEGER),
  dense_rank: ranking('dense_rank', INTEGER),
  percent_rank: ranking('percent_rank', DOUBLE),
  cume_dist: ranking('cume_dist', DOUBLE),
  ntile: ranking('ntile', INTEGER, 1),
  lag: neighbour('lag'),
  lead: neighbour('lead'),
  first_value: picking('first_value'),
  last_value: picking('last_value'),
  nth_value: picking('nth_value', 2),
};
