import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { analysis, feature, line, point, polygon, problem, ring } from '../support.js';
import {
  at,
  between,
  box,
  check,
  corners,
  edgesOf,
  holds,
  isOnEdge,
  lines,
  near,
} from './shapes.js';
import { polygons, run, SAMPLES } from './shapes.js';

const cut = (operation, a, b) => run('cut', [a, b], { operation });
const idsAt = ({ features }, isAt) =>
  features.filter(({ geometry }) => isAt(geometry)).map(({ properties }) => properties.id);
const placesOf = (list, isAt) => list.flatMap((one, id) => (isAt(one) ? id : []));
const sum = ({ features }, field) => features.reduce((all, row) => all + row.properties[field], 0);

test('polygons keep just the ground that is inside, outside, or in each of the others', () =>
  check(50, polygons, polygons, async (a, b) => {
    const inside = await cut('clip', a, b);
    const outside = await cut('difference', a, b);
    const pairs = await cut('intersect', a, b);

    for (const sample of SAMPLES) {
      const isAt = (geometry) => holds(geometry, sample);
      const [inA, inB] = [placesOf(a, isAt), placesOf(b, isAt)];
      const found = pairs.features.filter(({ geometry }) => isAt(geometry));

      assert.deepEqual(idsAt(inside, isAt), inB.length > 0 ? inA : []);
      assert.deepEqual(idsAt(outside, isAt), inB.length > 0 ? [] : inA);
      assert.deepEqual(
        found.map(({ properties: { id, id_2 } }) => [id, id_2]),
        inA.flatMap((one) => inB.map((other) => [one, other])),
      );
    }

    const area = ({ facts }) => facts.areaSquareMeters ?? 0;

    near(area(inside) + area(outside), area(await run('measure', [a], {})), 2);
    near(area(pairs), area(inside), 2);
    for (const { geometry } of pairs.features) assert.match(geometry.type, /Polygon$/);
  }));

test('lines are split between inside and outside, and a border is inside', () =>
  check(100, lines, polygons, async (a, b) => {
    const inside = await cut('clip', a, b);
    const outside = await cut('difference', a, b);
    const isCovered = ([x, y]) =>
      [...Array(16).keys()].some((turn) =>
        b.some((one) => holds(one, [x + 1e-8 * Math.sin(turn), y + 1e-8 * Math.cos(turn)])),
      );

    for (const sample of a.flatMap(edgesOf).map((edge) => between(...edge, Math.E / 7))) {
      const isAt = (geometry) => isOnEdge(geometry, sample);

      assert.deepEqual(idsAt(inside, isAt), isCovered(sample) ? placesOf(a, isAt) : []);
      assert.deepEqual(idsAt(outside, isAt), isCovered(sample) ? [] : placesOf(a, isAt));
    }

    const { facts } = await run('measure', [a], {});

    near(sum(inside, 'length_m') + sum(outside, 'length_m'), facts.lengthMeters, 0.02);
  }));

test('points are inside if a polygon holds them, or its border does', () =>
  check(25, polygons, async (b) => {
    const positions = [...SAMPLES, ...corners];
    const points = positions.map((position) => point(...position));
    const { features: ground } = await run('dissolve', [b], {});
    const isCovered = (position) =>
      ground.some(({ geometry }) => isOnEdge(geometry, position)) ||
      (corners.includes(position) ? ground.map(({ geometry }) => geometry) : b).some((one) =>
        holds(one, position),
      );

    assert.deepEqual(idsAt(await cut('clip', points, b), Boolean), placesOf(positions, isCovered));
    assert.deepEqual(
      idsAt(await cut('difference', points, b), Boolean),
      placesOf(positions, (position) => !isCovered(position)),
    );
  }));

test('a ring of many vertices cuts as its index says, and is cut so too', async () => {
  const petals = Array.from({ length: 3000 }, (_, n) => {
    const angle = (n / 3000) * 2 * Math.PI;
    const reach = 2 + Math.sin(9 * angle);

    return at(3 + reach * Math.cos(angle), 3 + reach * Math.sin(angle));
  });
  const flower = polygon([...petals, petals[0]]);
  const cells = SAMPLES.map(([x, y]) => polygon(ring(x - 1e-4, y - 1e-4, x + 1e-4, y + 1e-4)));
  const expected = placesOf(SAMPLES, (sample) => holds(flower, sample));
  const holdingOwn = ({ features }, id) =>
    features.flatMap(({ geometry, properties }) =>
      holds(geometry, SAMPLES[properties[id]]) ? properties[id] : [],
    );

  assert.deepEqual(holdingOwn(await cut('clip', cells, [flower]), 'id'), expected);
  assert.deepEqual(holdingOwn(await cut('intersect', [flower], cells), 'id_2'), expected);
});

