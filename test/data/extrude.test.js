import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { Cartesian3, Cartographic } from 'cesium';
import { MAX_CORNERS, withHeights } from '../../src/data/extrude/heights.ts';
import { OptionReader } from '../../src/project/option-reader.ts';
import { extrusionOf } from '../../src/project/symbology.ts';
import { needsSamples, SAMPLES } from '../support/samples.js';
import { collection, feature, open, point, polygon, ring, styled } from './support.js';

const by = (field, rest) => ({ extrude: { by: field, scale: 1, base: 0, ...rest } });
/** About 11 m square, on the equator. */
const house = (place, properties) =>
  feature(polygon(ring(place / 1e3, 0, place / 1e3 + 1e-4, 1e-4)), properties);
const near = (actual, expected, within = 0.05) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

/** By feature: its lowest and highest height, its colour, and its triangles in the earth's frame. */
function measure({ meshes }) {
  const solids = [];

  for (const { origin, radius, positions, colors, features, indices } of meshes) {
    const at = (vertex) =>
      new Cartesian3(...origin.map((offset, axis) => offset + positions[3 * vertex + axis]));

    for (let first = 0; first < indices.length; first += 3) {
      const vertex = indices[first];
      const corners = [...indices.subarray(first, first + 3)].map(at);
      const heights = corners.map((corner) => Cartographic.fromCartesian(corner).height);
      const solid = (solids[features[vertex]] ??= { foot: Infinity, top: -Infinity, faces: [] });

      assert.ok(Cartesian3.distance(corners[0], new Cartesian3(...origin)) <= radius + 1);
      solid.foot = Math.min(solid.foot, ...heights);
      solid.top = Math.max(solid.top, ...heights);
      solid.color = [...colors.subarray(4 * vertex, 4 * vertex + 3)];
      solid.faces.push({ corners, heights });
    }
  }

  return solids;
}

function areaOf({ corners: [a, b, c] }) {
  const [ab, ac] = [b, c].map((corner) => Cartesian3.subtract(corner, a, new Cartesian3()));

  return Cartesian3.magnitude(Cartesian3.cross(ab, ac, ab)) / 2;
}

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

test('extrude= takes metres or a field, with a scale and a base', () => {
  const read = (options) => extrusionOf(new OptionReader(new Map(Object.entries(options))));

  assert.deepEqual(read({ extrude: '１２.5m', z: '-3' }), { by: 12.5, scale: 1, base: -3 });
  assert.deepEqual(read({ extrude: '階数', extrude_scale: '3' }), {
    by: '階数',
    scale: 3,
    base: 0,
  });
  assert.equal(read({ extrude: 'm' }).by, 'm');
  for (const extrude of ['', '0', 'off']) assert.equal(read({ extrude }), undefined);
});

test('a solid has a roof with its holes, and a wall along every ring', async () => {
  const side = 111.32 * 110.57;
  const court = polygon(ring(0, 0, 1e-3, 1e-3), ring(2.5e-4, 2.5e-4, 7.5e-4, 7.5e-4));
  const { engine } = await open(collection([feature(court)]), by(10));
  const [{ foot, top, faces }] = measure(await engine.solids(styled('a')));
  const isRoof = ({ heights }) => Math.min(...heights) > 9;

  near(foot, 0);
  near(top, 10);
  near(total(faces.filter(isRoof).map(areaOf)), 0.75 * side, 5);
  near(total(faces.filter((face) => !isRoof(face)).map(areaOf)), 3 * (111.32 + 110.57) * 10, 5);
});

test('heights are read as people write them, and rows without one are reported', async () => {
  const values = [12, '１５', '1,200', '7.5 m', null, -9999, 0, '不明', 1e12];
  const features = [...values.map((h, place) => house(place, { h })), feature(point(0, 0))];
  const { engine, warnings, info } = await open(collection(features), by('H', { scale: 2 }));
  const solids = measure(await engine.solids(styled('a')));

  assert.deepEqual(
    solids.map(({ top }) => Math.round(top)),
    [24, 30, 2400, 15],
  );
  assert.equal(info.featureCount, features.length);
  assert.deepEqual(warnings, [
    '5 polygons have no usable height in "H", and are drawn flat (No. 5, 6, 7, …).',
  ]);
});

