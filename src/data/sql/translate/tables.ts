/** What can stand in FROM: a file, a layer, or the rows of a query. */
import type { FileReference } from '../../../sql-text.ts';
import { fold } from '../../../text.ts';
import { excerpt } from '../../values.ts';
import type { Outline } from '../job.ts';
import { invalid, lacking } from '../problems.ts';
import type { Source } from '../syntax/tree.ts';
import type { Indexable } from './probe.ts';
import { selectList, union } from './relation.ts';
import { TableScan } from './scan.ts';
import { findField, type Field, type Relation, type Scope } from './scope.ts';
import { Spool } from './spool.ts';
import { kindOf, NULL, type Reading } from './term.ts';
import { tracesIn, type Trace } from './trace.ts';

export interface From {
  /** To be asked once the terms that use its fields are made. */
  sql(): string;
  fields: Field[];
  traces: Trace[];
  /** Set if it was opened to be probed. */
  rows?: Indexable;
}

export interface Table {
  names: string[];
  /** Unknown for the rows of a query. */
  rowCount?: number;
  open(reading: Reading): From;
}

function noSuchTable(name: string): Error {
  const shown = excerpt(name);

  return invalid(
    `There is no table "${shown}". Name a file in single quotes: FROM 'data/shelters.csv'. Only queryLayers reads layers.`,
    `テーブル「${shown}」はありません。FROM 'data/shelters.csv' のように、ファイルを '…' で囲んで指定してください。レイヤーを読めるのは queryLayers だけです。`,
  );
}

function notALayer(name: string): Error {
  const shown = excerpt(name);

  return invalid(
    `"${shown}" is not a layer, and this query can read no file or URL. Name a layer: FROM "Its title".`,
    `「${shown}」はレイヤーではありません。このクエリではファイルや URL は読めません。FROM "レイヤー名" のように指定してください。`,
  );
}

export function ofRelation(
  { program, trace }: Scope,
  relation: Relation,
  ...names: string[]
): Table {
  const { outputs, isRecursive } = relation;
  // A recursive table must be named directly.
  const sql = /^\w+$/.test(relation.sql) ? relation.sql : `(${relation.sql})`;

  const open = (reading: Reading): From => {
    const name = program.newName();
    const rows = reading === 'probed' && !isRecursive ? new Spool(program, sql) : undefined;
    const column = (place: number) => rows?.value(place) ?? { sql: `${name}.c${place}` };

    return {
      sql: () => `${sql} AS ${name}`,
      fields: outputs.map((output, place) => ({
        name: output.name,
        isGeometry: output.type === 'geometry',
        term: () => ({ ...kindOf(output), ...column(place) }),
      })),
      traces: trace ? tracesIn(relation, (place) => column(place).sql) : [],
      rows,
    };
  };

  return { names, open };
}

function ofDataset(
  { program, trace }: Scope,
  outline: Outline,
  names: string[],
  layer?: number,
): Table {
  const open = (reading: Reading): From => {
    const scan = new TableScan(program, outline, reading);

    return {
      sql: () => scan.sql,
      fields: scan.fields(),
      traces: trace && layer !== undefined ? [{ layer, sql: scan.row }] : [],
      rows: reading === 'probed' ? scan : undefined,
    };
  };

  return { names, rowCount: outline.rowCount, open };
}

function ofFile(scope: Scope, { id, path }: FileReference): Table {
  const outline = scope.tables.files.get(id);
  // A filter has no files.
  if (!outline) throw lacking(`where= … FROM '${path}'`, 'sql:');

  return ofDataset(scope, outline, [/([^/.]*)[^/]*$/.exec(path)![1]!]);
}

function ofLayer(scope: Scope, name: string): Table {
  const layer = scope.tables.layers!.findIndex(({ written }) => written.includes(name));
  const outline = scope.tables.layers![layer];
  if (!outline) throw notALayer(name);

  return ofDataset(scope, outline, [name, ...outline.names], layer);
}

/** The rows of several files, whose columns are matched by name. */
function ofFiles(scope: Scope, files: FileReference[]): Table {
  const parts = files.map((file) => ofFile(scope, file).open('once'));
  const shown = parts.map(({ fields }) => fields.filter(({ isHidden }) => !isHidden));
  const names = [...new Map(shown.flat().map(({ name }) => [fold(name), name])).values()];
  const relations = parts.map(({ sql }, part) => {
    const terms = names.map((name) => findField(shown[part]!, name)?.term() ?? NULL);

    return {
      sql: `SELECT ${selectList(terms)} FROM ${sql()}`,
      outputs: terms.map((term, place) => ({ ...kindOf(term), name: names[place]! })),
    };
  });

  return ofRelation(
    scope,
    relations.reduce((left, right) => union(scope, 'UNION ALL', left, right)),
  );
}

function ofSource(scope: Scope, source: Source): Table {
  const { named, layers } = scope.tables;
  if (source.kind === 'query') return ofRelation(scope, scope.subquery(source.query, scope));
  if (source.kind === 'named') {
    const relation = named.get(fold(source.name));
    if (relation) return ofRelation(scope, relation, source.name);
    if (!layers) throw noSuchTable(source.name);

    return ofLayer(scope, source.name);
  }

  const [file, ...others] = source.files as [FileReference];
  // A layer's title may look like a file's name.
  if (layers) return ofLayer(scope, file.path);

  return others.length > 0 ? ofFiles(scope, source.files) : ofFile(scope, file);
}

/** Its fields have the names that the query gives them. */
export function tableOf(scope: Scope, source: Source): Table {
  const { alias, columnNames } = source;
  const table = ofSource(scope, source);
  const tables = alias === undefined ? table.names : [alias];

  const open = (reading: Reading) => {
    const from = table.open(reading);
    const fields = from.fields.map((field, place) => ({
      ...field,
      tables,
      name: columnNames[place] ?? field.name,
    }));

    return { ...from, fields };
  };

  return { ...table, open };
}
