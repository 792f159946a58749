import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  geoParquetOf,
  listOf,
  optional,
  parquetOf,
  structOf,
} from '../../support/writers/geoparquet.js';
import { wkbOf } from '../../support/writers/wkb.js';
import { assertNear } from '../reading.js';
import { feature, line, open, point, problem } from '../support.js';
import { GEOMETRIES, geometriesOf, numbered, propertiesOf, ZONE_8_ORIGIN } from './support.js';

const read = (bytes, options) => open(bytes, { format: 'geoparquet', ...options });
const GEO = { version: '1.0.0', primary_column: 'g', columns: { g: { encoding: 'WKB' } } };
const wkbColumn = (name, ...points) => ({
  name,
  type: 'BYTE_ARRAY',
  data: points.map((one) => wkbOf(one)),
});

test("WKB and Parquet's own GEOMETRY give every kind of geometry, across row groups and pages", async () => {
  const features = numbered(GEOMETRIES);

  for (const encoding of ['WKB', 'GEOMETRY']) {
    const opened = await read(geoParquetOf(features, { encoding, rowGroupSize: 3, pageSize: 64 }));

    assert.deepEqual(await opened.features(), features);
    assert.deepEqual(opened.warnings, []);
  }
});

test('each native encoding gives its geometries, and tells null and empty ones', async () => {
  for (const geometry of GEOMETRIES.filter(({ coordinates }) => coordinates)) {
    const empty = { type: geometry.type, coordinates: [] };
    const features = numbered([geometry, null, empty, geometry, geometry]);
    const encoding = geometry.type.toLowerCase();
    const opened = await read(geoParquetOf(features, { encoding, rowGroupSize: 4, pageSize: 32 }));
    const geometries = await geometriesOf(opened);

    assert.deepEqual(
      [0, 3, 4].map((row) => geometries[row]),
      [geometry, geometry, geometry],
    );
    assert.deepEqual(opened.warnings, ['Features 2, 3: not on the map, for lack of a geometry.']);
    assert.deepEqual(opened.info.fields, ['id']);
  }
});

test('a native encoding keeps heights, and passes over an empty member', async () => {
  const path = [
    [137, 35, 1],
    [138, 36, 2],
  ];
  const features = numbered([{ type: 'MultiLineString', coordinates: [[], path, [], path] }]);
  const bytes = geoParquetOf(features, { encoding: 'multilinestring', axes: ['x', 'y', 'z'] });

  assert.deepEqual((await geometriesOf(await read(bytes)))[0].coordinates, [path, path]);
});

test('values keep their digits and their meaning', async () => {
  const leaf = (element) => (name) => [optional(name, element)];
  const int64 = (rest) => leaf({ type: 'INT64', ...rest });
  const timestamp = (unit, isAdjustedToUTC) =>
    int64({ logical_type: { type: 'TIMESTAMP', unit, isAdjustedToUTC } });
  const decimal = (rest) => leaf({ converted_type: 'DECIMAL', scale: 2, ...rest });
  const cases = [
    [int64(), 42n, 42],
    [int64(), 9_007_199_254_740_993n, '9007199254740993'],
    [int64({ converted_type: 'UINT_64' }), 2n ** 64n - 1n, '18446744073709551615'],
    [leaf({ type: 'FLOAT' }), 0.1, 0.1],
    [leaf({ type: 'DOUBLE' }), NaN, null],
    [leaf({ type: 'BOOLEAN' }), true, true],
    [decimal({ type: 'INT32', precision: 9 }), -0.05, -0.05],
    [
      decimal({ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, precision: 38 }),
      -1_234_567_890_123_456_789n,
      '-12345678901234567.89',
    ],
    [leaf({ type: 'INT32', converted_type: 'DATE' }), new Date('1969-12-31'), '1969-12-31'],
    [timestamp('MILLIS', true), -500n, '1969-12-31T23:59:59.500Z'],
    [timestamp('MICROS', false), 1_704_164_645_000_000n, '2024-01-02T03:04:05'],
    [timestamp('NANOS', true), 1_704_164_645_000_000_001n, '2024-01-02T03:04:05.000000001Z'],
    [int64({ converted_type: 'TIME_MICROS' }), 32_400_000_000n, '09:00:00'],
    [leaf({ type: 'BYTE_ARRAY', converted_type: 'JSON' }), { a: 1 }, { a: 1 }],
    [leaf({ type: 'BYTE_ARRAY' }), Buffer.from('焼津'), '焼津'],
    [leaf({ type: 'BYTE_ARRAY' }), new Uint8Array([0, 255]), '00ff'],
    [(name) => listOf(name, int64()), [1n, null, 2n ** 62n], [1, null, '4611686018427387904']],
    [(name) => structOf(name, ['a', 'b'], 'INT64'), { a: 1n, b: null }, { a: 1, b: null }],
  ];
  const columns = cases.map(([schema, stored], at) => ({
    name: `c${at}`,
    data: [stored, null],
    schema: schema(`c${at}`),
  }));
  const bytes = parquetOf([...columns, wkbColumn('g', point(1, 2), point(3, 4))], { geo: GEO });
  const rows = (await propertiesOf(await read(bytes))).map(Object.values);

  assert.deepEqual(rows, [cases.map(([, , shown]) => shown), cases.map(() => null)]);
});

