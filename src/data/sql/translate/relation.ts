import { fold } from '../../../text.ts';
import { invalid } from '../problems.ts';
import { toKey, unify } from './convert.ts';
import type { Output, Relation, Scope } from './scope.ts';
import { kindOf, type Term } from './term.ts';
import { tracedUnion } from './trace.ts';

export function selectList(terms: Term[]): string {
  return terms.map(({ sql }, place) => `${sql} AS c${place}`).join(', ');
}

/** As in DuckDB, a name that is taken gets _1, _2 and so on. */
export function uniquelyNamed(outputs: Output[]): Output[] {
  const taken = new Set<string>();

  return outputs.map((output) => {
    let { name } = output;
    for (let copy = 1; taken.has(fold(name)); copy++) name = `${output.name}_${copy}`;
    taken.add(fold(name));

    return { ...output, name };
  });
}

export function unequalWidths(): Error {
  return invalid(
    'Each part of UNION, EXCEPT, INTERSECT or VALUES must have the same number of columns.',
    'UNION、EXCEPT、INTERSECT、VALUES では、列の数をそろえてください。',
  );
}

/** `right` must not be a compound itself. */
export function union(scope: Scope, operator: string, left: Relation, right: Relation): Relation {
  if (left.outputs.length !== right.outputs.length) throw unequalWidths();

  const { program } = scope;
  const sides = [left, right];
  const columns = left.outputs.map((_, place) =>
    unify(
      program,
      sides.map(({ outputs }) => ({ ...kindOf(outputs[place]!), sql: `c${place}` })),
    ),
  );
  const outputs = columns.map(({ kind }, place) => ({ ...kind, name: left.outputs[place]!.name }));
  const parts = sides.map((relation, side) => {
    const terms = columns.map(({ terms }) =>
      operator === 'UNION ALL' ? terms[side]! : toKey(program, terms[side]!),
    );
    const isAsItIs = terms.every((term, place) => term.sql === `c${place}`);

    return { ...relation, list: selectList(terms), isAsItIs };
  });
  if (sides.some(({ traces }) => traces?.length))
    return tracedUnion(scope, operator, outputs, parts);

  return {
    sql: parts
      .map(({ sql, list, isAsItIs }) => (isAsItIs ? sql : `SELECT ${list} FROM (${sql})`))
      .join(` ${operator} `),
    outputs,
  };
}
