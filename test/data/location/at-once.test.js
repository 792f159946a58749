import assert from 'node:assert/strict';
import { test } from 'node:test';
import { atOnce } from '../../../src/data/analysis/location/at-once.ts';
import {
  collection,
  feature,
  line,
  point,
  polygon,
  ring,
  sourceOf,
  testEngine,
} from '../support.js';
import { shapesOf } from './lattice.js';

const square = polygon(ring(0, 0, 1, 1));
const inputs = (...geometries) =>
  geometries.map((one) => ({ title: '', shapes: shapesOf(one), columns: [] }));

test('only points are counted on the spot, and only until the time is up', async (t) => {
  assert.equal((await atOnce('aggregate', inputs(point(0.5, 0.5), square), {})).facts.inNoArea, 0);
  assert.equal(await atOnce('aggregate', inputs(line([0, 0], [1, 1]), square), {}), undefined);
  assert.equal(await atOnce('select', inputs(point(0.5, 0.5), square), {}), undefined);

  let now = 0;
  t.mock.method(performance, 'now', () => (now += 1000));
  assert.equal(await atOnce('aggregate', inputs(point(0.5, 0.5), square), {}), undefined);
});

test('a result is the same when another worker reads it again', async () => {
  const engine = testEngine();

  await engine.load('points', sourceOf(collection([feature(point(0.5, 0.5))])));
  await engine.load('areas', sourceOf(collection([feature(square, { name: '北' })])));

  const { computed } = await engine.analyze('job', {
    kernel: 'aggregate',
    inputs: ['points', 'areas'].map((key) => ({ key, title: key })),
    options: {},
    preview: { limit: 0 },
  });

  for (const reader of [engine, testEngine()]) {
    await reader.load('made', { format: 'snapshot', from: computed.data });
    assert.deepEqual(JSON.parse(await reader.toGeoJson('made').text()).features, [
      feature(square, { name: '北', count: 1 }),
    ]);
  }
});
