/** Carries beside each row the features that it came from: a column for each mention of a layer. */
import { SEVERAL } from '../job.ts';
import type { Relation, Scope } from './scope.ts';

/** Tables that WITH joins to themselves double their traces at each step. */
const MAX_TRACES = 32;
/** Tracing makes DISTINCT sort every row. */
const MAX_CHEAP_DISTINCT_ROWS = 50_000;

export interface Trace {
  layer: number;
  sql: string;
}

const columns = (first: number, length: number) =>
  Array.from({ length }, (_, place) => `c${first + place}`);

export function tracesIn(
  { outputs, traces = [] }: Relation,
  sqlOf: (column: number) => string,
): Trace[] {
  return traces.map((layer, place) => ({ layer, sql: sqlOf(outputs.length + place) }));
}

/** Those of its tables' traces that a SELECT passes on. A total is no feature, even if one made it. */
export function tracesKept(
  { trace, program }: Scope,
  traces: Trace[],
  { isTotal, isDistinct }: { isTotal: boolean; isDistinct: boolean },
): Trace[] {
  const isCostly = isDistinct && program.mostRows > MAX_CHEAP_DISTINCT_ROWS;

  return trace === 'sole' && (isTotal || isCostly) ? [] : traces.slice(0, MAX_TRACES);
}

/** The trace of a group. */
export function gathered({ trace }: Scope, sql: string): string {
  return trace === 'all'
    ? `group_concat(DISTINCT ${sql})`
    : `iif(min(${sql}) < max(${sql}), ${SEVERAL}, min(${sql}))`;
}

/** One row for each set of equal outputs in `rows`, with the traces of them all. */
function merged(scope: Scope, { outputs, traces = [] }: Relation, rows: string): string {
  const keys = columns(0, outputs.length);
  const lists = columns(keys.length, traces.length).map(
    (name) => `${gathered(scope, name)} AS ${name}`,
  );

  return `SELECT ${[...keys, ...lists].join(', ')} FROM (${rows}) GROUP BY ${keys.join(', ')}`;
}

/** DISTINCT itself would tell rows apart by their traces. */
export function tracedDistinct(scope: Scope, relation: Relation): Relation {
  const rows = `SELECT *, row_number() OVER () AS place FROM (${relation.sql})`;

  return {
    ...relation,
    sql: `SELECT * FROM (${merged(scope, relation, rows)} ORDER BY min(place))`,
  };
}

const SIDES_KEPT: Record<string, string> = {
  UNION: '1',
  EXCEPT: 'max(side) = 0',
  INTERSECT: 'min(side) < max(side)',
};

/** A set operation. Each side is `SELECT list FROM (sql)`, and has no value in the other's traces. */
export function tracedUnion(
  scope: Scope,
  operator: string,
  outputs: Relation['outputs'],
  sides: (Relation & { list: string })[],
): Relation {
  const all = sides.flatMap((relation, side) =>
    tracesIn(relation, (column) => `part.c${column}`).map((trace) => ({ ...trace, side })),
  );
  const parts = sides.map(({ list, sql }, side) => {
    const traces = all.map(
      (trace, place) => `${trace.side === side ? trace.sql : 'NULL'} AS c${outputs.length + place}`,
    );

    return `SELECT ${[list, ...traces].join(', ')}, ${side} AS side FROM (${sql}) AS part`;
  });
  const relation = {
    outputs,
    traces: all.map(({ layer }) => layer),
    sql: parts.join(' UNION ALL '),
  };
  if (operator === 'UNION ALL') return relation;

  return {
    ...relation,
    sql: `${merged(scope, relation, relation.sql)} HAVING ${SIDES_KEPT[operator]}`,
  };
}
