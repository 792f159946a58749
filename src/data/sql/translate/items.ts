/** The list of a SELECT. */
import { excerpt } from '../../values.ts';
import { invalid } from '../problems.ts';
import type { Expression, Item, Star } from '../syntax/tree.ts';
import { translate, useField } from './expression.ts';
import { findField, isIn, noColumn, noTable, type Field, type Scope } from './scope.ts';
import type { Term } from './term.ts';

export interface Selected {
  name: string;
  term(scope: Scope): Term;
  /** Set if the item is nothing but a column. */
  field?: Field;
}

function ofItem(scope: Scope, item: Item, before: Item[]): Selected {
  const { expression } = item;
  const path =
    expression.kind === 'column' && expression.path.length <= 2 ? expression.path : undefined;
  const field = path && findField(scope.fields, path.at(-1)!, path.at(-2));

  return {
    name: field && !item.isAliased && !field.isGeometry ? field.name : item.name,
    term: (at) => translate({ ...at, aliases: before }, expression),
    field,
  };
}

function ofStar(scope: Scope, { table, excluded, replaced }: Star): Selected[] {
  const own = scope.fields.filter((field) => table === undefined || isIn(field, table));
  if (table !== undefined && own.length === 0) throw noTable(table, scope.fields);

  const means = (name: string, field: Field) => findField([field], name) !== undefined;
  for (const name of [...excluded, ...replaced.map((item) => item.name)]) {
    if (!own.some((field) => means(name, field))) throw noColumn(name, own);
  }

  return own.flatMap((field) => {
    const item = replaced.find(({ name }) => means(name, field));
    if (item) return ofItem(scope, item, []);

    const isShown = !field.isHidden || (table !== undefined && field.isJoined);
    if (!isShown || excluded.some((name) => means(name, field))) return [];

    return { name: field.name, term: (at) => useField(at, field), field };
  });
}

export function selectedOf(scope: Scope, items: (Item | Star)[]): Selected[] {
  const selected = items.flatMap((item, place) =>
    item.kind === 'star'
      ? ofStar(scope, item)
      : ofItem(scope, item, aliasesOf(items.slice(0, place))),
  );
  if (selected.length > 0) return selected;

  throw invalid(
    'The query selects no column. Add FROM and a table.',
    '選択する列がありません。FROM でテーブルを指定してください。',
  );
}

export function aliasesOf(items: (Item | Star)[]): Item[] {
  return items.filter((item): item is Item => item.kind === 'item' && item.isAliased);
}

/** The item that a key such as the 2 of ORDER BY 2 stands for. */
export function atPlace(selected: Selected[], key: Expression): Selected | undefined {
  if (key.kind !== 'number' || key.scale !== 0) return undefined;

  const item = selected[Number(key.value) - 1];
  if (item) return item;

  throw invalid(
    `There is no column number ${key.value}: the query selects ${selected.length}.`,
    `${key.value} 番目の列はありません（選択している列は ${selected.length} 個です）。`,
  );
}

export function ungrouped(name: string): Error {
  const shown = excerpt(name);

  return invalid(
    `Column "${shown}" must be in GROUP BY, or inside an aggregate such as any_value("${shown}").`,
    `列「${shown}」は GROUP BY に加えるか、any_value("${shown}") のような集計関数の中に書いてください。`,
  );
}
