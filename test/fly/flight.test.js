import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { max, min, pairs } from 'd3-array';
import fc from 'fast-check';
import { chord, degrees, wrapLongitude } from '../../src/ellipsoid.ts';
import { FreeFlight } from '../../src/fly/free-flight.ts';
import { RouteFlight } from '../../src/fly/route-flight.ts';
import { readRoute } from '../../src/fly/route.ts';
import { travel } from '../../src/fly/track.ts';
import { DEFAULT_SETTINGS } from '../../src/project/fly-settings.ts';
import { landscape, MOUNTAIN, moved } from '../support/terrain.js';

const at = (east, north, z = 0) => ({ ...moved(MOUNTAIN, east, north), z });
const ACROSS = [at(-4000, 0), at(4000, 0)];
const CORNER = [at(0, 0), at(1000, 0), at(1000, 1000)];
const flat = () => 0;

function groundOf(heightAt) {
  const ground = {
    asked: 0,
    heightAt,
    // So that it is the course that has to clear the ground.
    knownHeight: () => -Infinity,
    async heights(places) {
      ground.asked += places.length;

      return places.map(ground.heightAt);
    },
  };

  return ground;
}

function flightOf(points, settings, ground, heightReference) {
  const coordinates = points.map(({ longitude, latitude, z }) => [longitude, latitude, z]);
  const geometry = { type: 'LineString', coordinates };
  const route = readRoute({ type: 'Feature', geometry, properties: { heightReference } });

  return new RouteFlight('key', 'name', route, { ...DEFAULT_SETTINGS, ...settings }, ground);
}

/** The pose of each frame, until the end or for that many frames. */
async function fly(flight, seconds, frames = Infinity) {
  const poses = [];

  while (!flight.isAtEnd && poses.length < frames) {
    await tick();
    const pose = flight.advance(seconds);
    if (pose) poses.push(pose);
  }

  return poses;
}

