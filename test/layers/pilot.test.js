import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { Pilot } from '../../src/layers/pilot.ts';
import { BlankView } from '../../src/layers/view.ts';
import { withScene } from '../../src/project/scene.ts';
import { over } from '../../src/project/shots.ts';
import { Store } from '../../src/project/store.ts';

const TOWN = { latitude: 36, longitude: 138 };
const DOWN = { pitch: -90, heading: 0 };
const DRONE = over(TOWN, { rise: 200, ...DOWN });

/** A town at 1,200 m, whose heights come when `answer` is called. */
function setUp(t, height = 20_000) {
  let answer;
  const arrival = new Promise((resolve) => (answer = resolve));
  let level = 0;
  const ground = Object.assign(new EventTarget(), {
    isFlat: false,
    knownHeight: () => level,
    heights: () => arrival.then(() => (level = 1200)),
  });
  const store = new Store('', 'https://example.org/');
  const view = new BlankView({ ...TOWN, ...DOWN, height }, () => ({ width: 800, height: 600 }), {
    cameraMoved() {},
  });

  t.mock.timers.enable({ apis: ['setTimeout'] });

  return { pilot: new Pilot(store, ground, { view }), view, store, ground, answer };
}

test('a flight waits for the heights that it needs', async (t) => {
  const { pilot, view, answer } = setUp(t);
  const flight = pilot.fly(DRONE);

  await turn();
  assert.equal(view.pose.height, 20_000);
  answer();
  assert.equal(await flight, true);
  assert.equal(view.pose.height, 1400);
});

for (const [name, meanwhile, height] of [
  ['is corrected when they come', () => {}, 1400],
  [
    'is left alone if the camera has been moved',
    (view) => (view.pose = { ...view.pose, height: 5000 }),
    5000,
  ],
]) {
  test(`a flight goes on without late heights, and ${name}`, async (t) => {
    const { pilot, view, answer } = setUp(t);
    const flight = pilot.fly(DRONE);

    t.mock.timers.tick(2000);
    assert.equal(await flight, true);
    assert.equal(view.pose.height, 200);
    assert.ok(pilot.isBusy);

    meanwhile(view);
    answer();
    await pilot.settled();
    assert.equal(view.pose.height, height);
  });
}

test('a flight that is waiting gives way to a later one, and to Stop', async (t) => {
  const { pilot, view, answer } = setUp(t);
  const stop = new AbortController();
  const stopped = pilot.fly(DRONE, undefined, stop.signal);

  stop.abort();
  assert.equal(await stopped, false);

  const flights = [pilot.fly(DRONE), pilot.fly({ ...TOWN, ...DOWN, height: 30_000 })];
  answer();
  assert.deepEqual(await Promise.all(flights), [false, true]);
  await pilot.settled();
  assert.equal(view.pose.height, 30_000);
});

test('the camera is lifted when terrain buries it, or when a dive ends', async (t) => {
  const { pilot, view, store, ground, answer } = setUp(t, 600);

  answer();
  ground.dispatchEvent(new Event('change'));
  await pilot.settled();
  assert.equal(view.pose.height, 1800);

  store.update(withScene({ dive: true }));
  await pilot.fly({ ...view.pose, height: 1150 });
  await pilot.settled();
  assert.equal(view.pose.height, 1150);

  store.update(withScene({ dive: false }));
  await pilot.settled();
  assert.equal(view.pose.height, 1400);
});
