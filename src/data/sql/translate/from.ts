/** Translates a FROM clause. */
import { lacking } from '../problems.ts';
import type { Join, Select } from '../syntax/tree.ts';
import { comparison, joined } from './comparisons.ts';
import { unify } from './convert.ts';
import { condition } from './expression.ts';
import { planJoins, type Step } from './join-order.ts';
import { linksOf } from './links.ts';
import { probed } from './probe.ts';
import { findField, noColumn, type Field, type Scope } from './scope.ts';
import { tableOf, type From } from './tables.ts';
import { BOOLEAN, listed, native } from './term.ts';

/** Each column of USING becomes one field, which hides the two that it joins. */
function joinUsing({ program }: Scope, { side, using = [] }: Join, left: Field[], right: Field[]) {
  const merged = new Map<Field, Field[]>();
  const conditions = using.map((name) => {
    const pair = [left, right].map((fields) => {
      const field = findField(fields, name);
      if (!field) throw noColumn(name, fields);

      return field;
    }) as [Field, Field];
    const [a, b] = [pair[0].term(), pair[1].term()];
    const { kind, terms } = side === 'FULL' ? unify(program, [a, b]) : { kind: a, terms: [] };
    const term = { FULL: native(kind, `coalesce(${listed(terms)})`), RIGHT: b, LEFT: a, INNER: a }[
      side
    ];

    merged.set(pair[0], [
      { name: pair[0].name, term: () => term },
      { ...pair[0], isHidden: true, isJoined: true },
    ]);
    merged.set(pair[1], [{ ...pair[1], isHidden: true, isJoined: true }]);

    return comparison(program, '=', a, b);
  });

  return {
    on: joined('AND', conditions).sql,
    fields: [...left, ...right].flatMap((field) => merged.get(field) ?? field),
  };
}

/** The fields of all the tables, and each join's condition. */
function joinAll(scope: Scope, joins: Join[], sources: From[]) {
  let all: Field[] = [];
  const conditions = joins.map((join, place) => {
    // DuckDB joins to the table after the comma first; SQLite goes from left to right.
    const followsComma = joins.slice(1, place).some(({ on, using }) => !on && !using);
    if (followsComma && /RIGHT|FULL/.test(join.side))
      throw lacking(`FROM a, b ${join.side} JOIN c`);

    const own = sources[place]!.fields;
    const fields = [...all, ...own];
    const joint = join.using
      ? joinUsing(scope, join, all, own)
      : { fields, on: join.on ? condition({ ...scope, fields }, join.on) : '1' };

    all = joint.fields;

    return native(BOOLEAN, joint.on);
  });

  return { fields: all, conditions };
}

export function translateFrom(scope: Scope, select: Select): From {
  const joins = select.from;
  const tables = joins.map(({ source }) => tableOf(scope, source));
  const steps = planJoins(joins, tables, linksOf(scope, select, tables));
  const isProbing = steps.some(({ link }) => link);
  const readingOf = (step: Step) => {
    if (step.link) return 'probed';

    return !scope.outer && (joins.length === 1 || (isProbing && step === steps[0]))
      ? 'once'
      : 'stored';
  };
  const sources = tables.map((table, place) =>
    table.open(readingOf(steps.find((step) => step.table === place)!)),
  );
  const { fields, conditions } = joinAll(scope, joins, sources);

  const parts = steps.map(({ table, side, link, ons }, place) => {
    const source = sources[table]!;
    const sql = link && source.rows ? probed(scope, link, sources) : source.sql;
    const on =
      ons.length > 0
        ? joined(
            'AND',
            ons.map((join) => conditions[join]!),
          ).sql
        : '1';

    return () => (place === 0 ? `FROM ${sql()}` : `${side} JOIN ${sql()} ON ${on}`);
  });

  return {
    sql: () => parts.map((part) => part()).join(' '),
    fields,
    traces: sources.flatMap(({ traces }) => traces),
  };
}
