import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { JsonBatches } from '../../src/data/readers/json-batches.ts';
import { assertNear, read } from './reading.js';
import { collection, feature, line, open, point, polygon, problem, ring } from './support.js';

const GEOMETRIES = [
  point(139 + Math.SQRT1_2, 35 + Math.LN2),
  point(1, 2, 30.5),
  point(1, 2, 3, 4),
  point(190, 10),
  line([0, 0, 5], [1, 1], [2, 0, -7]),
  line([179, 0], [-179, 1]),
  polygon(ring(0, 0, 4, 4), ring(1, 1, 2, 2)),
  polygon(ring(0, 0, 4, 4).slice(0, -1)),
  { type: 'MultiPoint', coordinates: [[5, 6]] },
  { type: 'MultiLineString', coordinates: [ring(0, 0, 1, 1), [], ring(2, 2, 3, 3)] },
  { type: 'MultiPolygon', coordinates: [[ring(0, 0, 1, 1)], [ring(2, 2, 3, 3)]] },
  { type: 'MultiPolygon', coordinates: [] },
  {
    type: 'GeometryCollection',
    geometries: [point(1, 1), { type: 'GeometryCollection', geometries: [line([0, 0], [1, 1])] }],
  },
  null,
];

/** Long enough to be parsed in many batches, with text that looks like the start of a feature. */
const many = (count) =>
  Array.from({ length: count }, (_, index) =>
    feature(point(index / 100, 1), {
      name: `地点 ${index} },{"type":"Feature"`,
      ...(index % 7 === 0 && { parts: [feature(null), feature(null)] }),
    }),
  );

test('gives back geometries, ids and properties as they were read', async () => {
  const written = GEOMETRIES.map((geometry, index) => ({
    ...feature(geometry, { index, nested: { list: [1, null] }, flag: false }),
    ...(index < 4 && { id: index % 2 ? `id${index}` : index }),
  }));
  const { features, info } = await open(collection(written));

  assert.deepEqual(await features(), written);
  assert.deepEqual(await features(2), written.slice(0, 2));
  assert.deepEqual(info.counts, { point: 5, line: 4, polygon: 3 });
  assert.equal(info.featureCount, 12);
});

test('reads a feature, a list, a bare geometry, a BOM and members in any order', async () => {
  const one = feature(point(1, 2));

  for (const content of [
    one,
    [one],
    point(1, 2),
    `\uFEFF${JSON.stringify(one)}`,
    { features: [one], type: 'FeatureCollection' },
  ]) {
    assert.deepEqual(await (await open(content)).features(), [one]);
  }
});

test('an empty collection has no features and no bounds', async () => {
  const { info, features } = await open(collection([]));

  assert.deepEqual([info.featureCount, info.bbox, await features()], [0, null, []]);
});

test('a large file reads the same however it is laid out', async () => {
  const written = many(6000);
  const reordered = written.map(({ type, properties, geometry }) => ({
    geometry,
    properties,
    type,
  }));
  const decoy = { metadata: { features: [feature(point(9, 9))] } };

  for (const text of [
    JSON.stringify(collection(written)),
    JSON.stringify(collection(reordered), null, 2).replaceAll('\n', '\r\n'),
    JSON.stringify(written),
    JSON.stringify({ ...decoy, ...collection(written) }),
    JSON.stringify({ ...collection(written), others: many(3000) }),
  ]) {
    assert.deepEqual(await (await open(text)).features(), written);
  }
});

