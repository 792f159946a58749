import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { MAX_DATA_BYTES } from '../../limits.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { loadSqlite } from '../sql/sqlite.ts';
import { excerpt } from '../values.ts';
import { Arrivals } from './binary/arrivals.ts';
import type { DataFile } from './file.ts';
import { stylesOf, tablesOf, type Listed } from './geopackage/catalogue.ts';
import { Database, GEOPACKAGE } from './geopackage/database.ts';
import { readTable } from './geopackage/table.ts';
import { chooseTables, mergeTables, type NamedDataset } from './merge-tables.ts';
import type { Reader } from './reader.ts';

const nothingToRead = () =>
  new KasugaiError('invalidData', {
    en: 'The GeoPackage has no table of features. Its raster tiles, if it has any, cannot be shown.',
    ja: 'GeoPackage に地物のテーブルがありません。ラスタータイルは表示できません。',
  });

function inTable({ name }: Listed, { en, ja }: Phrase): Phrase {
  return {
    en: `The table "${excerpt(name)}" cannot be read. ${en}`,
    ja: `テーブル「${excerpt(name)}」を読み込めません。${ja}`,
  };
}

/** Tables of attributes only count where they are named, or where there are no others. */
function wantedTables(all: Listed[], name?: string): Listed[] {
  const spatial = all.filter(({ geometry }) => geometry);
  if (all.length === 0) throw nothingToRead();

  return chooseTables(name || spatial.length === 0 ? all : spatial, name);
}

async function readTables(file: DataFile, database: Database, options: ReadOptions) {
  const all = tablesOf(database);
  const wanted = wantedTables(all, options.table);
  const styles = stylesOf(database, wanted, options.styleName);
  const tables: NamedDataset[] = [];
  const leftOut: Phrase[] = [];

  for (const table of wanted) {
    try {
      const dataset = await readTable(file, database, table, options);
      const qml = styles.get(table);
      const style = qml && { styles: [{ qml, first: 0, end: dataset.shapes.featureTotal }] };

      tables.push({ name: table.name, dataset: { ...dataset, ...style } });
    } catch (error) {
      if (!(error instanceof KasugaiError) || wanted.length === 1) throw error;

      // A view may call on functions that only QGIS has, and mostly repeats a table.
      const canBeSpared = table.isView && wanted.some(({ isView }) => !isView);
      if (!canBeSpared) throw new KasugaiError(error.problem.code, inTable(table, error.problem));

      leftOut.push(inTable(table, error.problem));
    }
  }

  const merged: Dataset = mergeTables(tables);
  const names = all.length > 1 ? all.map(({ name }) => name) : undefined;

  return { ...merged, warnings: [...leftOut, ...merged.warnings], tables: names };
}

export const read: Reader = async (file, options) => {
  const [sqlite, bytes] = await Promise.all([
    loadSqlite(),
    Arrivals.of(file, GEOPACKAGE, MAX_DATA_BYTES).then((arrivals) => arrivals.peek()),
  ]);
  const database = new Database(sqlite, bytes);

  try {
    return await readTables(file, database, options);
  } finally {
    database.close();
  }
};
