/** Translates a query: WITH, set operations, VALUES and LIMIT. */
import { fold } from '../../../text.ts';
import { invalid } from '../problems.ts';
import type { Body, Expression, Query, Select } from '../syntax/tree.ts';
import { toNumber, unify } from './convert.ts';
import { translate } from './expression.ts';
import { translateFrom } from './from.ts';
import { selectList, unequalWidths, union } from './relation.ts';
import type { Relation, Scope } from './scope.ts';
import { translateSelect } from './select.ts';
import { ofRelation } from './tables.ts';
import { isLiteral, listed } from './term.ts';

const EVERYTHING: Select = {
  kind: 'select',
  isDistinct: false,
  items: [{ kind: 'star', table: undefined, excluded: [], replaced: [] }],
  from: [],
  where: undefined,
  groupBy: undefined,
  having: undefined,
  qualify: undefined,
};

const enclosed = (relation: Relation): Relation => ({
  ...relation,
  sql: `SELECT * FROM (${relation.sql})`,
});

function values(scope: Scope, rows: Expression[][]): Relation {
  if (rows.some((row) => row.length !== rows[0]!.length)) throw unequalWidths();

  const columns = rows[0]!.map((_, place) =>
    unify(
      scope.program,
      rows.map((row) => translate(scope, row[place]!)),
    ),
  );
  const tuples = rows.map((_, row) => `(${listed(columns.map(({ terms }) => terms[row]!))})`);
  const names = columns.map(({ kind }, place) => ({ ...kind, sql: `column${place + 1}` }));

  return {
    sql: `SELECT ${selectList(names)} FROM (VALUES ${tuples.join(', ')})`,
    outputs: columns.map(({ kind }, place) => ({ ...kind, name: `col${place}` })),
  };
}

/** `withFirst` gives the scope of a compound's second part, in which a recursive table is known. */
function translateBody(scope: Scope, body: Body, withFirst?: (first: Relation) => Scope): Relation {
  if (body.kind === 'select')
    return translateSelect(scope, body, translateFrom(scope, body), [], false);
  if (body.kind === 'values') return values(scope, body.rows);
  if (body.kind === 'nested') return enclosed(translateQuery(scope, body.query));

  const left = translateBody(scope, body.left);
  const right = translateBody(withFirst?.(left) ?? scope, body.right);

  return union(
    scope,
    body.operator,
    left,
    body.right.kind === 'compound' ? enclosed(right) : right,
  );
}

function countOf(scope: Scope, expression: Expression): string {
  const term = toNumber(scope.program, translate(scope, expression));
  if (!isLiteral(term) || Number(term.read(0)) >= 0) return `CAST(round(${term.sql}) AS INTEGER)`;

  throw invalid(
    'LIMIT and OFFSET cannot be negative.',
    'LIMIT と OFFSET に負の数は指定できません。',
  );
}

/** The WITH clause, and the scope in which its tables are known. */
function define(around: Scope, { tables, isRecursive }: Query): { scope: Scope; clause: string } {
  let scope = around;
  const definitions = tables.map(({ name, columnNames, query }) => {
    const before = scope;
    const sql = scope.program.newName();
    const knowing = ({ outputs, traces, isRecursive }: Relation): Scope => {
      const renamed = outputs.map((output, place) => ({
        ...output,
        name: columnNames[place] ?? output.name,
      }));
      const named = new Map(before.tables.named).set(fold(name), {
        sql,
        outputs: renamed,
        traces,
        isRecursive,
      });

      return { ...before, tables: { ...before.tables, named } };
    };
    // With an outer scope, its files are stored: the table may be read many times.
    const inside = (level: Scope) => ({
      ...level,
      outer: level.outer ?? level,
      trace: isRecursive && query.body.kind === 'compound' ? undefined : level.trace,
    });
    const relation = translateQuery(
      inside(before),
      query,
      false,
      isRecursive ? (first) => inside(knowing({ ...first, isRecursive })) : undefined,
    );

    scope = knowing(relation);

    return `${sql} AS (${relation.sql})`;
  });

  return { scope, clause: tables.length > 0 ? `WITH RECURSIVE ${definitions.join(', ')}` : '' };
}

export function translateQuery(
  around: Scope,
  query: Query,
  isResult = false,
  withFirst?: (first: Relation) => Scope,
): Relation {
  const { body, orderBy, limit, offset } = query;
  const { scope, clause } = define(around, query);
  const { probeCount } = scope.program;
  let relation: Relation;

  if (body.kind === 'select') {
    relation = translateSelect(scope, body, translateFrom(scope, body), orderBy, isResult);
  } else {
    relation = translateBody(scope, body, withFirst);
    if (orderBy.length > 0) {
      const from = ofRelation(scope, relation).open('once');

      relation = translateSelect(
        scope,
        EVERYTHING,
        { ...from, sql: () => `FROM ${from.sql()}` },
        orderBy,
        false,
      );
    }
  }

  // An OFFSET keeps SQLite from merging it into the query around it, which could index none of its columns.
  const isProbing = scope.program.probeCount > probeCount;
  const range =
    limit || offset || isProbing
      ? `LIMIT coalesce(${limit ? countOf(scope, limit) : 'NULL'}, -1) OFFSET ${offset ? countOf(scope, offset) : 0}`
      : '';

  return { ...relation, sql: `${clause} ${relation.sql} ${range}` };
}