const flown = async (flight, ...pace) => [await flight.settle(), ...(await fly(flight, ...pace))];
const turns = (poses) => pairs(poses, (a, b) => Math.abs(wrapLongitude(b.heading - a.heading)));
const assertNear = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected} ± ${within}`);

test('the place depends on the time flown, and not on the frame rate', async () => {
  const after = async (rate) =>
    (
      await flown(
        flightOf(ACROSS, { speed: 720, height: 80 }, groundOf(landscape)),
        1 / rate,
        10 * rate,
      )
    ).at(-1);
  const [slow, fast] = [await after(2), await after(60)];

  assertNear(chord(slow, ACROSS[0]), 2000, 0.5);
  assertNear(chord(slow, fast), 0, 0.01);
  assertNear(slow.height, fast.height, 0.01);
  // Fast and low on a steep slope, it is a little higher than it was asked to be.
  assertNear(slow.height, landscape(slow) + 90, 10);
});

test('a flight starts and ends on its ends, and eases round a corner at an even pace', async () => {
  const poses = await flown(flightOf(CORNER, { speed: 180 }, groundOf(flat)), 1 / 30);
  const steps = pairs(poses, chord).slice(0, -1);

  assertNear(chord(poses[0], CORNER[0]), 0, 0.01);
  assertNear(chord(poses.at(-1), CORNER[2]), 0, 0.01);
  assertNear(poses[0].heading, 90, 0.1);
  assertNear(poses.at(-1).heading, 0, 0.1);
  assert.ok(max(turns(poses)) < 2);
  assert.ok(min(poses, (pose) => chord(pose, CORNER[1])) < 15);
  assert.ok(min(steps) > 0.65 * max(steps));
});

test('the camera is never under the ground, whatever the route, view and speed', async () => {
  const cliffs = (place) => landscape(place) + (Math.sin(place.longitude * 600) > 0.5 ? 120 : 0);
  const offset = fc.integer({ min: -3500, max: 3500 });
  const flights = fc.record({
    points: fc.uniqueArray(fc.tuple(offset, offset), {
      minLength: 2,
      maxLength: 4,
      selector: ([east]) => east >> 6,
    }),
    reference: fc.constantFrom('Terrain', 'absolute'),
    speed: fc.constantFrom(200, 2000, 6000),
    height: fc.constantFrom(-50, 0, 30, 200),
    view: fc.constantFrom('camera', 'center'),
    pitch: fc.constantFrom(-10, -45),
  });

  await fc.assert(
    fc.asyncProperty(flights, async ({ points, reference, ...settings }) => {
      const route = points.map(([east, north]) => at(east, north));
      const flight = flightOf(route, settings, groundOf(cliffs), reference);

      for (const pose of await flown(flight, 100 / settings.speed))
        assert.ok(pose.height > cliffs(pose), JSON.stringify(pose));
    }),
    { seed: 5, numRuns: 25 },
  );
});

test('the camera climbs ahead of a cliff, and keeps its altitude elsewhere', async () => {
  const wall = (place) => (Math.abs(place.longitude - MOUNTAIN.longitude) < 0.001 ? 600 : 0);
  const route = [at(-2000, 0, 200), at(2000, 0, 200)];
  const poses = await flown(flightOf(route, { speed: 200 }, groundOf(wall), 'absolute'), 0.1);
  const before = poses.find(({ longitude }) => longitude > at(-300, 0).longitude);

  assertNear(poses[0].height, 200, 0.01);
  assertNear(poses.at(-1).height, 200, 0.01);
  assert.ok(before.height > 400);
  assert.ok(max(pairs(poses, (a, b) => Math.abs(a.height - b.height) / chord(a, b))) < 1.1);
});

test("the trailing view keeps the route's point in the middle, also when a hill lifts it", async () => {
  const settings = { speed: 400, height: 200, pitch: -20, view: 'center' };
  const flight = flightOf(ACROSS, settings, groundOf(landscape));

  for (const distance of [0, 2000, 5000]) {
    flight.distance = distance;
    const pose = await flight.settle();
    const target = flight.track.at(distance);
    const sight = -degrees(Math.atan2(pose.height - landscape(target), chord(pose, target)));

    assertNear(chord(pose, target), 549.5, 1);
    assertNear(pose.pitch, sight, 0.1);
    assert.ok(distance === 5000 ? pose.pitch < -25 : Math.abs(pose.pitch + 20) < 0.1);
  }
});

test('a route takes the short way across the antimeridian', async () => {
  const ends = [179.99, -179.99].map((longitude) => ({ longitude, latitude: -17 }));
  const poses = await flown(flightOf(ends, { speed: 1000 }, groundOf(flat)), 0.1);

  assert.ok(
    poses.every(({ longitude }) => Math.abs(longitude) >= 179.989 && Math.abs(longitude) <= 180),
  );
  assert.ok(poses.every(({ heading }) => Math.abs(heading - 90) < 0.1));
});

test('a closed loop goes round with no jolt at its start', async () => {
  const flight = flightOf([...CORNER, CORNER[0]], { speed: 360, loop: true }, groundOf(landscape));
  const poses = await flown(flight, 0.05, 800);

  assertNear(flight.distance, 4000 - flight.track.length, 0.01);
  assert.ok(max(pairs(poses, chord)) < 5.1);
  assert.ok(max(turns(poses)) < 5);
});

test('a long route asks only for the ground that it is coming to', async () => {
  const points = Array.from({ length: 100_000 }, (_, index) => at(index * 10, index % 2));
  const ground = groundOf(flat);
  const poses = await flown(flightOf(points, { speed: 2000 }, ground), 0.1, 50);

  assert.ok(ground.asked < 1000, `${ground.asked}`);
  assert.ok(max(turns(poses)) < 0.1, "the vertices' jitter turns the camera");
});

test('new settings and new ground are glided onto', async () => {
  const ground = groundOf(flat);
  const flight = flightOf(ACROSS, { speed: 100, height: 50 }, ground);
  const before = await flown(flight, 1 / 60, 5);

  ground.heightAt = () => 100;
  flight.replan({ ...flight.settings, height: 150 });
  const poses = [...before, ...(await fly(flight, 1 / 60, 60))];

  assertNear(poses.at(-1).height, 250, 0.01);
  assert.ok(max(pairs(poses, (a, b) => Math.abs(b.height - a.height))) < 8);
});

test('ground that turns out higher than it was sampled is cleared too', async () => {
  const ground = { ...groundOf(flat), knownHeight: landscape };
  const poses = await flown(flightOf(ACROSS, { speed: 2000 }, ground), 0.5);

  assert.ok(poses.every((pose) => pose.height > landscape(pose)));
});

test('a flight waits for ground that has not come', async () => {
  const ground = groundOf(flat);
  const flight = flightOf(ACROSS, { speed: 360 }, ground);

  await flight.settle();
  ground.heights = () => new Promise(() => {});
  for (let frame = 0; frame < 200; frame++) flight.advance(1);

  assert.equal(flight.advance(1), undefined);
  assert.ok(flight.distance < 3500);
});

test('a free flight goes by how long keys were held, and follows the ground', () => {
  const start = { ...at(-2000, 0), height: landscape(at(-2000, 0)) + 50, pitch: -10, heading: 90 };
  const after = (frames) => {
    const free = new FreeFlight(360, { ...groundOf(landscape), knownHeight: landscape });
    let pose = start;

    free.hold('forward', true, 0);
    for (const now of frames) pose = free.advance(pose, now);
    free.hold('forward', false, 3000);
    pose = free.advance(pose, 9000);
    assert.equal(free.isMoving, false);

    return pose;
  };

  for (const pose of [after([]), after([16, 500, 2900])]) {
    assertNear(chord(pose, travel(start, 90, 300)), 0, 0.01);
    assertNear(pose.height, landscape(pose) + 50, 0.01);
  }
});
