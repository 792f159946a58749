/** Makes features of a query's rows. */
import type { Phrase } from '../../language.ts';
import { filesIn } from '../../sql-text.ts';
import type { Attributes, Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { geometryOf } from '../geometry/to-geojson.ts';
import { placeTable } from '../readers/place-table.ts';
import { NoPositions } from '../readers/position-columns.ts';
import { excerpt } from '../values.ts';
import { featureOfHandle, type ResultColumn, type Rows } from './job.ts';
import { unpack } from './packed.ts';
import { invalid } from './problems.ts';
import { columnOf } from './supply.ts';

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

function noGeometry(fields: readonly string[]): Error {
  const list = excerpt(fields.join(', '));

  return invalid(
    `The query gives nothing to draw (its columns: ${list}). Select the geometry too, or columns named lon and lat, or ST_Point(x, y).`,
    `クエリの結果に図形がありません（列：${list}）。図形の列、lon と lat の列、または ST_Point(x, y) を SELECT に加えてください。`,
  );
}

export async function datasetOf(rows: Rows, sources: Map<number, Dataset>): Promise<Dataset> {
  const columns = new Map(
    rows.columns.map((column) => [column.name, valuesOf(column, rows, sources)]),
  );
  const fields = [...columns.keys()];
  const attributes: Attributes = {
    fields,
    column: (field) => columns.get(field) ?? (() => undefined),
    row: (row) => Object.fromEntries(fields.map((field) => [field, columns.get(field)!(row)])),
  };
  const geom = rows.columns.find(({ refersTo }) => refersTo === 'geometry')?.name;

  try {
    return await placeTable(attributes, rows.rowCount, { geom });
  } catch (error) {
    throw error instanceof NoPositions ? noGeometry(fields) : error;
  }
}

/** What the readers said of a query's files, each under its name. */
export function warningsOfFiles(sql: string, files: Map<string, Dataset>): Phrase[] {
  return filesIn(sql).flatMap(({ id, path }) => {
    const name = excerpt(
      path
        .replace(/[?#].*/s, '')
        .split('/')
        .at(-1)!,
    );

    return (files.get(id)?.warnings ?? []).map(({ en, ja }) => ({
      en: `${name}: ${en}`,
      ja: `${name}：${ja}`,
    }));
  });
}