test('neighbours have nothing in common, though a vertex of one is rounded off the border', async () => {
  const onBorder = between(at(0, 0), at(7, 3), 1 / 3);
  const north = polygon([at(0, 0), at(7, 3), at(0, 3), at(0, 0)]);
  const south = polygon([at(0, 0), at(7, 0), at(7, 3), onBorder, at(0, 0)]);

  assert.equal((await cut('intersect', [north], [south])).facts.count, 0);
  assert.equal(
    (await cut('difference', [polygon(box(0, 0, 7, 3))], [north, south])).facts.count,
    0,
  );
  assert.equal((await cut('clip', [line(onBorder, at(0, 3))], [south])).facts.count, 0);
});

test('invalid polygons are mended and counted, and one with no area is reported', async () => {
  const { features, warnings } = await cut(
    'clip',
    [
      polygon([at(0, 0), at(2, 2), at(2, 0), at(0, 2), at(0, 0)]),
      polygon(box(0, 0, 2, 1).slice(0, -1)),
      polygon(box(0, 0, 1, 1), box(4, 4, 5, 5)),
      polygon([
        at(0, 0),
        at(1, 0),
        at(1, 1),
        at(2, 1),
        at(2, 2),
        at(1, 2),
        at(1, 1),
        at(0, 1),
        at(0, 0),
      ]),
      { type: 'MultiPolygon', coordinates: [[box(0, 0, 2, 1)], [box(1, 0, 2, 1)]] },
      polygon(box(0, 0, 2, 1).flatMap((corner) => [corner, corner])),
      polygon([at(0, 0), at(1, 1), at(2, 2), at(0, 0)]),
    ],
    [polygon(box(-1, -1, 6, 6))],
  );

  assert.equal(features.length, 6);
  // Each covers two cells, of 91.29 m by 110.94 m.
  for (const { properties } of features) near(properties.area_m2, 20255, 1);
  assert.equal(warnings.length, 2);
  assert.match(warnings[0], /mended in 5 of the features of "L0"/);
  assert.match(warnings[1], /no area were left out of 1 of/);
});

test('a level spike is no trouble', async () => {
  const spiky = polygon(
    [at(1, 0), at(0, 0), at(4, 0), at(0, 2), at(3, 0), at(1, 0)],
    [at(2, 4), at(4, 1), at(1, 3), at(0, 0), at(2, 4)],
  );
  const [{ geometry }] = (await cut('clip', [spiky], [polygon(box(0, 0, 6, 6))])).features;

  for (const sample of SAMPLES) assert.equal(holds(geometry, sample), holds(spiky, sample));
});

test('shapes meet across the antimeridian, however each is written', async () => {
  const across = [polygon(ring(179, 0, -179, 1)), line([179, 0.5], [-179, 0.5]), point(180, 0.5)];
  const { features } = await cut('clip', across, [polygon(ring(-180, 0, -179.5, 1))]);

  assert.deepEqual(
    features.map(({ properties }) => properties.percent),
    [25, 25, 100],
  );
});

test('filtered features neither cut nor are cut', async () => {
  const strips = [0, 1].map((id) => feature(polygon(box(id, 0, id + 1, 1)), { id }));
  const layers = [
    { features: strips, where: 'id = 0' },
    { features: strips, where: 'id = 1' },
  ];
  const { facts } = await analysis('cut', layers, { operation: 'clip' });

  assert.deepEqual(facts, { count: 0, inputCount: 1, inputsWithResult: 0, otherCount: 1 });
});

test('only polygons cut, and the rest is reported', async () => {
  const square = polygon(box(0, 0, 1, 1));

  await assert.rejects(
    cut('clip', [square], [point(138, 35)]),
    problem('invalidArguments', /bufferLayer/),
  );
  assert.match((await cut('clip', [square], [square, point(138, 35)])).warnings[0], /left out: 1/);
});

test("the demo's flooded area by district is what GEOS and PROJ give", async () => {
  const layers = ['districts', 'inland-flood-30cm-and-deeper'].map((name) =>
    JSON.parse(readFileSync(new URL(`../../../demo/yaizu/data/${name}.geojson`, import.meta.url))),
  );
  const { facts } = await analysis('cut', layers, { operation: 'clip' });

  assert.equal(facts.count, 21);
  near(facts.areaSquareMeters, 1_191_373.4, 1);
});
