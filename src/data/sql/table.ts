/** Reads the rows that the query worker returns. */
import type { Phrase } from '../../language.ts';
import type { Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { geometryOf } from '../geometry/to-geojson.ts';
import { excerpt } from '../values.ts';
import type { SqlTable } from './contract.ts';
import { featureOfHandle, SEVERAL, type ResultColumn, type Rows } from './job.ts';
import { unpack } from './packed.ts';
import { columnOf } from './supply.ts';

const MAX_WARNINGS = 3;

function unreadWarning([column, texts]: [string, Set<string>]): Phrase {
  const [name, examples] = [excerpt(column), [...texts].map(excerpt)];

  return {
    en: `Some cells of "${name}" could not be read as a number, date or time, and count as blank: "${examples.join('", "')}".`,
    ja: `「${name}」のうち、数値や日時として読めない値は空欄として扱いました（例：${examples.join('、')}）。`,
  };
}

function valuesOf(
  { values, refersTo }: ResultColumn,
  { computed }: Rows,
  sources: Map<number, Dataset>,
): Column {
  const own = unpack(values);
  if (!refersTo) return own;

  const geometryAt: Column = (handle) => {
    const { id, feature } = featureOfHandle(handle);

    return computed.get(handle) ?? geometryOf(sources.get(id)!.shapes.arrays, feature);
  };
  const lookUp =
    refersTo === 'geometry' ? geometryAt : columnOf(sources.get(refersTo.id)!, refersTo.field);

  return (row) => {
    const reference = own(row);

    return typeof reference === 'number' ? (lookUp(reference) ?? null) : null;
  };
}

function featuresIn(traces: Column[], row: number): Uint32Array {
  const lists = traces.map((trace) => trace(row) as number | string | null);
  const features = JSON.parse(`[${lists.filter((list) => list !== null).join()}]`) as number[];

  return Uint32Array.from(new Set(features.filter((feature) => feature !== SEVERAL))).sort();
}

export function tableOf(rows: Rows, sources: Map<number, Dataset>, layerCount = 0): SqlTable {
  const { rowCount, total, columns, traces } = rows;
  const values = new Map(columns.map((column) => [column.name, valuesOf(column, rows, sources)]));
  const tracesByLayer = Array.from({ length: layerCount }, (_, place) =>
    traces.filter(({ layer }) => layer === place).map((trace) => unpack(trace.values)),
  );

  return {
    fields: [...values.keys()],
    geometryFields: columns.flatMap(({ name, refersTo }) => (refersTo === 'geometry' ? name : [])),
    keyFields: columns.flatMap(({ name, isKey }) => (isKey ? name : [])),
    warnings: [...rows.unread].slice(0, MAX_WARNINGS).map(unreadWarning),
    rowCount,
    total,
    column: (field) => values.get(field) ?? (() => undefined),
    featuresOf: (row) => tracesByLayer.map((own) => featuresIn(own, row)),
  };
}
