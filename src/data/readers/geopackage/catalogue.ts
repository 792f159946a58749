/** What a GeoPackage says of its tables, their coordinate systems and their styles. */
import { KasugaiError } from '../../../errors.ts';
import { notFound } from '../../../names.ts';
import { fold } from '../../../text.ts';
import type { ToLonLat } from '../../geometry/vertices.ts';
import { excerpt, textOf } from '../../values.ts';
import { textOfBytes } from '../binary/cells.ts';
import { projectionOf } from '../crs.ts';
import type { Database } from './database.ts';

const STYLES = 'layer_styles';

export interface Listed {
  name: string;
  isView: boolean;
  /** Missing in a table of attributes only. */
  geometry?: { column: string; system: number };
}

const textIn = (cell: unknown) => (cell instanceof Uint8Array ? textOfBytes(cell) : textOf(cell));

/** In the order in which they were added. */
export function tablesOf(database: Database): Listed[] {
  if (!database.has('gpkg_contents')) {
    throw new KasugaiError('invalidData', {
      en: 'This is an SQLite database, but not a GeoPackage: it has no gpkg_contents table. Export it as a GeoPackage.',
      ja: 'SQLite のデータベースですが、GeoPackage ではありません（gpkg_contents がありません）。GeoPackage として書き出してください。',
    });
  }

  const columns = database.has('gpkg_geometry_columns')
    ? database.rows('SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns')
    : [];
  const geometries = new Map(
    columns.map((row) => [
      textIn(row.table_name).toLowerCase(),
      { column: textIn(row.column_name), system: Number(row.srs_id) },
    ]),
  );

  // Some programs drop a table and leave it listed.
  return database
    .rows(
      `SELECT name, type FROM gpkg_contents CROSS JOIN sqlite_schema ON name = table_name COLLATE NOCASE
       WHERE lower(data_type) IN ('features', 'attributes', 'aspatial') AND name <> ?
         AND type IN ('table', 'view')`,
      STYLES,
    )
    .map(({ name, type }) => ({
      name: textIn(name),
      isView: type === 'view',
      geometry: geometries.get(textIn(name).toLowerCase()),
    }));
}

export async function projectionOfSystem(
  database: Database,
  id: number,
): Promise<ToLonLat | undefined> {
  const [row = {}] = database.rows('SELECT * FROM gpkg_spatial_ref_sys WHERE srs_id = ?', id);
  const organization = textIn(row.organization);
  const code = Number(row.organization_coordsys_id);
  const named = code > 0 && !/^(none|gdal|)$/i.test(organization) ? `${organization}:${code}` : '';
  const definitions = [named, textIn(row.definition), textIn(row.definition_12_063)].filter(
    (text) => !/^(undefined|)$/i.test(text.trim()),
  );
  if (id > 0 && definitions.length > 0) return projectionOf(...definitions);

  const name = `${excerpt(textIn(row.srs_name))} (srs_id ${id})`.trim();

  throw new KasugaiError('unsupported', {
    en: `The coordinate system is undefined: ${name}. Name the right one with crs=, such as crs=EPSG:4326.`,
    ja: `座標系が定義されていません：${name}。crs=EPSG:4326 のように座標系を指定してください。`,
  });
}

/** The QML of each table that has some. As in QGIS, that is its default style, or else its newest. */
export function stylesOf(
  database: Database,
  tables: Listed[],
  wanted?: string,
): Map<Listed, string> {
  const rows = database.has(STYLES) ? database.rows(`SELECT * FROM ${STYLES}`) : [];
  const styles = rows
    .map(
      (row) => new Map(Object.entries(row).map(([key, cell]) => [key.toLowerCase(), textIn(cell)])),
    )
    .map((row) => ({
      table: tables.find(
        ({ name }) => name.toLowerCase() === row.get('f_table_name')?.toLowerCase(),
      ),
      name: row.get('stylename') ?? '',
      qml: row.get('styleqml'),
      isDefault: /^(1|t)/i.test(row.get('useasdefault') ?? ''),
      time: row.get('update_time') ?? '',
    }))
    .filter(({ table, qml }) => table && qml);

  const isWanted = ({ name }: { name: string }) => !!wanted && fold(name) === fold(wanted);
  if (wanted && !styles.some(isWanted)) {
    const names = styles.map(({ name }) => name);

    throw notFound({ en: 'style', ja: 'スタイル' }, wanted, names);
  }

  // The best come last, and so stay in the map.
  styles.sort(
    (a, b) =>
      Number(isWanted(a)) - Number(isWanted(b)) ||
      Number(a.isDefault) - Number(b.isDefault) ||
      a.time.localeCompare(b.time),
  );

  return new Map(styles.map(({ table, qml }) => [table!, qml!]));
}
