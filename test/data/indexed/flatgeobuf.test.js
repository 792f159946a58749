import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serialize } from 'flatgeobuf/lib/mjs/geojson.js';
import { flatGeobufOf } from '../../support/writers/flatgeobuf.js';
import { WKB_TYPES } from '../../support/writers/wkb.js';
import { assertNear } from '../reading.js';
import { collection, feature, line, open, point, polygon, problem } from '../support.js';
import { GEOMETRIES, geometriesOf, numbered, propertiesOf, ZONE_8_ORIGIN } from './support.js';

const read = (bytes, options) => open(bytes, { format: 'flatgeobuf', ...options });

test('every kind of geometry comes back, alone or mixed, with an index or without', async () => {
  for (const geometries of [GEOMETRIES, ...GEOMETRIES.map((one) => [one, one])]) {
    const features = numbered(geometries);

    for (const bytes of [flatGeobufOf(features), serialize(collection(features))]) {
      assert.deepEqual(await (await read(bytes)).features(), features);
    }
  }
});

test('heights are kept', async () => {
  const geometries = [point(137, 35, 12.5), line([137, 35, 1], [138, 36, 2])];

  assert.deepEqual(await geometriesOf(await read(flatGeobufOf(numbered(geometries)))), geometries);
});

test('curves and surfaces are drawn as lines and polygons', async () => {
  const shape = (name, rest) => ({ type: WKB_TYPES.indexOf(name), ...rest });
  const arc = shape('CircularString', { xy: [0, 0, 1, 1, 2, 0] });
  const half = shape('CompoundCurve', { parts: [arc, shape('LineString', { xy: [2, 0, 0, 0] })] });
  const triangle = [0, 0, 1, 0, 0, 1, 0, 0];
  const shapes = [
    arc,
    shape('MultiCurve', { parts: [half] }),
    shape('MultiSurface', { parts: [shape('CurvePolygon', { parts: [half] })] }),
    shape('Triangle', { xy: triangle }),
    shape('TIN', { xy: [...triangle, ...triangle], ends: [4, 8] }),
    shape('PolyhedralSurface', { parts: [shape('Polygon', { xy: triangle })] }),
  ];
  const features = shapes.map((parsed) => ({ parsed, properties: {} }));
  const geometries = await geometriesOf(await read(flatGeobufOf(features, { isIndexed: false })));

  assert.deepEqual(
    geometries.map(({ type }) => type),
    ['LineString', 'MultiLineString', 'MultiPolygon', 'Polygon', 'MultiPolygon', 'MultiPolygon'],
  );
  assert.ok(geometries[0].coordinates.length > 8);
  for (const [x, y] of geometries[0].coordinates) assertNear([Math.hypot(x - 1, y)], [1]);
  assert.equal(geometries[4].coordinates.length, 2);
});

test('each column type keeps its value, and a missing value is null', async () => {
  const values = {
    Bool: [true, true],
    Short: [-300, -300],
    UShort: [65_535, 65_535],
    Int: [-70_000, -70_000],
    UInt: [4_000_000_000, 4_000_000_000],
    Long: [-9_007_199_254_740_993n, '-9007199254740993'],
    Float: [0.1, 0.1],
    Double: [Math.PI, Math.PI],
    String: ['避難所', '避難所'],
    Json: [{ a: [1] }, { a: [1] }],
    DateTime: ['2024-01-02T03:04:05+09:00', '2024-01-02T03:04:05+09:00'],
    Binary: [new Uint8Array([0, 255]), '00ff'],
  };
  const each = (pick) =>
    Object.fromEntries(Object.entries(values).map(([name, pair]) => [name, pick(pair, name)]));
  const features = [each(([given]) => given), each(() => null)].map((row) =>
    feature(point(1, 2), row),
  );
  const opened = await read(flatGeobufOf(features, { types: each((_, name) => name) }));

  assert.deepEqual(await propertiesOf(opened), [each(([, shown]) => shown), each(() => null)]);
});

test('a wide table keeps each value in its column', async () => {
  const row = (start) =>
    Object.fromEntries(
      Array.from({ length: 40 }, (_, at) => [`f${at}`, at % 3 ? start + at : `${at}`]),
    );
  const features = [row(0), row(100)].map((properties) => feature(point(1, 2), properties));

  assert.deepEqual(await (await read(flatGeobufOf(features))).features(), features);
});

test('a feature without a geometry keeps its row and is reported', async () => {
  const opened = await read(flatGeobufOf(numbered([point(1, 2), null]), { isIndexed: false }));

  assert.equal(opened.info.featureCount, 1);
  assert.deepEqual(opened.warnings, ['Feature 2: not on the map, for lack of a geometry.']);
});

test("the file's system is used, by code or by definition, unless crs= names another", async () => {
  const features = numbered([point(0, 0)]);
  const wkt = `PROJCS["Local",GEOGCS["JGD2011",DATUM["Japanese_Geodetic_Datum_2011",SPHEROID["GRS 1980",6378137,298.257222101]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["latitude_of_origin",36],PARAMETER["central_meridian",138.5],PARAMETER["scale_factor",0.9999],PARAMETER["false_easting",0],PARAMETER["false_northing",0],UNIT["metre",1]]`;
  const unknown = flatGeobufOf(features, { code: 9999 });

  assertNear((await read(flatGeobufOf(features, { code: 6676 }))).info.bbox, ZONE_8_ORIGIN);
  assertNear((await read(flatGeobufOf(features, { wkt }))).info.bbox, ZONE_8_ORIGIN);
  assertNear((await read(unknown, { crs: 'EPSG:6676' })).info.bbox, ZONE_8_ORIGIN);
  await assert.rejects(read(unknown), problem('unsupported', /EPSG:9999/));
});

test('metres in a file that names no system are an error, even if a few could be degrees', async () => {
  const features = numbered([point(10, 20), point(-23_000, 5_000), point(4_000, -125_000)]);

  await assert.rejects(read(flatGeobufOf(features)), problem('invalidData', /-23000, 5000.*crs=/));
});

test('a file with no features, or with no count of them, is read', async () => {
  const uncounted = flatGeobufOf(numbered(GEOMETRIES), { count: 0, isIndexed: false });

  assert.equal((await read(flatGeobufOf([]))).info.featureCount, 0);
  assert.equal((await read(uncounted)).info.featureCount, GEOMETRIES.length);
});

test('the extent of a ring round the pole ends where its positions do', async () => {
  const coast = [
    [-170, -80],
    [-60, -70],
    [60, -70],
    [170, -85],
    [-170, -80],
  ];
  const opened = await read(flatGeobufOf(numbered([polygon(coast), point(0, 10)])));

  assert.deepEqual(opened.info.bbox, [-180, -85, 180, 10]);
});

test('another version of the format is named', async () => {
  const old = flatGeobufOf(numbered([point(1, 2)])).fill(2, 3, 4);

  await assert.rejects(read(old), problem('unsupported', /version 2 of FlatGeobuf/));
});

test('the result is the same however the bytes arrive', async () => {
  const features = numbered(Array(10).fill(GEOMETRIES).flat());
  const bytes = flatGeobufOf(features);

  for (const size of [1, 7, 500]) {
    const starts = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => at * size);
    const from = new Blob(starts.map((start) => bytes.subarray(start, start + size)));

    assert.deepEqual(await (await read('', { from })).features(), features);
  }
});
