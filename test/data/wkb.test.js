import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ShapesBuilder } from '../../src/data/geometry/builder.ts';
import { geometryOfOutline } from '../../src/data/geometry/outline.ts';
import { geometryOf } from '../../src/data/geometry/to-geojson.ts';
import { OutOfRange } from '../../src/data/geometry/vertices.ts';
import { addWkb, Wkb } from '../../src/data/readers/wkb.ts';
import { wkbOf } from '../support/writers/wkb.js';
import { line, point, polygon, ring } from './support.js';

const group = (type, ...geometries) => ({ type, geometries });
const arc = (...coordinates) => ({ type: 'CircularString', coordinates });

const GEOMETRIES = [
  point(137, 35),
  line([1, 2], [3, 4]),
  polygon(ring(0, 0, 9, 9), ring(1, 1, 2, 2)),
  { type: 'MultiPoint', coordinates: ring(1, 2, 3, 4) },
  { type: 'MultiLineString', coordinates: [ring(1, 2, 3, 4)] },
  { type: 'MultiPolygon', coordinates: [[ring(0, 0, 1, 1)], [], [ring(2, 2, 3, 3)]] },
  group('GeometryCollection', point(1, 2), group('GeometryCollection', line([1, 2], [3, 4]))),
  line([179, 0], [-179, 1]),
  point(),
  polygon(),
];

function read(bytes, toLonLat) {
  const builder = new ShapesBuilder(toLonLat);
  const outcome = addWkb(builder, bytes);
  const { arrays } = builder.finish();

  return { outcome, arrays, geometry: geometryOf(arrays, 0) };
}

test('WKB fills the arrays as the same GeoJSON does, in every layout', () => {
  for (const geometry of GEOMETRIES) {
    const builder = new ShapesBuilder();
    const outcome = builder.add(geometry);
    const { arrays } = builder.finish();

    for (const layout of [{}, { bigEndian: true }, { m: true }, { srid: 4326, m: true }]) {
      assert.deepEqual(read(wkbOf(geometry, layout)), { outcome, arrays, geometry });
      assert.deepEqual(geometryOfOutline(Wkb.of(wkbOf(geometry, layout))), geometry);
    }
  }
});

test('heights are kept and measures are not', () => {
  const hex = '01b90b0000000000000000f03f000000000000004000000000000008400000000000001040';

  assert.deepEqual(read(Buffer.from(hex, 'hex')).geometry, point(1, 2, 3));
  assert.deepEqual(read(wkbOf(point(1, 2, 3), { z: true, srid: 4326 })).geometry, point(1, 2, 3));
  assert.deepEqual(read(wkbOf(point(1, 2, 3), { m: true })).geometry, point(1, 2));
});

test('surfaces and triangles are polygons', () => {
  const rings = [ring(0, 0, 1, 1)];
  const members = { MultiSurface: 'Polygon', PolyhedralSurface: 'Polygon', TIN: 'Triangle' };

  for (const [type, member] of Object.entries(members)) {
    const { geometry } = read(wkbOf(group(type, { type: member, coordinates: rings })));

    assert.deepEqual(geometry, { type: 'MultiPolygon', coordinates: [rings] });
  }
});

test('arcs become chords on their circle, on the side of the middle point', () => {
  for (const side of [1, -1]) {
    const half = group('CompoundCurve', arc([9, 0], [10, side], [11, 0]), line([11, 0], [9, 0]));
    const [outline] = read(wkbOf(group('CurvePolygon', half))).geometry.coordinates;

    assert.equal(outline.length, 48);
    assert.ok(outline.every(([x, y]) => Math.abs(Math.hypot(x - 10, y) - 1) < 1e-12));
    assert.ok(outline.every(([, y]) => y * side >= 0));
  }

  const circle = read(wkbOf(group('MultiCurve', arc([0, 0], [2, 0], [0, 0]))));
  assert.deepEqual([...circle.arrays.partBoxes].map(Math.round), [0, -1, 2, 1]);
  assert.deepEqual(read(wkbOf(arc([0, 0], [1, 1], [2, 2]))).geometry, line([0, 0], [1, 1], [2, 2]));
});

test('a broken geometry is unplaced and leaves its neighbours whole', () => {
  const whole = wkbOf(GEOMETRIES[5]);
  let nested = point(1, 2);
  for (let depth = 0; depth < 40; depth++) nested = group('GeometryCollection', nested);

  const broken = [
    ...Array.from(whole, (_, length) => whole.subarray(0, length)),
    Buffer.from('0102000000ffffffff', 'hex'),
    wkbOf(nested),
    wkbOf(group('MultiSurface', point(1, 2))),
    wkbOf(arc([0, 0], [1, 1])),
    wkbOf(line([0, 0], [NaN, 1])),
  ];
  for (const bytes of broken) {
    const builder = new ShapesBuilder();
    const all = [wkbOf(point(1, 2)), bytes, wkbOf(point(3, 4))];

    assert.deepEqual(
      all.map((one) => addWkb(builder, one)),
      ['placed', 'malformed', 'placed'],
    );
    assert.deepEqual([...builder.finish().arrays.longitudes], [1, 3]);
  }
});

test('a projection applies to the arrays and to the copies kept beside them', () => {
  const toLonLat = (x, y) => [x / 1000, y / 1000];
  const given = group('GeometryCollection', point(1000, 2000, 7), point());
  const wanted = group('GeometryCollection', point(1, 2, 7), point());
  const builder = new ShapesBuilder(toLonLat);

  builder.add(given);
  addWkb(builder, wkbOf(given, { z: true }));
  builder.addPoint(3000, 4000);
  const { arrays } = builder.finish();

  assert.deepEqual([...arrays.longitudes], [1, 1, 3]);
  assert.deepEqual([geometryOf(arrays, 0), geometryOf(arrays, 1)], [wanted, wanted]);
  assert.throws(() => read(wkbOf(point(1, 2)), () => [NaN, 0]), OutOfRange);
});
