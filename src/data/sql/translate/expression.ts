/** Translates an expression. */
import { shift } from '../functions/dates.ts';
import { memberOf } from '../functions/json.ts';
import { match } from '../functions/patterns.ts';
import { invalid, lacking } from '../problems.ts';
import { call, type Expression, type Query } from '../syntax/tree.ts';
import { arithmetic } from './arithmetic.ts';
import { translateCall } from './call.ts';
import { cast } from './cast.ts';
import { comparable, comparison, joined, membership } from './comparisons.ts';
import { toText, toTime, toTruth, unify } from './convert.ts';
import {
  findField,
  isIn,
  isSameName,
  noColumn,
  noTable,
  type Field,
  type Relation,
  type Scope,
} from './scope.ts';
import { BOOLEAN, constant, kindOf, native, NULL, TEXT, type Term } from './term.ts';

type Of<Name> = Extract<Expression, { kind: Name }>;

export function useField(scope: Scope, field: Field): Term {
  const term = field.term();
  if (scope.grouping && !scope.grouping.keys.has(term.sql)) scope.grouping.loose.push(field.name);

  return { ...term, name: field.name };
}

/** The value of an item of the SELECT, which sees only the items before it. */
function useAlias(scope: Scope, name: string): Term | undefined {
  const place = scope.aliases.findLastIndex((item) => isSameName(item.name, name));
  if (place < 0) return undefined;

  return translate(
    { ...scope, aliases: scope.aliases.slice(0, place) },
    scope.aliases[place]!.expression,
  );
}

function findColumn(scope: Scope, path: string[]): Term | undefined {
  const [first, second] = path as [string, string?];
  const qualified = second === undefined ? undefined : findField(scope.fields, second, first);
  const field = qualified ?? findField(scope.fields, first);
  const members = path.slice(qualified ? 2 : 1);
  const { grouping } = scope;
  const isKey = () => grouping!.keys.has(field!.term().sql);
  const mayBeAlias = second === undefined && (!field || (grouping?.prefersAliases && !isKey()));
  const alias = mayBeAlias ? useAlias(scope, first) : undefined;
  if (alias) return alias;

  return field
    ? memberOf(scope.program, useField(scope, field), members)
    : scope.outer && findColumn(scope.outer, path);
}

function column(scope: Scope, { path }: Of<'column'>): Term {
  const term = findColumn(scope, path);
  if (term) return term;
  if (/^(current_time|localtime)$/i.test(path.join('.')))
    return toTime(scope.program, translate(scope, call('now')));

  const fields: Field[] = [];
  for (let level: Scope | undefined = scope; level; level = level.outer)
    fields.push(...level.fields);
  if (path.length === 1) throw noColumn(path[0]!, [...fields, ...scope.aliases]);

  const own = fields.filter((field) => isIn(field, path[0]!));

  throw own.length > 0 ? noColumn(path[1]!, own) : noTable(path[0]!, fields);
}

function operation(scope: Scope, { operator, operands }: Of<'operation'>): Term {
  const { program } = scope;
  const interval =
    /^[+-]$/.test(operator) && operands.find((operand) => operand.kind === 'interval');
  if (interval) {
    const moment = translate(scope, operands.find((operand) => operand !== interval) ?? interval);

    return shift(program, moment, operator, translate(scope, interval.amount), interval.unit);
  }

  const terms = operands.map((operand) => translate(scope, operand));
  const [left, right] = terms as [Term, Term];

  if (/^(AND|OR)$/.test(operator))
    return joined(
      operator,
      terms.map((term) => toTruth(program, term)),
    );
  if (operator === 'NOT') return native(BOOLEAN, `NOT ${toTruth(program, left).sql}`);
  if (operator === 'IS NULL') return native(BOOLEAN, `${left.sql} IS NULL`);
  if (operator === 'IN') return membership(program, terms);
  if (operator === 'IS' && right.type === 'boolean')
    return comparison(program, operator, toTruth(program, left), right);
  if (/^(I?LIKE|GLOB|~)$/.test(operator))
    return match(
      program,
      operator,
      terms.map((term) => toText(program, term)),
    );

  return (/^([<=>]+|IS)$/.test(operator) ? comparison : arithmetic)(program, operator, left, right);
}

