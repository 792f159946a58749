import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { earthArea, earthGap } from '../../../src/data/geometry/measures.ts';
import { analysis, feature, line, point, polygon, problem, ring } from '../support.js';
import * as lattice from './lattice.js';

const { check, inputOf, layersOf, membersOf, origins, polygons } = lattice;
const NUMBERS = new Map([
  [1, 1],
  [-2.5, -2.5],
  ['1,200', 1200],
  ['１２', 12],
]);

const layer = (...geometries) => ({ features: geometries.map((one) => feature(one)) });
const valuesOf = (features, field) => features.map(({ properties }) => properties[field]);
const square = (x, y, side = 1) => polygon(ring(x, y, x + side, y + side));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Those that have the point inside, and the first of those that have it on their border. */
function areasAt(at, areas) {
  const isWellInside = ({ geometry: { type, coordinates } }) =>
    (type === 'Polygon' ? [coordinates] : coordinates)
      .map((rings) => polygon(...rings))
      .some((part) => !lattice.isOnEdge(at, part) && lattice.isInside(at, part));
  const border = areas.find((area) => !isWellInside(area) && lattice.isOnEdge(at, area.geometry));

  return areas.filter((area) => area === border || isWellInside(area));
}

test('counts, sums and means are those of brute force, whatever the polygons', async () => {
  const seen = { several: 0, none: 0, empty: 0 };
  const shapes = fc.oneof({ arbitrary: lattice.singlePoints, weight: 4 }, lattice.geometries);

  await check(
    fc.asyncProperty(layersOf(shapes), layersOf(polygons), origins, async (some, by, origin) => {
      const things = [{ geometry: point(0, 0), isKept: true, value: 1 }, ...some];
      const areas = [{ geometry: square(0, 0), isKept: true }, ...by];
      const { features, facts } = await analysis(
        'aggregate',
        [inputOf(things, origin, { fields: ['value'] }), inputOf(areas, origin)],
        { field: 'value', countBy: 'intersects' },
      );
      const members = membersOf(areas);
      const homes = membersOf(things).map(({ geometry, value }) => ({
        value,
        areas:
          geometry.type === 'Point'
            ? areasAt(geometry.coordinates, members)
            : members.filter((area) => lattice.meet(geometry, area.geometry)),
      }));
      const expected = members.map((area) => {
        const inside = homes.filter((home) => home.areas.includes(area));
        const numbers = inside.flatMap(({ value }) => NUMBERS.get(value) ?? []);

        return [
          area.id,
          inside.length,
          numbers.length > 0 || inside.length === 0 ? sum(numbers) : null,
          numbers.length > 0 ? Number((sum(numbers) / numbers.length).toPrecision(15)) : null,
        ];
      });
      const counted = homes.filter((home) => home.areas.length > 0).map(({ value }) => value);

      assert.deepEqual(
        features.map(({ properties: { id, count, sum, mean } }) => [id, count, sum, mean]),
        expected,
      );
      assert.deepEqual(
        features.map(({ geometry }) => geometry),
        members.map(({ geometry }) => lattice.placed(geometry, origin)),
      );
      assert.equal(facts.total, homes.length);
      assert.equal(facts.inNoArea, homes.length - counted.length);
      assert.equal(facts.inSeveralAreas, homes.filter((home) => home.areas.length > 1).length);
      assert.equal(facts.values.blank, counted.filter((value) => !value).length);
      assert.equal(facts.values.notNumbers, counted.filter((value) => value === 'n/a').length);
      seen.several += facts.inSeveralAreas;
      seen.none += facts.inNoArea;
      seen.empty += facts.emptyAreaCount;
    }),
    200,
  );
  assert.ok(Object.values(seen).every((count) => count > 50));
});

test('every point on the borders of a tiling counts exactly once, in a crowded corner too', async () => {
  const range = (length) => Array.from({ length }, (_, at) => at);
  const tiles = range(100).flatMap((at) => {
    const [a, b, c, d] = ring(at % 10, Math.floor(at / 10), (at % 10) + 1, Math.floor(at / 10) + 1);

    return [polygon([a, b, c, a]), polygon([a, d, c, a])];
  });
  const nodes = range(21 * 21).map((at) => point((at % 21) / 2, Math.floor(at / 21) / 2));

  for (const far of [[], [square(170, 80)]]) {
    const { features, facts } = await analysis(
      'aggregate',
      [layer(...nodes), layer(...tiles, ...far)],
      {},
    );

    assert.equal(sum(valuesOf(features, 'count')), nodes.length);
    assert.deepEqual([facts.inNoArea, facts.inSeveralAreas], [0, 0]);
  }
});

test('by default a line counts in each area that it meets, and a polygon where its center is', async () => {
  const layers = [
    layer(line([0.5, 0.5], [1.9, 0.5]), square(0.2, 0, 0.9)),
    layer(square(0, 0), square(1, 0)),
  ];
  const counts = async (countBy) =>
    valuesOf((await analysis('aggregate', layers, { countBy })).features, 'count');

  assert.deepEqual(await counts(undefined), [2, 1]);
  assert.deepEqual(await counts('center'), [1, 1]);
  assert.deepEqual(await counts('intersects'), [2, 2]);
});

