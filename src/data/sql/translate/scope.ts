/** What the names in an expression can mean. */
import { KasugaiError } from '../../../errors.ts';
import { notFound } from '../../../names.ts';
import { fold } from '../../../text.ts';
import { excerpt } from '../../values.ts';
import type { QueryOptions } from '../contract.ts';
import type { LayerOutline, Origin, Outline } from '../job.ts';
import type { Item, Query } from '../syntax/tree.ts';
import type { Program } from './program.ts';
import type { Kind, Term } from './term.ts';

/** The names by which DuckDB, GDAL and PostGIS know a geometry. Each stands for any other. */
const GEOMETRY_NAME = /^(geom|geometry|the_geom|wkb_geometry)$/i;

export interface Field {
  name: string;
  /** The names of its table, the first of which is for messages. */
  tables?: string[];
  /** Asks for the column's values, so it is called only for a field that is used. */
  term(): Term;
  isGeometry?: boolean;
  /** Not part of `*`, and second to any other field of its name. */
  isHidden?: boolean;
  /** Hidden by USING, yet part of `table.*`. */
  isJoined?: boolean;
  /** Where the value lies in a dataset, and the SQL of its row there. */
  origin?: Origin & { row: string };
}

export interface Output extends Kind {
  isKey?: boolean;
  name: string;
  origin?: Origin;
}

/** A query in SQLite's SQL. Its columns are c0, c1 and so on. */
export interface Relation {
  sql: string;
  outputs: Output[];
  /** The layer of each trace. Their columns follow the outputs. */
  traces?: number[];
  /** It is the table that is being defined. */
  isRecursive?: boolean;
}

export interface Scope {
  program: Program;
  fields: Field[];
  outer?: Scope;
  /** The items of the SELECT that have a name of their own. */
  aliases: Item[];
  /** Handed in, as queries and expressions each hold the other. */
  subquery(query: Query, outer: Scope): Relation;
  /** A table that WITH defines, a file, or in a query over layers a layer. */
  tables: { named: Map<string, Relation>; files: Map<string, Outline>; layers?: LayerOutline[] };
  /** Set where rows must tell which features they came from. */
  trace?: QueryOptions['trace'];
  /** Set where aggregates may stand. */
  grouping?: Grouping;
}

export interface Grouping {
  /** The SQL of each key. */
  keys: Set<string>;
  /** The columns that are used outside any key or aggregate. */
  loose: string[];
  hasAggregate: boolean;
  /** As in HAVING: a column that is not a key yields to an item of the same name. */
  prefersAliases?: boolean;
}

export const isSameName = (a: string | undefined, b: string) =>
  a !== undefined && fold(a) === fold(b);

export const isIn = ({ tables = [] }: Field, table: string) =>
  tables.some((name) => isSameName(name, table));

function ambiguous(name: string, found: Field[]): KasugaiError {
  const choices = found
    .map((field) => [field.tables?.[0], `"${field.name}"`].filter(Boolean).join('.'))
    .join(', ');

  return new KasugaiError('ambiguous', {
    en: `"${excerpt(name)}" could mean several columns: ${choices}. Name each table with AS, and write table.column.`,
    ja: `「${excerpt(name)}」に当たる列が複数あります（${choices}）。表に AS で名前を付け、「表.列」と書いてください。`,
  });
}

/** An exact name comes first; then one that differs in case or width. */
export function findField(fields: Field[], name: string, table?: string): Field | undefined {
  const own = table === undefined ? fields : fields.filter((field) => isIn(field, table));
  const tests = [
    (field: Field) => !field.isHidden && field.name === name,
    (field: Field) => !field.isHidden && isSameName(field.name, name),
    (field: Field) => isSameName(field.name, name),
    (field: Field) => field.isGeometry && GEOMETRY_NAME.test(name),
  ];

  for (const test of tests) {
    const found = own.filter(test);
    if (found.length > 1) throw ambiguous(name, found);
    if (found[0]) return found[0];
  }

  return undefined;
}

export function noColumn(name: string, known: { name: string }[]): KasugaiError {
  return notFound(
    { en: 'column', ja: '列' },
    name,
    known.map((field) => field.name),
  );
}

export function noTable(name: string, fields: Field[]): KasugaiError {
  return notFound(
    { en: 'table', ja: 'テーブル' },
    name,
    fields.flatMap(({ tables }) => tables?.[0] ?? []),
  );
}

export function termNamed({ fields }: Scope, name: string): Term {
  const field = findField(fields, name);
  if (!field) throw noColumn(name, fields);

  return field.term();
}