test('a layer that cannot be extruded stays flat and says why', async () => {
  const { engine, info, warnings } = await open(collection([house(0, { height: 5 })]), by('hight'));

  assert.equal(info.styleProblem.code, 'notFound');
  assert.match(warnings[0], /drawn flat.*Did you mean "height"/);
  assert.deepEqual((await engine.solids(styled('a'))).meshes, []);

  const withCorners = (corners) => ({
    warnings: [],
    shapes: {
      featureTotal: 1,
      parts: [0],
      arrays: {
        partKinds: [2],
        partFeatures: [0],
        ringStart: [0, 1],
        vertexStart: [0, corners + 1],
      },
    },
  });
  assert.ok(withHeights(withCorners(MAX_CORNERS), by(5).extrude).extruded);
  assert.equal(
    withHeights(withCorners(MAX_CORNERS + 1), by(5).extrude).styleProblem.code,
    'tooLarge',
  );
});

test('on a slope the roof is measured from the middle, and no wall ends in the air', async () => {
  const groundAt = (longitude) => 500 + longitude * 111_320 * 0.3;
  const hall = feature(polygon(ring(0.01, 0, 0.011, 0.001)));
  const standing = async (options) => {
    const { engine } = await open(collection([house(0), hall]), by(20, options));
    const places = await engine.footing('a');
    const ground = Float32Array.from(
      places.filter((_, at) => at % 2 === 0),
      groundAt,
    );

    return measure(await engine.solids(styled('a'), ground));
  };
  const [small, large] = await standing();

  near(small.top, groundAt(0.00005) + 20);
  near(large.top, groundAt(0.0105) + 20);
  near(small.foot, groundAt(0) - 4, 4);
  near(large.foot, groundAt(0.01) - 4, 4);

  const [buried] = await standing({ base: -30 });
  near(buried.foot, groundAt(0.00005) - 30);
  near(buried.top, groundAt(0.00005) - 10);
});

test("solids take the layer's classes, legend switches, filter and range of scales", async () => {
  const features = ['shop', 'home', 'home'].map((use, n) => house(n, { use, n }));
  const { engine } = await open(collection(features), {
    ...by(10),
    thematic: { colorBy: 'use' },
    where: 'n < 2',
  });
  const drawn = async (style) => measure(await engine.solids(styled('a', style)));
  const hexOf = ({ color }) => `#${Buffer.from(color).toString('hex')}`;
  const legend = Object.fromEntries(
    engine.legend(styled('a')).map(({ label, color }) => [label, color.slice(0, 7)]),
  );

  assert.deepEqual((await drawn()).map(hexOf), [legend.shop, legend.home]);
  assert.deepEqual(Object.keys(await drawn({ hidden: ['shop'] })), ['1']);
  assert.deepEqual(await drawn({ minScale: 5_000, viewScale: 6_000 }), []);
});

test("the roof of a wide polygon follows the earth's curve", async () => {
  const { engine } = await open(collection([feature(polygon(ring(138, 35, 140, 37)))]), by(100));
  const [{ faces }] = measure(await engine.solids(styled('a')));

  for (const { corners } of faces.filter(({ heights }) => Math.min(...heights) > 99)) {
    const middle = Cartesian3.midpoint(corners[0], corners[1], new Cartesian3());

    near(Cartographic.fromCartesian(middle).height, 100, 20);
  }
  assert.ok(faces.length > 100);
});

test('many or distant buildings come in blocks, each on its own ground', async () => {
  const far = feature(polygon(ring(179.9999, 60, -179.9999, 60.0001)));
  const features = [
    far,
    ...Array.from({ length: 5_000 }, (_, place) => house((place * 7) % 5_000)),
  ];
  const { engine } = await open(collection(features), by(10));
  const places = await engine.footing('a');
  const ground = Float32Array.from(
    places.filter((_, at) => at % 2 === 0),
    (x) => Math.abs(x) * 10,
  );
  const solids = await engine.solids(styled('a'), ground);
  const [first, ...houses] = measure(solids);

  assert.ok(solids.meshes.length > 2);
  assert.equal(houses.length, 5_000);
  near(first.top, 1810);
  houses.forEach(({ top }, place) => near(top, 10 + ((place * 7) % 5_000) / 100));
});

test("PLATEAU's buildings rise to their measured heights", needsSamples, async () => {
  const bytes = await readFile(`${SAMPLES}/geopackage/plateau-tokyo-buildings.gpkg`);
  const { engine, warnings, features } = await open(bytes, {
    format: 'gpkg',
    ...by('measured_height'),
  });
  const solids = measure(await engine.solids(styled('a')));
  const heights = (await features()).map(({ properties }) => properties.measured_height);
  const flat = heights.filter((height) => !(height > 0)).length;

  heights.forEach((height, at) => near(solids[at]?.top ?? 0, Math.max(0, height)));
  assert.match(warnings.join(), new RegExp(`${flat} polygons have no usable height`));
});
