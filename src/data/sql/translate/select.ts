/** Translates one SELECT, with the ORDER BY that follows it. */
import type { Expression, Query, Select } from '../syntax/tree.ts';
import { keySql, orderingSql } from './call.ts';
import { toKey } from './convert.ts';
import { condition, translate } from './expression.ts';
import { aliasesOf, atPlace, selectedOf, ungrouped, type Selected } from './items.ts';
import { selectList, uniquelyNamed } from './relation.ts';
import { isSameName, type Grouping, type Relation, type Scope } from './scope.ts';
import type { From } from './tables.ts';
import { ANY, BOOLEAN, INTEGER, kindOf, native, type Term } from './term.ts';
import { gathered, tracedDistinct, tracesKept } from './trace.ts';

const ASCENDING = { isDescending: false, hasNullsFirst: false };

const newGrouping = (keys: Term[]): Grouping => ({
  keys: new Set(keys.map(({ sql }) => sql)),
  loose: [],
  hasAggregate: false,
});

function keysOf(scope: Scope, { groupBy = [] }: Select, selected: Selected[]): Term[] {
  if (groupBy !== 'all')
    return groupBy.map((key) => atPlace(selected, key)?.term(scope) ?? translate(scope, key));

  return selected.flatMap((item) => {
    const grouping = newGrouping([]);
    const term = item.term({ ...scope, grouping });

    return grouping.hasAggregate || grouping.loose.length === 0 ? [] : term;
  });
}

/** In ORDER BY, a name is first that of an item. */
function orderingsOf(scope: Scope, orderBy: Query['orderBy'], selected: Selected[]) {
  if (orderBy === 'all') return selected.map((item) => ({ ...ASCENDING, term: item.term(scope) }));

  const named = (key: Expression) =>
    key.kind === 'column' && key.path.length === 1
      ? selected.find(({ name }) => isSameName(name, key.path[0]!))
      : undefined;

  return orderBy.map(({ key, ...direction }) => ({
    ...direction,
    term: (atPlace(selected, key) ?? named(key))?.term(scope) ?? translate(scope, key),
  }));
}

/** `isResult`: nothing reads the columns but the client, which holds the datasets. */
export function translateSelect(
  around: Scope,
  select: Select,
  from: From,
  orderBy: Query['orderBy'],
  isResult: boolean,
): Relation {
  const { program } = around;
  const plain: Scope = { ...around, fields: from.fields, aliases: aliasesOf(select.items) };
  const selected = selectedOf(plain, select.items);
  const keys = keysOf(plain, select, selected);
  const grouping = newGrouping(keys);
  const scope = { ...plain, grouping };

  const mayRefer = isResult && !select.isDistinct && !select.groupBy;
  const origins = selected.map(({ field }) => (mayRefer ? field?.origin : undefined));
  const terms = selected.map((item, place) => {
    const origin = origins[place];
    if (!origin) return select.isDistinct ? toKey(program, item.term(scope)) : item.term(scope);
    grouping.loose.push(item.name);

    return native(INTEGER, origin.row);
  });
  const conditions = [
    select.where && `WHERE ${condition(plain, select.where)}`,
    keys.length > 0 && `GROUP BY ${keys.map((key) => keySql(toKey(program, key))).join(', ')}`,
    select.having &&
      `HAVING ${condition({ ...scope, grouping: { ...grouping, prefersAliases: true } }, select.having)}`,
  ]
    .filter(Boolean)
    .join(' ');
  const qualify = select.qualify && native(BOOLEAN, condition(scope, select.qualify));
  const orderings = orderingsOf(scope, orderBy, selected);

  const [loose] = grouping.loose;
  const isGrouped = keys.length > 0 || grouping.hasAggregate;
  if (loose !== undefined && isGrouped && program.isComplete) throw ungrouped(loose);

  const outputs = uniquelyNamed(
    terms.map((term, place) => {
      const origin = origins[place];

      return {
        ...kindOf(term),
        name: selected[place]!.name,
        isKey: grouping.keys.has(term.sql),
        origin: origin && { id: origin.id, field: origin.field },
      };
    }),
  );
  const traces = tracesKept(scope, from.traces, {
    isTotal: isGrouped && keys.length === 0,
    isDistinct: select.isDistinct,
  });
  const list = [
    ...terms,
    ...traces.map(({ sql }) => native(ANY, isGrouped ? gathered(scope, sql) : sql)),
  ];
  const isMerged = select.isDistinct && traces.length > 0;
  const head = select.isDistinct && !isMerged ? 'SELECT DISTINCT' : 'SELECT';
  const relationOf = (sql: string) => {
    const relation = { sql, outputs, traces: traces.map(({ layer }) => layer) };

    return isMerged ? tracedDistinct(scope, relation) : relation;
  };
  const clauses = `${from.sql()} ${conditions}`;
  const order = (keyOf: (term: Term, place: number) => Term) => {
    const sorted = orderings.map((ordering, place) =>
      orderingSql(scope, keyOf(ordering.term, place), ordering),
    );

    return sorted.length > 0 ? `ORDER BY ${sorted.join(', ')}` : '';
  };
  if (!qualify)
    return relationOf(`${head} ${selectList(list)} ${clauses} ${order((term) => term)}`);

  const inner = [...list, ...orderings.map(({ term }) => term), qualify];
  const columns = inner.map((term, place) => ({ ...kindOf(term), sql: `c${place}` }));

  return relationOf(
    `${head} ${selectList(columns.slice(0, list.length))} FROM (SELECT ${selectList(inner)} ${clauses})
      WHERE ${columns.at(-1)!.sql} ${order((_, place) => columns[list.length + place]!)}`,
  );
}
