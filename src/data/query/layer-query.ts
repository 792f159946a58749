/** What of a query over layers goes back to the page. */
import type { Geometry } from 'geojson';
import { KasugaiError } from '../../errors.ts';
import type { Computed } from '../analysis/contract.ts';
import type { Position, Properties } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { anchorOf } from '../geometry/anchor.ts';
import { computedOf } from '../snapshot.ts';
import type { Sql, SqlTable, TableNames } from '../sql/contract.ts';
import { MAX_ANSWER_CHARACTERS, MAX_ANSWER_ROWS } from '../sql/limits.ts';
import { featuresOfTable, noGeometry } from '../sql/result.ts';
import { textOf } from '../values.ts';
import { titlesOf } from './title.ts';

/** With more rows than this, none is told which feature it is. */
const MAX_BRIEF_ROWS = 100;
const MAX_BRIEF_TEXT = 300;
/** About 10 cm. */
const POINT_DECIMALS = 6;

/** It needs the SQL parser. */
const origins = () => import('./geometry-origin.ts');

type Table = TableNames & { dataset: Dataset; label?: string };

export interface QueryRequest {
  /** Set for a model: the first rows that fit in this much JSON, without long texts or coordinates. */
  briefCharacters?: number;
  asLayer: boolean;
}

export interface QueryAnswer {
  columns: string[];
  rows: Properties[];
  /** With the rows that were left out. */
  rowCount: number;
  warnings: SqlTable['warnings'];
  /** Set if the rows are few, and each stands for one feature of a layer. */
  features?: {
    layer: number;
    indexes: number[];
    /** Those that are on the map. */
    places: (Position & { title: string; index: number })[];
  };
  made?: { computed: Computed; warnings: Dataset['warnings']; isFromLayers: boolean };
}

function tooLong(): KasugaiError {
  const rows = MAX_ANSWER_ROWS.toLocaleString('en');
  const characters = MAX_ANSWER_CHARACTERS.toLocaleString('en');

  return new KasugaiError('tooLarge', {
    en: `The result has more than ${rows} rows or ${characters} characters of JSON. Read it in parts with LIMIT and OFFSET, or select fewer columns.`,
    ja: `結果が上限（${rows} 行、JSON で ${characters} 文字）を超えています。LIMIT と OFFSET で分けて取得するか、列を減らしてください。`,
  });
}

function briefGeometry(geometry: Geometry): string {
  if (geometry.type !== 'Point') return geometry.type;

  return `POINT (${geometry.coordinates.map((number) => +number.toFixed(POINT_DECIMALS)).join(' ')})`;
}

function brief(value: unknown, isGeometry: boolean): unknown {
  if (value === null) return null;
  if (isGeometry) return briefGeometry(value as Geometry);

  const text = typeof value === 'string' ? value : JSON.stringify(value);

  return text.length > MAX_BRIEF_TEXT ? `${text.slice(0, MAX_BRIEF_TEXT).toWellFormed()}…` : value;
}

function rowsOf(table: SqlTable, { briefCharacters }: QueryRequest): Properties[] {
  const isBrief = briefCharacters !== undefined;
  const count = Math.min(table.rowCount, isBrief ? MAX_BRIEF_ROWS : MAX_ANSWER_ROWS);
  const readers = table.fields.map((field) => {
    const column = table.column(field);
    const isGeometry = table.geometryFields.includes(field);

    return (row: number) =>
      [field, isBrief ? brief(column(row), isGeometry) : column(row)] as const;
  });
  const rows: Properties[] = [];

  for (let room = briefCharacters ?? MAX_ANSWER_CHARACTERS; rows.length < count;) {
    const row = Object.fromEntries(readers.map((read) => read(rows.length)));

    room -= JSON.stringify(row).length + 1;
    if (room < 0 && rows.length > 0) break;
    rows.push(row);
  }

  return rows;
}

/** Of the layers that gave each row one feature, the first whose titles the rows hold, else one with no repeat. */
function featuresOf(table: SqlTable, rows: Properties[], layers: Table[]): QueryAnswer['features'] {
  if (rows.length === 0 || rows.length > MAX_BRIEF_ROWS) return undefined;

  const traces = rows.map((_, row) => table.featuresOf(row));
  const candidates = layers.flatMap(({ dataset, label }, layer) => {
    if (traces.some((trace) => trace[layer]!.length !== 1)) return [];

    const indexes = traces.map((trace) => trace[layer]![0]!);
    const titleOf = titlesOf(dataset, label);
    const isNamed = indexes.every((index, row) =>
      Object.values(rows[row]!).some((value) => textOf(value).trim() === titleOf(index)),
    );

    return { layer, indexes, titleOf, isNamed, shapes: dataset.shapes };
  });

  // A table of statistics may have the same titles as the layer that it is joined to.
  candidates.sort((a, b) => Math.sign(b.shapes.partTotal) - Math.sign(a.shapes.partTotal));

  const best =
    candidates.find(({ isNamed }) => isNamed) ??
    candidates.find(({ indexes }) => new Set(indexes).size === rows.length);
  if (!best) return undefined;

  const { layer, indexes, titleOf, shapes } = best;
  const places = [...new Set(indexes)]
    .filter((index) => shapes.isPlaced(index))
    .map((index) => ({ index, title: titleOf(index), ...anchorOf(shapes, index) }));

  return { layer, indexes, places };
}

async function layerOf(table: SqlTable, signal: AbortSignal) {
  const { shapes, attributes, warnings } = await featuresOfTable(table);
  // A column of addresses is enough for a file, but here the geometry was forgotten.
  if (shapes.partTotal === 0 && table.geometryFields.length === 0) throw noGeometry(table.fields);

  return { computed: await computedOf(shapes.arrays, attributes, { limit: 0 }, signal), warnings };
}

export async function answerQuery(
  engine: Sql,
  sql: string,
  layers: Table[],
  request: QueryRequest,
  signal: AbortSignal,
): Promise<QueryAnswer> {
  const isWhole = request.briefCharacters === undefined;
  const limit = isWhole ? MAX_ANSWER_ROWS : MAX_BRIEF_ROWS;
  const table = await engine.query(sql, layers, signal, {
    limit: request.asLayer ? undefined : limit,
    trace: 'sole',
  });
  const mustFit = isWhole && !request.asLayer;
  if (mustFit && table.total > limit) throw tooLong();

  const rows = rowsOf(table, request);
  if (mustFit && rows.length < table.total) throw tooLong();

  const made = request.asLayer && table.total > 0 ? await layerOf(table, signal) : undefined;

  return {
    columns: table.fields,
    rows,
    rowCount: table.total,
    warnings: table.warnings,
    features: featuresOf(table, rows, layers),
    made: made && { ...made, isFromLayers: (await origins()).isFromLayers(sql, layers, table) },
  };
}
