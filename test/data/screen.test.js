import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { feature, line, open, point, polygon, ring, sourceOf, styled } from './support.js';

const WORLD = [-180, -90, 180, 90];
/** At the equator, a pixel is then a thousandth of a degree. */
const METERS_PER_PIXEL = 111.3195;

const crowd = () =>
  Array.from({ length: 2500 }, (_, index) => point((index % 50) / 10, Math.floor(index / 50) / 10));
const pick = (engine, layers, longitude, latitude) =>
  engine.pick(layers, { longitude, latitude }, METERS_PER_PIXEL);

test('pins take simplestyle, and the layer style where that is absent or wrong', async () => {
  const { engine } = await open([
    feature(point(1, 2), {
      name: 'A',
      'marker-color': '0af',
      'marker-size': 'Large',
      'marker-symbol': 'bus',
    }),
    feature(point(3, 4), { 'marker-color': 'no colour', 'marker-size': 'huge' }),
  ]);

  assert.deepEqual(engine.markers([styled('a', { opacity: 0.5 })], WORLD, METERS_PER_PIXEL), [
    {
      key: 'a',
      index: 0,
      longitude: 1,
      latitude: 2,
      label: 'A',
      pin: { color: '#00aaff', size: 48, opacity: 0.5, symbol: 'bus' },
    },
    {
      key: 'a',
      index: 1,
      longitude: 3,
      latitude: 4,
      label: '',
      pin: { color: '#ff0000', size: 36, opacity: 0.5 },
    },
  ]);
});

test('a crowd gets pins only where few are in view', async () => {
  const { engine } = await open(crowd());

  assert.equal(engine.markers([styled('a')], WORLD, METERS_PER_PIXEL).length, 0);
  assert.equal(engine.markers([styled('a')], [-1, -1, 0.95, 0.95], METERS_PER_PIXEL).length, 100);
});

test('a view may cross the antimeridian', async () => {
  const { engine } = await open([point(179, 0), point(-179, 0), point(182, 0), point(0, 0)]);
  const longitudes = engine
    .markers([styled('a')], [170, -5, -170, 5], METERS_PER_PIXEL)
    .map(({ longitude }) => longitude);

  assert.deepEqual(longitudes, [179, -179, -178]);
});

test('lines and polygons are labelled on request, on what shows of them', async () => {
  const { engine } = await open([
    feature(polygon(ring(0, 0, 10, 10), ring(1, 1, 9, 9)), { name: 'Moat' }),
    feature(line([-50, 0.5], [50, 0.5]), { name: 'Road' }),
  ]);
  const labels = (view) => engine.markers([styled('a', { label: 'name' })], view, METERS_PER_PIXEL);
  const places = (view) =>
    Object.fromEntries(labels(view).map(({ label, longitude }) => [label, +longitude.toFixed(6)]));

  assert.deepEqual(engine.markers([styled('a')], WORLD, METERS_PER_PIXEL), []);
  assert.deepEqual(places([8, 0.2, 9, 0.8]), { Moat: 8.5, Road: 8.5 });
  assert.deepEqual(places([8, 4, 12, 6]), { Moat: 9.5 });
  assert.deepEqual(places([4, 4, 6, 6]), {});
  assert.ok(labels(WORLD).every(({ pin }) => pin === undefined));
  assert.equal(
    engine.nearest('a', { ...engine.feature('a', 0), limit: 1, where: [] }).rows[0].distanceMeters,
    0,
  );
});

test('picks the topmost polygon, as brute force does', async () => {
  const corner = fc.integer({ min: 0, max: 12 });
  const size = fc.integer({ min: 3, max: 8 });
  const frames = fc.array(fc.tuple(corner, corner, size, size), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  const wrap = (x) => (x > 180 ? x - 360 : x);

  await fc.assert(
    fc.asyncProperty(frames, fc.constantFrom(0, 171.25), async (all, east) => {
      const box = (x, y, width, height) =>
        ring(wrap(east + x), y, wrap(east + x + width), y + height);
      const { engine } = await open(
        all.map(([x, y, width, height]) =>
          polygon(box(x, y, width, height), box(x + 1, y + 1, 1, 1)),
        ),
      );

      for (let cell = 0; cell < 400; cell += 7) {
        const [column, row] = [cell % 20, Math.floor(cell / 20)];
        const expected = all.findLastIndex(
          ([x, y, width, height]) =>
            column >= x &&
            column < x + width &&
            row >= y &&
            row < y + height &&
            !(column === x + 1 && row === y + 1),
        );

        assert.equal(
          pick(engine, [styled('a')], wrap(east + column + 0.5), row + 0.5)?.index ?? -1,
          expected,
        );
      }
    }),
    { seed: 4, numRuns: 40 },
  );
});

test('a near miss of a line beats the polygon under it, but not the one above', async () => {
  const { engine } = await open(line([0, 0], [1, 0]));
  await engine.load('b', sourceOf(polygon(ring(0, -1, 1, 1))));

  assert.equal(pick(engine, [styled('a'), styled('b')], 0.5, 0.004).key, 'a');
  assert.equal(pick(engine, [styled('a'), styled('b')], 0.5, 0.008).key, 'b');
  assert.equal(pick(engine, [styled('a', { line: { width: 20 } })], 0.5, 0.012).key, 'a');
  assert.equal(pick(engine, [styled('b'), styled('a')], 0.5, 0).key, 'b');
});

test('picks only what is painted', async () => {
  const { engine } = await open([polygon(ring(0, 0, 1, 1)), point(2, 2)]);
  const outline = styled('a', { polygon: { fillOpacity: 0, strokeWidth: 1 } });
  await engine.load('crowd', sourceOf(crowd()));

  assert.equal(pick(engine, [outline], 0.5, 0.5), null);
  assert.equal(pick(engine, [outline], 0.5, 0).index, 0);
  assert.equal(pick(engine, [styled('a', { opacity: 0 })], 0.5, 0.5), null);
  assert.equal(pick(engine, [styled('a')], 2, 2), null);
  assert.equal(pick(engine, [styled('crowd')], 0.302, 0).index, 3);
});

test('the legend labels each look by the attribute that it follows', async () => {
  const area = (id, depth, fill) =>
    feature(polygon(ring(0, 0, 1, 1)), { id, rank: depth.length, depth, town: 'A', fill });
  const { engine } = await open([
    area(1, 'deep', 'rgba(0, 0, 255, 1)'),
    area(2, 'shallow', 'rgba(0,255,255,0.2)'),
    area(3, 'deep', 'blue'),
  ]);

  assert.deepEqual(engine.legend(styled('a', { polygon: { fillOpacity: 0.4, strokeWidth: 1 } })), [
    { kind: 'polygon', color: '#0000ff66', outline: '#000000', label: 'deep', count: 2 },
    { kind: 'polygon', color: '#00ffff33', outline: '#000000', label: 'shallow', count: 1 },
  ]);
});

test('a plain layer has one unlabelled entry per kind, and many looks are capped', async () => {
  const plain = await open([
    feature(point(0, 0), { name: 'A' }),
    feature(line([0, 0], [1, 1]), { name: 'B' }),
  ]);
  const rainbow = await open(
    Array.from({ length: 99 }, (_, red) =>
      feature(point(0, 0), { 'marker-color': `rgb(${red},0,0)` }),
    ),
  );

  assert.deepEqual(plain.engine.legend(styled('a')), [
    { kind: 'point', color: '#ff0000', count: 1 },
    { kind: 'line', color: '#0000ff', count: 1 },
  ]);
  assert.equal(rainbow.engine.legend(styled('a')).length, 24);
});
