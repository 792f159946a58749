/** Tells a geometry that comes from the layers from one that the query's author wrote. */
import type { Dataset } from '../dataset.ts';
import type { SqlTable, TableNames } from '../sql/contract.ts';
import { parseQuery } from '../sql/syntax/query.ts';
import type { Body, Expression, Item, Query, Select, Star } from '../sql/syntax/tree.ts';

/** `isOwn`: each of its values is a layer's, or computed from nothing but layers' values. */
interface Output {
  name: string;
  isOwn: boolean;
  /** What qualifies it in a FROM clause. */
  table?: string;
}

type Tables = ReadonlyMap<string, Output[]>;

/** Their further arguments are sizes or settings, or can only take away from the first. */
const LED_BY_FIRST = /^(st_(buffer|simplify\w*|transform|difference)|round)$/i;
const GEOMETRY_NAME = /^(geom|geometry|the_geom|wkb_geometry)$/i;

const isSame = (a?: string, b?: string) => a?.toLowerCase() === b?.toLowerCase();
const allOwn = (outputs: Output[]) => outputs.length > 0 && outputs.every(({ isOwn }) => isOwn);
const renamed = (outputs: Output[], names: string[]) =>
  outputs.map((output, place) => ({ ...output, name: names[place] ?? output.name }));

/** A layer may be qualified by any of its names, so an unknown one may stand for any table. */
function within(inputs: Output[], qualifier?: string): Output[] {
  const own = inputs.filter(({ table }) => qualifier && isSame(table, qualifier));

  return own.length > 0 ? own : inputs;
}

function isOwnColumn(path: string[], inputs: Output[], earlier: Output[]): boolean {
  const name = path.at(-1)!;
  const columns = within(inputs, path.at(-2));
  const named = [...columns, ...earlier].filter((one) => isSame(one.name, name));

  return allOwn(named.length === 0 && GEOMETRY_NAME.test(name) ? columns : named);
}

function outputsOfSelect({ from, items }: Select, tables: Tables): Output[] {
  const joined = from.map(({ source, using = [] }) => {
    const name = source.kind === 'named' ? source.name : '';
    const outputs =
      source.kind === 'query' ? outputsOf(source.query, tables) : tables.get(name.toLowerCase());
    const table = source.alias ?? name;

    return renamed(outputs ?? [], source.columnNames).map((output) => ({
      ...output,
      table,
      isRepeat: using.some((key) => isSame(key, output.name)),
    }));
  });
  const inputs = joined.flat();
  const outputs: Output[] = [];

  function isOwn(node: Expression): boolean {
    switch (node.kind) {
      case 'column':
        return isOwnColumn(node.path, inputs, outputs);
      case 'literal':
        return node.value === null;
      case 'cast':
        return isOwn(node.operand);
      case 'case':
        return node.branches.every(([, then]) => isOwn(then)) && isOwn(node.otherwise);
      case 'subquery':
        return allOwn(outputsOf(node.query, tables));
      case 'call':
        if (isSame(node.name, 'st_intersection')) return node.args.some(isOwn);
        if (node.args.length === 0) return false;

        return (LED_BY_FIRST.test(node.name) ? node.args.slice(0, 1) : node.args).every(isOwn);
      default:
        return false;
    }
  }

  const outputOf = ({ name, expression }: Item) => ({ name, isOwn: isOwn(expression) });
  const expanded = ({ table, excluded, replaced }: Star) =>
    (table ? within(inputs, table) : inputs.filter(({ isRepeat }) => !isRepeat))
      .filter(({ name }) => !excluded.some((other) => isSame(other, name)))
      .map(({ name }) => {
        const item = replaced.find((other) => isSame(other.name, name));

        return item
          ? outputOf(item)
          : { name, isOwn: isOwnColumn([table ?? '', name], inputs, []) };
      });

  for (const item of items)
    outputs.push(...(item.kind === 'star' ? expanded(item) : [outputOf(item)]));

  return outputs;
}

function outputsOfBody(body: Body, tables: Tables): Output[] {
  if (body.kind === 'select') return outputsOfSelect(body, tables);
  if (body.kind === 'nested') return outputsOf(body.query, tables);
  if (body.kind === 'values')
    return body.rows[0]!.map((_, place) => ({ name: `col${place}`, isOwn: false }));

  const [left, right] = [outputsOfBody(body.left, tables), outputsOfBody(body.right, tables)];

  return left.map(({ name, isOwn }, place) => ({ name, isOwn: isOwn && !!right[place]?.isOwn }));
}

function outputsOf(query: Query, outer: Tables): Output[] {
  const tables = new Map(outer);

  for (const { name, columnNames, query: inner } of query.tables) {
    if (query.isRecursive) tables.delete(name.toLowerCase());
    tables.set(name.toLowerCase(), renamed(outputsOf(inner, tables), columnNames));
  }

  return outputsOfBody(query.body, tables);
}

/** False where it cannot be told. Without a geometry column, any column may hold the position. */
export function isFromLayers(
  sql: string,
  layers: (TableNames & { dataset: Dataset })[],
  { geometryFields: [drawn] }: SqlTable,
): boolean {
  const tables = layers.flatMap(({ written, dataset: { attributes } }) => {
    const outputs = [...attributes.fields, 'geometry'].map((name) => ({ name, isOwn: true }));

    return written.map((name) => [name.toLowerCase(), outputs] as const);
  });
  const fields = layers.flatMap(({ dataset }) => dataset.attributes.fields);
  const outputs = outputsOf(parseQuery(sql, fields), new Map(tables));

  return allOwn(outputs.filter(({ name }) => drawn === undefined || isSame(name, drawn)));
}
