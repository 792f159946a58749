/** Translates a FROM clause. */
import type { FileReference } from '../../../sql-text.ts';
import { fold } from '../../../text.ts';
import { excerpt } from '../../values.ts';
import { invalid, lacking } from '../problems.ts';
import type { Join, Source } from '../syntax/tree.ts';
import { comparison, joined } from './comparisons.ts';
import { unify } from './convert.ts';
import { condition } from './expression.ts';
import { selectList, union } from './relation.ts';
import { TableScan } from './scan.ts';
import { findField, noColumn, type Field, type Relation, type Scope } from './scope.ts';
import { kindOf, listed, native, NULL } from './term.ts';
import { tracesIn, type Trace } from './trace.ts';

export interface From {
  sql: string;
  fields: Field[];
  traces: Trace[];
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

export function fromRelation({ program, trace }: Scope, relation: Relation): From {
  const { sql, outputs } = relation;
  const table = program.newName();
  const fields = outputs.map((output, place) => ({
    name: output.name,
    isGeometry: output.type === 'geometry',
    term: () => ({ ...kindOf(output), sql: `${table}.c${place}` }),
  }));

  // A recursive table must be named directly.
  return {
    sql: `${/^\w+$/.test(sql) ? sql : `(${sql})`} AS ${table}`,
    fields,
    traces: trace ? tracesIn(relation, table) : [],
  };
}

function fromFile(scope: Scope, { id, path }: FileReference, isStored: boolean): From {
  const outline = scope.tables.files.get(id);
  // A filter has no files.
  if (!outline) throw lacking(`where= … FROM '${path}'`, 'sql:');

  const scan = new TableScan(scope.program, outline, isStored);

  return { sql: scan.sql, fields: scan.fields(), traces: [] };
}

function fromLayer({ program, tables, trace }: Scope, name: string, isStored: boolean) {
  const layer = tables.layers!.findIndex(({ written }) => written.includes(name));
  const outline = tables.layers![layer];
  if (!outline) throw notALayer(name);

  const scan = new TableScan(program, outline, isStored);

  return {
    sql: scan.sql,
    fields: scan.fields(),
    traces: trace ? [{ layer, sql: scan.row }] : [],
    names: [name, ...outline.names],
  };
}

/** The rows of several files, whose columns are matched by name. */
function fromFiles(scope: Scope, files: FileReference[]): From {
  const parts = files.map((file) => fromFile(scope, file, false));
  const shown = parts.map(({ fields }) => fields.filter(({ isHidden }) => !isHidden));
  const names = [...new Map(shown.flat().map(({ name }) => [fold(name), name])).values()];
  const relations = parts.map(({ sql }, part) => {
    const terms = names.map((name) => findField(shown[part]!, name)?.term() ?? NULL);

    return {
      sql: `SELECT ${selectList(terms)} FROM ${sql}`,
      outputs: terms.map((term, place) => ({ ...kindOf(term), name: names[place]! })),
    };
  });

  return fromRelation(
    scope,
    relations.reduce((left, right) => union(scope, 'UNION ALL', left, right)),
  );
}

function fromSource(scope: Scope, source: Source, isStored: boolean): From & { names?: string[] } {
  if (source.kind === 'query') return fromRelation(scope, scope.subquery(source.query, scope));
  if (source.kind === 'named') {
    const relation = scope.tables.named.get(fold(source.name));
    if (!relation && scope.tables.layers) return fromLayer(scope, source.name, isStored);
    if (!relation) throw noSuchTable(source.name);

    return { ...fromRelation(scope, relation), names: [source.name] };
  }

  const [file, ...others] = source.files as [FileReference];
  // A layer's title may look like a file's name.
  if (scope.tables.layers) return fromLayer(scope, file.path, isStored);
  if (others.length > 0) return fromFiles(scope, source.files);

  return { ...fromFile(scope, file, isStored), names: [/([^/.]*)[^/]*$/.exec(file.path)![1]!] };
}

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

export function translateFrom(scope: Scope, joins: Join[]): From {
  const isStored = joins.length > 1 || scope.outer !== undefined;
  let all: From = { sql: '', fields: [], traces: [] };

  for (const join of joins) {
    // DuckDB joins to the table after the comma first; SQLite goes from left to right.
    const followsComma = joins.slice(1, joins.indexOf(join)).some(({ on, using }) => !on && !using);
    if (followsComma && /RIGHT|FULL/.test(join.side))
      throw lacking(`FROM a, b ${join.side} JOIN c`);

    const { alias, columnNames } = join.source;
    const source = fromSource(scope, join.source, isStored);
    const own = source.fields.map((field, place) => ({
      ...field,
      tables: alias === undefined ? source.names : [alias],
      name: columnNames[place] ?? field.name,
    }));
    const fields = [...all.fields, ...own];
    const joint = join.using
      ? joinUsing(scope, join, all.fields, own)
      : { fields, on: join.on ? condition({ ...scope, fields }, join.on) : '1' };

    all = {
      sql: all.sql
        ? `${all.sql} ${join.side} JOIN ${source.sql} ON ${joint.on}`
        : `FROM ${source.sql}`,
      fields: joint.fields,
      traces: [...all.traces, ...source.traces],
    };
  }

  return all;
}
