/** Finds the conditions that hold only for rows near some geometry. */
import { KasugaiError } from '../../../errors.ts';
import type { Expression, Item, Select } from '../syntax/tree.ts';
import { translate } from './expression.ts';
import { aliasesOf } from './items.ts';
import { findField, isSameName, type Field, type Scope } from './scope.ts';
import type { Table } from './tables.ts';
import { NULL } from './term.ts';

const MEETING =
  /^st_(intersects|contains|within|covers|coveredby|touches|crosses|overlaps|equals)$/i;
/** Stands for the tables of the queries around this one. */
const OUTER = -1;
const SAMPLED_ROWS = 200;

interface Condition {
  expression: Expression;
  /** It can name this many of the tables, and these items. */
  tableCount: number;
  aliases: Item[];
  /** Set if it is the condition of an outer join. */
  join: number | undefined;
}

/** The rows of `table` can be looked up by their geometry `own`, within `reach` of `probe`. */
export interface Link extends Condition {
  table: number;
  own: Expression;
  probe: Expression;
  reach: Expression | undefined;
  /** The tables that `probe` and `reach` read. */
  needs: number[];
}

type Pair = [Expression, Expression, reach?: Expression];

function conjuncts(expression: Expression | undefined): Expression[] {
  if (expression?.kind === 'operation' && expression.operator === 'AND')
    return expression.operands.flatMap(conjuncts);

  return expression ? [expression] : [];
}

function conditionsOf({ from, where, items }: Select): Condition[] {
  const ons = from.flatMap(({ on, side }, place) =>
    conjuncts(on).map((expression) => ({
      expression,
      tableCount: place + 1,
      aliases: [],
      join: side === 'INNER' ? undefined : place,
    })),
  );
  const aliases = aliasesOf(items);

  return [
    ...ons,
    ...conjuncts(where).map((expression) => ({
      expression,
      tableCount: from.length,
      aliases,
      join: undefined,
    })),
  ];
}

/** The scope in which a condition is read, given each table's fields. */
export function scopeOf(
  scope: Scope,
  { tableCount, aliases }: Condition,
  fields: Field[][],
): Scope {
  return { ...scope, fields: fields.slice(0, tableCount).flat(), aliases };
}

/** The two geometries of a condition, and how far apart it lets them be. */
function pairOf(scope: Scope, expression: Expression): Pair | undefined {
  if (expression.kind === 'call') {
    const { name, args } = expression;
    if (/^st_dwithin$/i.test(name) && args.length > 2) return [args[0]!, args[1]!, args[2]];

    return MEETING.test(name) && args.length === 2 ? (args as Pair) : undefined;
  }
  if (expression.kind !== 'operation') return undefined;

  const { operator, operands } = expression;
  const [first, second] = operands as [Expression, Expression];
  if (/^(=|IS)$/.test(operator) && second.kind === 'literal' && second.value === true)
    return pairOf(scope, first);
  if (!/^([<>]=?|=)$/.test(operator)) return undefined;

  const [written, reach] = operator.startsWith('>') ? [second, first] : [first, second];
  const measured = meaningOf(scope, written);
  const isDistance =
    measured.kind === 'call' &&
    measured.args.length > 1 &&
    scope.program.setting.spatial!.isDistance(measured.name);

  return isDistance ? [measured.args[0]!, measured.args[1]!, reach] : undefined;
}

/** WHERE may name an item of the SELECT. */
function meaningOf({ fields, aliases }: Scope, expression: Expression): Expression {
  const name = expression.kind === 'column' && expression.path.length === 1 && expression.path[0];
  if (!name || fields.some((field) => findField([field], name))) return expression;

  return aliases.findLast((item) => isSameName(item.name, name))?.expression ?? expression;
}

/** The tables that expressions read. Undefined if they are faulty, or would differ when read again. */
function tablesIn(
  scope: Scope,
  condition: Condition,
  fields: Field[][],
  expressions: Expression[],
) {
  const used = new Set<number>();
  const watched = (own: Field[], table: number) =>
    own.map((field) => ({ ...field, term: () => (used.add(table), NULL) }));
  const around = (level: Scope | undefined): Scope | undefined =>
    level && {
      ...level,
      fields: watched(level.fields, OUTER),
      grouping: undefined,
      outer: around(level.outer),
    };
  const trial = { ...scopeOf(scope, condition, fields.map(watched)), outer: around(scope.outer) };

  try {
    const isSteady = expressions.every(
      (expression) => !translate(trial, expression).sql.includes('random()'),
    );

    return isSteady ? [...used] : undefined;
  } catch (error) {
    // The translation proper reports it.
    if (error instanceof KasugaiError) return undefined;

    throw error;
  }
}

/** The pairs of tables that are joined on a column of mostly different values, which is narrower than a place. */
function keyedPairs(scope: Scope, conditions: Condition[], fields: Field[][], tables: Table[]) {
  return conditions.flatMap((condition) => {
    const { expression } = condition;
    const sides =
      expression.kind === 'operation' && expression.operator === '=' ? expression.operands : [];
    if (sides.some(({ kind }) => kind !== 'column')) return [];

    const pair = sides.flatMap((side) => tablesIn(scope, condition, fields, [side]) ?? []);
    const isKey = (table: number, place: number) => {
      const length = Math.min(tables[table]?.rowCount ?? 0, SAMPLED_ROWS);
      const read = length > 0 && translate(scopeOf(scope, condition, fields), sides[place]!).read;

      return read && new Set(Array.from({ length }, (_, row) => read(row))).size > SAMPLED_ROWS / 2;
    };

    return pair.length === 2 && pair[0] !== pair[1] && pair.some(isKey) ? [pair] : [];
  });
}

export function linksOf(scope: Scope, select: Select, tables: Table[]): Link[] {
  if (!scope.program.setting.spatial) return [];

  const conditions = conditionsOf(select);
  const fields = tables.map((table) => table.open('once').fields);
  const isInside = (level?: Scope): boolean =>
    !!level && (level.fields.length > 0 || isInside(level.outer));

  const links = conditions.flatMap((condition) => {
    const [a, b, reach] = pairOf(scopeOf(scope, condition, fields), condition.expression) ?? [];
    if (!a || !b) return [];

    return [
      [a, b],
      [b, a],
    ].flatMap(([own, probe]): Link | [] => {
      const [table, ...more] = tablesIn(scope, condition, fields, [own!]) ?? [];
      const others = tablesIn(scope, condition, fields, reach ? [probe!, reach] : [probe!]);
      if (table === undefined || table === OUTER || more.length > 0) return [];
      // A subquery may run for each row of its query, and would then read the same candidates each time.
      if (!others || others.includes(table) || (others.length === 0 && isInside(scope.outer)))
        return [];

      const needs = others.filter((other) => other !== OUTER);

      return { ...condition, table, own: own!, probe: probe!, reach, needs };
    });
  });
  const keyed = links.length > 0 ? keyedPairs(scope, conditions, fields, tables) : [];

  return links.filter(({ table, needs }) =>
    keyed.every(
      (pair) =>
        !pair.includes(table) || !pair.some((other) => other === OUTER || needs.includes(other)),
    ),
  );
}
