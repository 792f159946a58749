import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, read } from './reading.js';
import { collection, feature, line, point, polygon, problem } from './support.js';

const topology = (objects, rest) => ({ type: 'Topology', objects, arcs: [], ...rest });
const group = (...geometries) => ({ type: 'GeometryCollection', geometries });

/** Two triangles that share the first arc, and a point. */
const TOWNS = topology(
  {
    towns: group(
      { type: 'Polygon', id: 'a', properties: { n: 1 }, arcs: [[0, 1]] },
      { type: 'Polygon', arcs: [[~0, 2]] },
    ),
    hall: point(2, 4),
  },
  {
    transform: { scale: [0.5, 0.25], translate: [130, 30] },
    arcs: [
      [
        [0, 0],
        [2, 4],
      ],
      [
        [2, 4],
        [-2, 0],
        [0, -4],
      ],
      [
        [0, 0],
        [2, 0],
        [0, 4],
      ],
    ],
  },
);

test('reads shared, quantised arcs, with each object a table, also when it is named .json', async () => {
  for (const format of ['topojson', 'geojson']) {
    assert.deepEqual((await read(format, TOWNS)).features, [
      {
        id: 'a',
        ...feature(
          polygon([
            [130, 30],
            [131, 31],
            [130, 31],
            [130, 30],
          ]),
          { n: 1, layer: 'towns' },
        ),
      },
      feature(
        polygon([
          [131, 31],
          [130, 30],
          [131, 30],
          [131, 31],
        ]),
        { layer: 'towns' },
      ),
      feature(point(131, 31), { layer: 'hall' }),
    ]);
  }
  assert.deepEqual((await read('topojson', TOWNS, { table: 'hall' })).features, [
    feature(point(131, 31)),
  ]);
});

test('reports null geometries and arcs that do not exist, and keeps nested collections whole', async () => {
  const members = [
    { type: null },
    { type: 'LineString', arcs: [9] },
    group({ type: 'LineString', arcs: [0] }),
  ];
  const { geometries, unplaced } = await read(
    'topojson',
    topology(
      { a: group(...members) },
      {
        arcs: [
          [
            [0, 0],
            [1, 1],
          ],
        ],
      },
    ),
  );

  assert.deepEqual(geometries, [null, null, group(line([0, 0], [1, 1]))]);
  assert.deepEqual(unplaced, [
    [1, 'not on the map, for lack of a geometry'],
    [2, 'not on the map, because the geometry is not valid'],
  ]);
});

test('projected coordinates need a crs', async () => {
  const objects = { a: group(point(0, 0), point(9000, 0)) };
  const crs = { type: 'name', properties: { name: 'EPSG:6676' } };

  await assert.rejects(read('topojson', topology(objects)), problem('invalidData', /crs=/));
  assertNear(
    (await read('topojson', topology(objects, { crs }))).geometries[0].coordinates,
    [138.5, 36],
  );
});

test('refuses GeoJSON, and a small file that stands for a huge one', async () => {
  const arcs = [new Array(5000).fill([0, 0])];
  const swelling = topology({ a: { type: 'LineString', arcs: new Array(5000).fill(0) } }, { arcs });

  await assert.rejects(read('topojson', collection([])), problem('invalidData', /format=geojson/));
  await assert.rejects(read('topojson', swelling), problem('tooLarge', /20,000,000 vertices/));
});