function choice(scope: Scope, { branches, otherwise }: Of<'case'>): Term {
  const results = [...branches.map(([, then]) => then), otherwise];
  const { kind, terms } = unify(
    scope.program,
    results.map((result) => translate(scope, result)),
  );
  const cases = branches.map(
    ([when], place) => `WHEN ${condition(scope, when)} THEN ${terms[place]!.sql}`,
  );

  return native(kind, `CASE ${cases.join(' ')} ELSE ${terms.at(-1)!.sql} END`);
}

/** A subquery in an expression adds nothing to where a row came from. */
const inner = (scope: Scope, query: Query) => scope.subquery(query, { ...scope, trace: undefined });

function onlyColumn({ outputs }: Relation): Term {
  if (outputs.length === 1) return { ...kindOf(outputs[0]!), sql: 'c0' };

  throw invalid(
    'A subquery that stands for a value must select one column.',
    '値として使うサブクエリでは、列を 1 つだけ選んでください。',
  );
}

function severalRows(): never {
  throw invalid(
    'A subquery that stands for a value gave several rows. Use IN (…), an aggregate or LIMIT 1.',
    '値として使うサブクエリが複数の行を返しました。IN (…)、集計関数、LIMIT 1 のいずれかを使ってください。',
  );
}

function subquery(scope: Scope, { query }: Of<'subquery'>): Term {
  const relation = inner(scope, query);
  // SQLite would take the first row. The argument keeps it from making the call beforehand.
  const refuse = scope.program.call('several rows', severalRows, ['count(*)']);

  return native(
    onlyColumn(relation),
    `SELECT iif(count(*) > 1, ${refuse}, max(c0)) FROM (${relation.sql})`,
  );
}

function inQuery(scope: Scope, { operand, query }: Of<'inQuery'>): Term {
  const relation = inner(scope, query);
  const terms = [translate(scope, operand), onlyColumn(relation)];
  const [left, right] =
    comparable(scope.program, terms) ?? terms.map((term) => toText(scope.program, term));

  return native(BOOLEAN, `${left!.sql} IN (SELECT ${right!.sql} FROM (${relation.sql}))`);
}

function translateCast(scope: Scope, form: Of<'cast'>): Term {
  const isOnEarth = form.type === 'GEOGRAPHY' && scope.tables.layers;

  return isOnEarth || /^(GEOMETRY|WKB_BLOB|POINT_2D)$/.test(form.type)
    ? translate(scope, call('ST_GeomFromText', form.operand))
    : cast(scope.program, form, translate(scope, form.operand));
}

function termOf(scope: Scope, expression: Expression): Term {
  switch (expression.kind) {
    case 'literal': {
      const { value } = expression;
      if (value === null) return NULL;

      return typeof value === 'string' ? constant(value, TEXT) : constant(Number(value), BOOLEAN);
    }
    case 'number':
      return constant(expression.value, { type: 'number', scale: expression.scale });
    case 'column':
      return column(scope, expression);
    case 'operation':
      return operation(scope, expression);
    case 'case':
      return choice(scope, expression);
    case 'cast':
      return translateCast(scope, expression);
    case 'subquery':
      return subquery(scope, expression);
    case 'exists':
      return native(BOOLEAN, `EXISTS (${inner(scope, expression.query).sql})`);
    case 'inQuery':
      return inQuery(scope, expression);
    case 'call':
      return translateCall(scope, expression, translate);
    case 'interval':
      throw lacking('INTERVAL', 'date + INTERVAL 1 DAY');
  }
}

export function translate(scope: Scope, expression: Expression): Term {
  const { program, grouping } = scope;
  const looseBefore = grouping?.loose.length ?? 0;
  const term = termOf(scope, expression);

  program.count(term);
  if (grouping?.keys.has(term.sql)) grouping.loose.length = looseBefore;

  return term;
}

export function condition(scope: Scope, expression: Expression): string {
  return toTruth(scope.program, translate(scope, expression)).sql;
}