test('features come out while the text is still arriving, and none is lost at any cut', () => {
  const written = many(3000);
  const text = JSON.stringify(collection(written));

  fc.assert(
    fc.property(fc.integer({ min: 500, max: 100_000 }), (size) => {
      const batches = new JsonBatches();
      const early = [];

      for (let at = 0; at < text.length; at += size)
        early.push(...batches.push(text.slice(at, at + size)));

      assert.ok(early.length > 0);
      assert.deepEqual([...early, ...JSON.parse(batches.rest).features], written);
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('names the features that it cannot place, and keeps their attributes', async () => {
  const { info, warnings, features } = await open([
    feature(null, { n: 1 }),
    feature(polygon(ring(0, 0, 50, 50), [[0, 0], 'x']), { n: 2 }),
    feature({ type: 'Circle', coordinates: [1, 1] }),
    feature(point('139.5', '35.5')),
    feature(point(null, null)),
  ]);

  assert.deepEqual(warnings, [
    'Feature 1: not on the map, for lack of a geometry.',
    'Features 2, 3, 5: not on the map, because the geometry is not valid.',
    'Feature 4: coordinates written as text were read as numbers.',
  ]);
  assert.deepEqual(info.bbox, [139.5, 35.5, 139.5, 35.5]);
  assert.deepEqual((await features())[1], feature(null, { n: 2 }));
});

test('a warning stays short however many features it covers', async () => {
  const { warnings } = await open(Array.from({ length: 500 }, () => feature(null)));

  assert.match(warnings.join(), /^Features 1, 2, 3, 4, 5, 6, 7, 8 and 492 more: [^\d]+$/);
});

const named = (name) => ({ type: 'name', properties: { name } });
const ZONE_IX = named('urn:ogc:def:crs:EPSG::6677');
const ZONE_IX_ORIGIN = [139 + 50 / 60, 36];

test('a legacy crs that means WGS 84 changes nothing, and an unknown one is named', async () => {
  const withCrs = (name) => ({ ...collection([feature(point(1, 2))]), crs: named(name) });

  for (const name of [
    'urn:ogc:def:crs:OGC:1.3:CRS84',
    'EPSG:4326',
    'EPSG:4269',
    'urn:ogc:def:crs:EPSG::4612',
    'EPSG:6668',
  ]) {
    assert.deepEqual((await open(withCrs(name))).info.bbox, [1, 2, 1, 2]);
  }

  await assert.rejects(open(withCrs('EPSG:27700')), problem('unsupported', /EPSG:27700/));
});

test('a legacy crs counts before the features, after them and on each, as crs= does', async () => {
  for (const count of [2, 5000]) {
    // The first would pass for degrees, and the others would not.
    const features = Array.from({ length: count }, (_, index) => feature(point(index * 2, 0)));

    for (const [content, options] of [
      [{ crs: ZONE_IX, ...collection(features) }],
      [{ ...collection(features), crs: ZONE_IX }],
      [collection(features.map((one) => ({ ...one, crs: ZONE_IX })))],
      [features.map((one) => feature({ ...one.geometry, crs: ZONE_IX }))],
      [{ ...collection(features), crs: named('EPSG:27700') }, { crs: 'EPSG:6677' }],
    ]) {
      const { geometries } = await read('geojson', content, options);

      assert.equal(geometries.length, count);
      assertNear(geometries[0].coordinates, ZONE_IX_ORIGIN);
    }
  }
});

test('features in different systems are refused', async () => {
  await assert.rejects(
    open([feature(point(1, 2)), { ...feature(point(1, 2)), crs: ZONE_IX }]),
    problem('unsupported', /different coordinate systems.*EPSG:6677/),
  );
});

test('64-bit integers keep their digits, in a small file and a large one', async () => {
  const last = String.raw`{"type":"Feature","id":9007199254740993,"geometry":{"type":"Point","coordinates":[1.00000000000000022,2]},
    "properties":{"a":-9223372036854775807,"b":[18446744073709551615],"c":9007199254740991,"d":1e21,"e":"\\","f":"x 9007199254740993"}}`;

  for (const others of [many(1), many(3000)]) {
    const rest = JSON.stringify(others).slice(1, -1);
    const { features } = await read('geojson', `[${rest},${last},${rest}]`);

    assert.deepEqual(features[others.length], {
      id: '9007199254740993',
      ...feature(point(1 + Number.EPSILON, 2), {
        a: '-9223372036854775807',
        b: ['18446744073709551615'],
        c: 9007199254740991,
        d: 1e21,
        e: '\\',
        f: 'x 9007199254740993',
      }),
    });
  }
});

test('a list of plain objects is a table', async () => {
  const rows = [{ name: 'A', lat: 35.5, lng: '139.75' }, { name: 'B' }];
  const placed = await read('geojson', rows);
  const shaped = await read('geojson', [{ name: 'A', geometry: point(1, 2) }]);

  assert.deepEqual([placed.rows, placed.geometries], [rows, [point(139.75, 35.5), null]]);
  assert.deepEqual(shaped.features, [feature(point(1, 2), { name: 'A' })]);
  assert.deepEqual((await read('geojson', [{ n: 1 }], { isTable: true })).rows, [{ n: 1 }]);
});

test('says so when attributes lie outside "properties"', async () => {
  const { warnings } = await open({ type: 'Feature', Properties: { a: 1 }, geometry: point(1, 2) });

  assert.match(warnings.join(), /^Feature 1: there is no "properties"/);
});

test('lines and text sequences read as a collection does, under either format', async () => {
  const written = many(3000);
  const lines = written.map((one) => JSON.stringify(one));

  for (const text of [
    lines.join('\n'),
    `\uFEFF${lines.join('\r\n\r\n')}\r\n`,
    lines.join('\r'),
    written.map((one) => `\x1e${JSON.stringify(one, null, 1)}\n`).join(''),
    [written.slice(0, 5), written.slice(5)]
      .map((some) => JSON.stringify(collection(some)))
      .join('\n'),
  ]) {
    assert.deepEqual((await read('geojsonl', text)).features, written);
    assert.deepEqual((await read('geojson', text)).features, written);
  }
});

test('GeoJSON lines are reported by line', async () => {
  const [placed, empty] = [point(1, 2), null].map((one) => JSON.stringify(feature(one)));
  const { unplaced } = await read('geojsonl', `${`${placed}\r\n`.repeat(5000)}\r\n${empty}`);

  assert.deepEqual(unplaced, [[5002, 'not on the map, for lack of a geometry']]);
  await assert.rejects(
    read('geojsonl', `${placed}\n\n{"type":\n${placed}`),
    problem('invalidData', /not valid JSON on line 3/),
  );
});

test('refuses what is not GeoJSON, with the cause', async () => {
  const text = JSON.stringify(collection(many(4000)));

  for (const [content, pattern] of [
    [' \n', /empty/],
    ['<!DOCTYPE html><title>404</title>', /web page/],
    [text.slice(0, 300), /cut short/],
    [text.slice(0, -300), /cut short.* after feature \d+/],
    [{ error: 'quota' }, /not GeoJSON.*quota/],
    [[1, 2], /not GeoJSON/],
    [Uint8Array.of(0x22, 0x82, 0xa0, 0x22), /not UTF-8/],
    [[feature(point(0, 0)), feature(point(-25000, 81000))], /Feature 2 .*-25000, 81000.*crs=/],
    [point(35.6, 139.7), /longitude first/],
  ]) {
    await assert.rejects(open(content), problem('invalidData', pattern));
  }
});

test('bounds take the short way over the antimeridian, but not for the world', async () => {
  const bboxOf = async (...geometries) => (await open(geometries)).info.bbox;

  assert.deepEqual(await bboxOf(polygon(ring(170, -10, -170, 10))), [170, -10, -170, 10]);
  assert.deepEqual(await bboxOf(polygon(ring(170, -10, 190, 10))), [170, -10, -170, 10]);
  assert.deepEqual(await bboxOf(point(178, 0), point(-179, 1)), [178, 0, -179, 1]);
  assert.deepEqual(await bboxOf(line([179, 0], [180, 1], [-180, 1], [-179, 2])), [179, 0, -179, 2]);
  assert.deepEqual(await bboxOf(line([-180, 0], [180, 0])), [-180, 0, 180, 0]);
  assert.deepEqual(await bboxOf(polygon(ring(-180, -85, 180, 85))), [-180, -85, 180, 85]);
  assert.deepEqual(await bboxOf(polygon(ring(-180, 0, 100, 10))), [-180, 0, 100, 10]);
  assert.deepEqual(await bboxOf(point(-120, 0), point(0, 0), point(120, 0)), [-120, 0, 120, 0]);
});

test('__proto__ and constructor are fields like any other', async () => {
  const properties = JSON.parse('{"__proto__":"x","constructor":"y"}');
  const { engine, info, features } = await open(
    [feature(point(0, 0), properties), feature(point(1, 1))],
    { stamp: { by: 'us' } },
  );

  assert.deepEqual(info.fields, ['__proto__', 'constructor', 'by']);
  assert.deepEqual(
    engine.describe('a').map(({ empty }) => empty),
    [1, 1, 0],
  );
  assert.equal(
    JSON.stringify((await features())[0].properties),
    '{"__proto__":"x","constructor":"y","by":"us"}',
  );
});

test('a stamp overrides what a feature says of itself', async () => {
  const { engine } = await open(feature(point(0, 0), { aiGenerated: false }), {
    stamp: { aiGenerated: true },
  });

  assert.deepEqual(engine.feature('a', 0).properties, { aiGenerated: true });
  assert.deepEqual(engine.describe('a')[0].common, [{ value: true, count: 1 }]);
});