test('the system comes from PROJJSON or from the logical type, unless crs= names another', async () => {
  const features = numbered([point(0, 0)]);
  const projJson = (code) => ({
    type: 'ProjectedCRS',
    name: 'Some zone',
    id: { authority: 'EPSG', code },
  });
  const noted = (crs) => geoParquetOf(features, { column: { crs } });
  const typed = (crs) => {
    const schema = [optional('g', { type: 'BYTE_ARRAY', logical_type: { type: 'GEOMETRY', crs } })];

    return parquetOf([{ name: 'g', data: [point(0, 0)], schema }], {
      notes: { key: JSON.stringify(projJson(6676)) },
    });
  };

  for (const bytes of [
    noted(projJson(6676)),
    ...['srid:6676', 'EPSG:6676', 'projjson:key'].map(typed),
  ]) {
    assertNear((await read(bytes)).info.bbox, ZONE_8_ORIGIN);
  }
  assertNear((await read(noted(projJson(9999)), { crs: 'EPSG:6676' })).info.bbox, ZONE_8_ORIGIN);
  await assert.rejects(
    read(noted(projJson(9999))),
    problem('unsupported', /Some zone \(EPSG:9999\)/),
  );
  assert.match((await read(noted(null))).warnings[0], /coordinate system is not known/);
});

test('edges that follow the globe are drawn with a warning, which points do not need', async () => {
  const warningsOf = async (geometry) =>
    (await read(geoParquetOf(numbered([geometry]), { encoding: 'GEOGRAPHY' }))).warnings;

  assert.match((await warningsOf(line([0, 0], [90, 45])))[0], /drawn straight/);
  assert.deepEqual(await warningsOf(point(0, 0)), []);
});

test('a declared covering is no attribute, and covering= must name four columns', async () => {
  const bytes = geoParquetOf(numbered([point(1, 2)]), { isCovered: true });
  const covering = ['bbox.xmin', 'bbox.xmax', 'bbox.ymin', 'top'];

  assert.deepEqual((await read(bytes)).info.fields, ['id']);
  await assert.rejects(read(bytes, { covering }), problem('notFound', /"top"/));
  await assert.rejects(read(bytes, { covering: ['id'] }), problem('invalidArguments', /four/));
});

test('geom=, lon= and lat= choose among the columns', async () => {
  const numbers = [
    { name: 'e', data: [5.5] },
    { name: 'n', data: [6.5] },
  ];
  const bytes = parquetOf(
    [wkbColumn('centre', point(3, 4)), wkbColumn('g', point(1, 2)), ...numbers],
    { geo: GEO },
  );
  const placeOf = async (options) => (await geometriesOf(await read(bytes, options)))[0];

  assert.deepEqual(await placeOf(), point(1, 2));
  assert.deepEqual(await placeOf({ geom: 'Centre' }), point(3, 4));
  assert.deepEqual(await placeOf({ lon: 'e', lat: 'n' }), point(5.5, 6.5));
  await assert.rejects(placeOf({ geom: 'center' }), problem('notFound', /Did you mean "centre"/));
});

test('plain Parquet is placed by its coordinates, its WKT or its WKB', async () => {
  const name = { name: 'name', data: ['a'] };
  const placed = async (...columns) => (await read(parquetOf([name, ...columns]))).features();
  const expected = (rest) => [feature(point(137.5, 35.5), { name: 'a', ...rest })];

  assert.deepEqual(
    await placed({ name: '経度', data: [137.5] }, { name: '緯度', data: [35.5] }),
    expected({ 経度: 137.5, 緯度: 35.5 }),
  );
  assert.deepEqual(await placed({ name: 'wkt', data: ['POINT (137.5 35.5)'] }), expected());
  assert.deepEqual(await placed(wkbColumn('geometry', point(137.5, 35.5))), expected());
});

test('a table without positions is an error on the map, and a table for SQL', async () => {
  const bytes = parquetOf([{ name: 'total', data: [1, 2] }]);

  await assert.rejects(read(bytes), problem('invalidData', /no latitude and longitude.*total/));
  assert.deepEqual(await propertiesOf(await read(bytes, { isTable: true })), [
    { total: 1 },
    { total: 2 },
  ]);
});

test('an encoding that is not in the specification is named', async () => {
  const bytes = geoParquetOf(numbered([point(1, 2)]), { column: { encoding: 'TWKB' } });

  await assert.rejects(read(bytes), problem('unsupported', /"TWKB"/));
});
