import { loadSqlite } from '../../../src/data/sql/sqlite.ts';
import { boxOf } from './boxes.js';
import { wkbOf } from './wkb.js';

const CATALOGUE = `
  CREATE TABLE gpkg_spatial_ref_sys
    (srs_name, srs_id INTEGER PRIMARY KEY, organization, organization_coordsys_id, definition);
  CREATE TABLE gpkg_contents (table_name TEXT PRIMARY KEY, data_type);
  CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);
  INSERT INTO gpkg_spatial_ref_sys VALUES
    ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined'),
    ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined');`;
const FLAGS = { littleEndian: 1, envelope: 2 };

/** As GDAL writes it: with its bounds, unless it is a point. */
function blobOf(geometry) {
  if (!geometry || geometry instanceof Uint8Array) return geometry;

  const [west, south, east, north] = boxOf(geometry);
  const envelope = geometry.type === 'Point' ? [] : [west, east, south, north];
  const flags = FLAGS.littleEndian | (envelope.length > 0 ? FLAGS.envelope : 0);

  return Buffer.concat([
    Buffer.from([...Buffer.from('GP'), 0, flags, 0, 0, 0, 0]),
    new Uint8Array(new Float64Array(envelope).buffer),
    wkbOf(geometry),
  ]);
}

function addTable(database, { name, features, system = 4326, types = {}, isSpatial = true }) {
  const table = `"${name.replaceAll('"', '""')}"`;
  const fields = Object.keys(features[0]?.properties ?? {});
  const columns = [
    ...(isSpatial ? ['geom BLOB'] : []),
    ...fields.map((field) => `"${field}" ${types[field] ?? ''}`),
  ];
  const run = (sql, ...bind) => database.exec({ sql, bind });

  database.exec(`CREATE TABLE ${table} (fid INTEGER PRIMARY KEY, ${columns})`);
  run('INSERT INTO gpkg_contents VALUES (?, ?)', name, isSpatial ? 'features' : 'attributes');
  if (isSpatial) run("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?)", name, system);
  run(
    "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES ('', ?1, 'EPSG', ?1, 'undefined')",
    system,
  );

  const insert = database.prepare(`INSERT INTO ${table} VALUES (NULL, ${columns.map(() => '?')})`);
  for (const { geometry, properties } of features) {
    const values = fields.map((field) => properties[field]);

    insert.bind(isSpatial ? [blobOf(geometry), ...values] : values).stepReset();
  }
  insert.finalize();
}

/**
 * A GeoPackage. A table is `{name, features}`, and may have the EPSG code `system`, the SQL `types`
 * of its fields, and `isSpatial: false`. `sql` is run last.
 */
export async function geoPackageOf(tables, sql = '') {
  const { oo1, capi } = await loadSqlite();
  const database = new oo1.DB();

  try {
    database.exec(`BEGIN; ${CATALOGUE}`);
    for (const table of tables) addTable(database, table);
    database.exec(`COMMIT; ${sql}`);

    return capi.sqlite3_js_db_export(database);
  } finally {
    database.close();
  }
}
