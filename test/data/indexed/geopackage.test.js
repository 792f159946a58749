import assert from 'node:assert/strict';
import { test } from 'node:test';
import { geoPackageOf } from '../../support/writers/geopackage.js';
import { assertNear, read as readAlone } from '../reading.js';
import { feature, open, point, problem } from '../support.js';
import { GEOMETRIES, geometriesOf, numbered, propertiesOf, ZONE_8_ORIGIN } from './support.js';

const read = async (bytes, options) => open(await bytes, { format: 'gpkg', ...options });
const table = (name, count, rest) => ({
  name,
  features: numbered(Array(count).fill(point(0, 0))),
  ...rest,
});

const withView = (select) => `CREATE VIEW shown AS ${select};
  INSERT INTO gpkg_contents VALUES ('shown', 'features');
  INSERT INTO gpkg_geometry_columns VALUES ('shown', 'geom', 4326);`;

test('every kind of geometry comes back, and one that is missing or broken is reported', async () => {
  const features = numbered([
    ...GEOMETRIES,
    null,
    Buffer.from('GP\0\x11\0\0\0\0'),
    Buffer.from('none'),
  ]);
  const opened = await read(geoPackageOf([{ name: 'a "b"', features }]));

  assert.deepEqual(await geometriesOf(opened), [...GEOMETRIES, null, null, null]);
  assert.deepEqual(opened.warnings, [
    'Features 8, 9: not on the map, for lack of a geometry.',
    'Feature 10: not on the map, because the geometry is not valid.',
  ]);
});

test('values keep their digits and their meaning', async () => {
  const kept = { code: '007', 名称: '焼津', blank: '', height: 1.5, none: null };
  const stored = { ...kept, big: 9_007_199_254_740_993n, open: 1, photo: new Uint8Array([0, 255]) };
  const bytes = geoPackageOf([
    { name: 'a', features: [feature(point(1, 2), stored)], types: { open: 'BOOLEAN' } },
  ]);

  assert.deepEqual(await propertiesOf(await read(bytes)), [
    { fid: 1, ...kept, big: '9007199254740993', open: true, photo: '00ff' },
  ]);
});

test('all feature tables are merged, each from its own system; table= picks one', async () => {
  const bytes = geoPackageOf([
    table('学校', 1, { system: 6676 }),
    table('roads', 2),
    table('codes', 4, { isSpatial: false }),
  ]);
  const all = await read(bytes);

  assert.deepEqual(
    (await propertiesOf(all)).map(({ layer }) => layer),
    ['学校', 'roads', 'roads'],
  );
  assertNear(all.info.bbox, [0, 0, ...ZONE_8_ORIGIN]);
  assert.deepEqual(all.info.tables, ['学校', 'roads', 'codes']);
  assert.equal((await read(bytes, { table: 'Roads' })).info.featureCount, 2);
  assert.equal(
    (await propertiesOf(await read(bytes, { table: 'codes', isTable: true }))).length,
    4,
  );
  await assert.rejects(
    read(bytes, { table: 'rivers' }),
    problem('notFound', /"roads".*"学校"|"学校".*"roads"/),
  );
});

test('a table of attributes is placed by its coordinates', async () => {
  const features = [feature(null, { lon: 137.5, lat: 35.5 })];

  assert.deepEqual(
    await geometriesOf(await read(geoPackageOf([{ name: 'a', features, isSpatial: false }]))),
    [point(137.5, 35.5)],
  );
});

test('an undefined or unknown system is an error that names it, and crs= settles it', async () => {
  const inSystem = (system) => geoPackageOf([table('a', 1), table('b', 1, { system })]);

  await assert.rejects(read(inSystem(-1)), problem('unsupported', /"b".*Undefined Cartesian SRS/));
  await assert.rejects(read(inSystem(0)), problem('unsupported', /Undefined geographic SRS/));
  await assert.rejects(read(inSystem(9999)), problem('unsupported', /EPSG:9999/));
  assertNear((await read(inSystem(-1), { crs: 'EPSG:6676' })).info.bbox, ZONE_8_ORIGIN);
  assert.equal(
    (await read(geoPackageOf([table('a', 1), table('b', 0, { system: -1 })]))).info.featureCount,
    1,
  );
});

test('each table gets its default style, else its newest, or the one that is named', async () => {
  const bytes = await geoPackageOf(
    [table('a', 2), table('plain', 1), table('b', 3)],
    `CREATE TABLE layer_styles (f_table_name, styleName, styleQML, useAsDefault, update_time);
     INSERT INTO gpkg_contents VALUES ('layer_styles', 'attributes');
     INSERT INTO layer_styles VALUES ('a', 'day', '<day/>', 1, '2020'), ('a', 'night', '<night/>', 0, '2024'),
       ('B', 'new', '<new/>', 0, '2024'), ('b', 'old', '<old/>', 0, '2020');`,
  );
  const datasetOf = async (options) => (await readAlone('gpkg', bytes, options)).dataset;
  const { styles, tables } = await datasetOf({});

  assert.deepEqual(styles, [
    { qml: '<day/>', first: 0, end: 2 },
    { qml: '<new/>', first: 3, end: 6 },
  ]);
  assert.deepEqual(tables, ['a', 'plain', 'b']);
  assert.deepEqual((await datasetOf({ table: 'a', styleName: 'night' })).styles, [
    { qml: '<night/>', first: 0, end: 2 },
  ]);
  await assert.rejects(datasetOf({ table: 'a', styleName: 'new' }), problem('notFound', /"day"/));
});

test('a view is read like a table', async () => {
  const bytes = geoPackageOf(
    [table('a', 3)],
    withView('SELECT geom, id * 2 AS twice FROM a WHERE id > 0'),
  );

  assert.deepEqual(await propertiesOf(await read(bytes, { table: 'shown' })), [
    { twice: 2 },
    { twice: 4 },
  ]);
});

test('a view that needs a function of QGIS names it', async () => {
  const bytes = geoPackageOf([table('a', 1)], withView('SELECT ST_Centroid(geom) AS geom FROM a'));

  await assert.rejects(read(bytes, { table: 'shown' }), problem('unsupported', /ST_Centroid/));
});

test('an endless view is stopped, whether it gives rows or none, and the tables are still read', async () => {
  const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT geom';

  for (const select of [
    `${endless} FROM n CROSS JOIN a WHERE i < 0`,
    `${endless}, zeroblob(100000) FROM n CROSS JOIN a`,
  ]) {
    const bytes = geoPackageOf([table('a', 1)], withView(select));
    const opened = await read(bytes);

    await assert.rejects(
      read(bytes, { table: 'shown' }),
      problem('tooLarge', /does not come to an end/),
    );
    assert.equal(opened.info.featureCount, 1);
    assert.match(opened.warnings[0], /"shown" cannot be read/);
  }
});

test('a file that QGIS left marked for a write-ahead log is read', async () => {
  const bytes = await geoPackageOf([table('a', 2)]);

  assert.equal((await read(bytes.fill(2, 18, 20))).info.featureCount, 2);
});

test('a database that is no GeoPackage, or has only tiles, says so', async () => {
  const tiles = "CREATE TABLE photo (x); INSERT INTO gpkg_contents VALUES ('photo', 'tiles')";

  await assert.rejects(
    read(geoPackageOf([], 'DROP TABLE gpkg_contents')),
    problem('invalidData', /not a GeoPackage/),
  );
  await assert.rejects(
    read(geoPackageOf([], tiles)),
    problem('invalidData', /no table of features/),
  );
});
