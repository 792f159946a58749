import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { checkedPoints, findDrawing, namer } from '../../src/draw/checked.ts';
import { FEWEST_POINTS, KINDS } from '../../src/draw/drawing.ts';
import { featureOf, outlinesOf } from '../../src/draw/features.ts';
import { inSteps } from '../../src/globe/sketch-lines.ts';

const at = (longitude, latitude) => ({ latitude, longitude });
const SQUARE = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)];

test('a drawing comes back from its feature as it was', () => {
  const place = fc
    .tuple(fc.integer({ min: -1800, max: 1800 }), fc.integer({ min: -900, max: 900 }))
    .map(([x, y]) => at(x / 10, y / 10));
  const places = fc.uniqueArray(place, { minLength: 3, selector: JSON.stringify });
  const name = fc.string({ minLength: 1, unit: 'grapheme' });

  fc.assert(
    fc.property(fc.constantFrom(...KINDS), places, name, fc.boolean(), (kind, all, name, isAi) => {
      const created = '2026-04-01T00:00:00.000Z';
      const points = FEWEST_POINTS[kind] === 1 ? all.slice(0, 1) : all;
      const generatedAt = isAi ? created : undefined;
      const drawing = { kind, name, points, color: '#123456', created, generatedAt };
      const [back, ...more] = outlinesOf(JSON.parse(JSON.stringify(featureOf(drawing))));

      assert.deepEqual([{ ...back, points: checkedPoints(kind, back.points) }, ...more], [drawing]);
    }),
    { seed: 5 },
  );
});

test('each part of a geometry is a drawing, but for a polygon with a hole', () => {
  const ring = [...SQUARE, SQUARE[0]].map(({ longitude, latitude }) => [longitude, latitude]);
  const geometries = [
    { type: 'MultiPolygon', coordinates: [[ring], [ring, ring]] },
    { type: 'MultiLineString', coordinates: [ring] },
    { type: 'MultiPoint', coordinates: ring.slice(0, 2) },
  ];
  const kindsOf = (geometry) =>
    outlinesOf({ geometry, properties: { kind: 'text' } }).map((outline) => outline?.kind);

  assert.deepEqual(kindsOf({ type: 'GeometryCollection', geometries }), [
    ...['polygon', undefined],
    ...['line', 'text', 'text'],
  ]);
  assert.deepEqual(kindsOf(null), [undefined]);
});

test('repeated points do not count', () => {
  assert.deepEqual(checkedPoints('polygon', [SQUARE[0], ...SQUARE, SQUARE[0]]), SQUARE);
  assert.throws(() => checkedPoints('polygon', [at(0, 0), at(1, 0), at(0, 0)]), /3 or more/);
  assert.throws(() => checkedPoints('line', [at(0, 0), at(0, 1e-9)]), /2 or more/);
  assert.throws(() => checkedPoints('point', SQUARE), /one point/);
});

test('a name picks one drawing, though two texts may say the same', () => {
  const all = [
    { id: 'a', name: 'Area 1' },
    { id: 'b', name: 'Here' },
    { id: 'c', name: 'Here' },
  ];
  const nameFor = namer(all, 'en');

  assert.deepEqual(
    [nameFor('polygon'), nameFor('polygon'), nameFor('line', 'Here'), nameFor('text', 'Here')],
    ['Area 2', 'Area 3', 'Here (2)', 'Here'],
  );
  assert.match(nameFor('route'), /^drawn_route_\d{8}_\d{6}$/);
  assert.deepEqual([findDrawing(all, 'ａｒｅａ 1').id, findDrawing(all, 'c').id], ['a', 'c']);
  assert.throws(() => findDrawing(all, 'Here'), /ids b, c/);
  assert.throws(() => findDrawing(all, 'Aria 1'), /Did you mean "Area 1"/);
});

test('a sketch follows the ground in short steps, the short way round the earth', () => {
  const steps = inSteps([at(179.5, 0), at(-179.5, 0)]);

  assert.ok(steps.length > 100);
  assert.ok(steps.every(({ longitude }) => Math.abs(longitude) >= 179.5));
  assert.deepEqual(inSteps([at(1, 2)]), [at(1, 2)]);
});
