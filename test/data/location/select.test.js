import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { analysis, feature, line, point, polygon, ring } from '../support.js';
import * as lattice from './lattice.js';

const { check, geometries, inputOf, layersOf, membersOf, origins } = lattice;

const layer = (...all) => ({ features: all.map((one, id) => feature(one, { id })) });
const idsOf = ({ features = [] }) => features.map(({ properties }) => properties.id);

test('what intersects, is disjoint, is near or is far is what brute force finds', async () => {
  const seen = { some: 0, none: 0 };
  const shapes = fc.oneof(lattice.singlePoints, geometries);
  const options = fc.record({
    relation: fc.constantFrom('intersects', 'disjoint'),
    meters: fc.constantFrom(0, 150),
    isSameLayer: fc.nat(4).map((n) => n === 0),
  });

  await check(
    fc.asyncProperty(
      fc.oneof(layersOf(shapes), layersOf(lattice.singlePoints)),
      fc.oneof(layersOf(shapes), layersOf(lattice.polygons)),
      origins,
      options,
      async (a, b, origin, options) => {
        const { relation, meters, isSameLayer } = options;
        const others = isSameLayer ? a : b;
        const layers = [inputOf(a, origin), inputOf(others, origin, { titles: {} })];
        const result = await analysis('select', layers, options);
        const measured = membersOf(a).map(({ id, geometry }) => {
          const distances = new Map(
            membersOf(others)
              .filter((other) => !isSameLayer || other.id !== id)
              .map((other) => [
                `No. ${other.id}`,
                lattice.metersOf(geometry, other.geometry, origin),
              ]),
          );

          return { id, geometry, distances, least: Math.min(...distances.values()) };
        });
        const expected = measured.filter(
          ({ least }) => least <= meters === (relation === 'intersects'),
        );

        assert.deepEqual(
          idsOf(result),
          expected.map(({ id }) => id),
        );
        assert.deepEqual(
          [result.facts.count, result.facts.total],
          [expected.length, measured.length],
        );
        expected.forEach(({ geometry, least, distances }, at) => {
          const { properties, geometry: written } = result.features[at];

          assert.deepEqual(written, lattice.placed(geometry, origin));
          if (!meters && relation === 'intersects')
            assert.equal(distances.get(properties.matched), 0);
          if (!meters || least === Infinity) return;

          assert.ok(Math.abs(properties.distance_m - least) < 0.06);
          assert.ok(Math.abs(distances.get(properties.nearest) - least) < 0.01);
        });
        seen[expected.length > 0 ? 'some' : 'none']++;
      },
    ),
  );
  assert.ok(seen.some > 30 && seen.none > 30);
});

test('within and contains are what brute force finds, for shapes along the lattice', async () => {
  const seen = { in: 0, out: 0 };
  const areas = fc.oneof(lattice.boxes, lattice.frames).map((rings) => polygon(...rings));
  const large = fc
    .array(fc.oneof(lattice.boxes, lattice.frames), { minLength: 1, maxLength: 10, size: 'max' })
    .map((coordinates) => ({ type: 'MultiPolygon', coordinates }));
  const paths = lattice.boxes.map(([nodes]) => line(...nodes.slice(0, 3)));
  const halves = Array.from({ length: 41 * 41 }, (_, at) => [
    (at % 41) / 2,
    Math.floor(at / 41) / 2,
  ]);
  const has = (geometry, at) => lattice.isOnEdge(at, geometry) || lattice.isInside(at, geometry);
  const covers = (outer, inner) => halves.every((at) => !has(inner, at) || has(outer, at));

  await check(
    fc.asyncProperty(
      layersOf(fc.oneof(areas, paths, lattice.points)),
      layersOf(fc.oneof(areas, large, large, paths)),
      origins,
      async (small, big, origin) => {
        const layers = [inputOf(small, origin), inputOf(big, origin)];
        const pairs = membersOf(small).flatMap((inner) =>
          membersOf(big)
            .filter((outer) => covers(outer.geometry, inner.geometry))
            .map((outer) => [inner.id, outer.id]),
        );
        const ids = (side) => [...new Set(pairs.map((pair) => pair[side]))].sort((a, b) => a - b);

        assert.deepEqual(idsOf(await analysis('select', layers, { relation: 'within' })), ids(0));
        assert.deepEqual(
          idsOf(await analysis('select', layers.toReversed(), { relation: 'contains' })),
          ids(1),
        );
        seen.in += ids(0).length;
        seen.out += membersOf(small).length - ids(0).length;
      },
    ),
  );
  assert.ok(seen.in > 50 && seen.out > 50);
});

test('both loops of a bow-tie hold what is in them, up to their borders', async () => {
  const bowTie = polygon([
    [0, 0],
    [4, 4],
    [4, 4],
    [4, 0],
    [0, 4],
  ]);
  const inner = layer(
    line([0, 1], [1, 2]),
    line([4, 1], [3, 2]),
    polygon([
      [0, 0],
      [1, 1],
      [0, 2],
      [0, 0],
    ]),
    line([0, 1], [4, 1]),
    point(2, 3),
    polygon(ring(0, 0, 4, 4)),
  );

  assert.deepEqual(
    idsOf(await analysis('select', [inner, layer(bowTie)], { relation: 'within' })),
    [0, 1, 2],
  );
});

test('a position stands in for a layer, and an empty result tells what came closest', async () => {
  const things = layer(point(0.01, 0), line([0, 0.002], [1, 0.002]), polygon(ring(2, -1, 4, 1)));
  const around = (longitude, options) =>
    analysis('select', [things], {
      relation: 'intersects',
      position: { longitude, latitude: 0 },
      ...options,
    });

  assert.deepEqual(
    (await around(0, { meters: 1200 })).features.map(({ properties }) => properties),
    [
      { id: 0, distance_m: 1113.2 },
      { id: 1, distance_m: 221.1 },
    ],
  );
  assert.deepEqual(await around(0, { meters: 200 }), {
    features: undefined,
    facts: { count: 0, total: 3, otherTotal: 1, closest: { index: 1, meters: 221.1 } },
    warnings: [],
  });
  assert.deepEqual(idsOf(await around(3, { relation: 'contains' })), [2]);
});

test('selected features keep their heights', async () => {
  const all = [point(5, 5), line([0, 0, 10], [1, 1, 20]), point(0, 0)];
  const { features } = await analysis('select', [layer(...all), layer(point(0, 0))], {
    relation: 'intersects',
  });

  assert.deepEqual(
    features.map(({ geometry }) => geometry),
    all.slice(1),
  );
});