test("a layer's own filter holds for both layers", async () => {
  const numbered = (...all) => all.map((geometry, id) => feature(geometry, { id }));
  const { features, facts } = await analysis(
    'aggregate',
    [
      { features: numbered(point(0.5, 0.5), point(1.5, 0.5), point(1.6, 0.5)), where: 'id < 2' },
      { features: numbered(square(0, 0), square(1, 0)), where: 'id = 1' },
    ],
    {},
  );

  assert.deepEqual(
    features.map(({ properties }) => properties),
    [{ id: 1, count: 1 }],
  );
  assert.deepEqual([facts.total, facts.inNoArea], [2, 1]);
});

test('an empty layer counts 0 everywhere, and no areas make no layer', async () => {
  const nothingToCount = await analysis('aggregate', [layer(), layer(square(0, 0))], {});
  const noAreas = await analysis('aggregate', [layer(point(0, 0)), layer()], {});

  assert.deepEqual(valuesOf(nothingToCount.features, 'count'), [0]);
  assert.deepEqual([noAreas.features, noAreas.facts.inNoArea], [undefined, 1]);
  assert.equal((await analysis('aggregate', [layer()], { cellMeters: 100 })).features, undefined);
});

test('what cannot be areas or numbers is refused, or left out with a warning', async () => {
  const valued = (...values) => ({
    features: values.map((value) => feature(point(0.5, 0.5), { value })),
    fields: ['value'],
  });
  const options = { field: 'value' };
  const mixed = await analysis(
    'aggregate',
    [valued(0.1, 0.2, ' ', 'many'), layer(point(0, 0), square(0, 0))],
    options,
  );

  assert.deepEqual(mixed.features[0].properties, { count: 4, sum: 0.3, mean: 0.15 });
  assert.match(mixed.warnings[0], /1 points or lines/);
  assert.match(mixed.warnings[1], /blank in 1 features and not a number in 1 \(such as "many"\)/);
  await assert.rejects(
    analysis('aggregate', [valued('many'), layer(square(0, 0))], options),
    problem('invalidArguments', /holds no numbers/),
  );
  await assert.rejects(
    analysis('aggregate', [valued(1), layer(point(0, 0))], options),
    problem('invalidArguments', /no polygons/),
  );
});

test('the cells of a grid are of the true size, and each point is in one of them', async () => {
  const corners = fc.tuple(
    fc.constantFrom(138.3, -0.01, 179.98),
    fc.constantFrom(35, 0, -0.01, -75),
  );
  const offset = fc.nat(50).map((thousandths) => thousandths / 1000);
  const offsets = fc.array(fc.tuple(offset, offset), { minLength: 1, maxLength: 30 });

  await check(
    fc.asyncProperty(
      corners,
      offsets,
      fc.constantFrom(400, 1000),
      async ([x, y], all, cellMeters) => {
        const at = all.map(([east, north]) => [((x + east + 180) % 360) - 180, y + north]);
        const input = layer(...at.map((position) => point(...position)));
        const { features, facts } = await analysis('aggregate', [input], { cellMeters });

        assert.equal(sum(valuesOf(features, 'count')), at.length);
        assert.equal(facts.inNoArea, 0);
        for (const { geometry, properties } of features) {
          const [[west, south], , [east, north]] = geometry.coordinates[0];
          const within = (margin) =>
            at.filter(
              ([x, y]) =>
                (x - west + margin + 720) % 360 < east - west + 2 * margin &&
                y > south - margin &&
                y < north + margin,
            ).length;

          assert.ok(Math.abs(earthGap([west, south], [west, north]) - cellMeters) < 0.001);
          assert.ok(Math.abs(earthArea(geometry) / cellMeters ** 2 - 1) < 1e-6);
          assert.ok(properties.count >= within(-1e-9) && properties.count <= within(1e-9));
        }
      },
    ),
    40,
  );
});

test('a grid over the whole world loses no point and counts none twice', async () => {
  const all = [-180, -179.9, -90, 0, 90, 179.9, 180].flatMap((x) =>
    [-90, -45, 0, 89.9, 90].map((y) => point(x, y)),
  );
  const { features, facts } = await analysis('aggregate', [layer(...all)], { cellMeters: 1e6 });

  assert.equal(sum(valuesOf(features, 'count')), all.length);
  assert.equal(facts.inNoArea, 0);
});

test('a fine grid over places far apart has only their cells, each with its centre', async () => {
  const places = layer(point(139.7, 35.7), point(142.2, 27.1));
  const { features } = await analysis('aggregate', [places], { cellMeters: 100 });
  const near = ({ properties: { longitude, latitude, count } }) => [
    ...[longitude, latitude].map((degrees) => degrees.toFixed(2)),
    count,
  ];

  assert.deepEqual(features.map(near), [
    ['142.20', '27.10', 1],
    ['139.70', '35.70', 1],
  ]);
});

test('too many cells are refused, with a size that would do', () =>
  assert.rejects(
    analysis('aggregate', [layer(line([138, 35], [139, 36]))], { cellMeters: 10 }),
    problem('tooLarge', /Use 500 m or more/),
  ));
