/** Makes features of a query's rows. */
import type { Phrase } from '../../language.ts';
import { filesIn } from '../../sql-text.ts';
import { ofColumns } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import { placeTable } from '../readers/place-table.ts';
import { NoPositions } from '../readers/position-columns.ts';
import { excerpt } from '../values.ts';
import type { SqlTable } from './contract.ts';
import { invalid } from './problems.ts';

export function noGeometry(fields: readonly string[]): Error {
  const list = excerpt(fields.join(', '));

  return invalid(
    `The query gives nothing to draw (its columns: ${list}). Select the geometry too, or columns named lon and lat, or ST_Point(x, y).`,
    `クエリの結果に図形がありません（列：${list}）。図形の列、lon と lat の列、または ST_Point(x, y) を SELECT に加えてください。`,
  );
}

export async function featuresOfTable(table: SqlTable): Promise<Dataset> {
  const { fields, geometryFields, rowCount } = table;
  const attributes = ofColumns(new Map(fields.map((field) => [field, table.column(field)])));

  try {
    return await placeTable(attributes, rowCount, { geom: geometryFields[0] });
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
