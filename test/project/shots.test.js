import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Cartesian3, HeadingPitchRoll, Matrix4, Transforms } from 'cesium';
import fc from 'fast-check';
import { chord, covers, isBehindEarth, toPoint, toVector } from '../../src/ellipsoid.ts';
import { centerOf, fitting, lookingAt } from '../../src/project/camera.ts';
import { footprintOf, scaleOf } from '../../src/project/footprint.ts';
import { FLAT } from '../../src/project/relief.ts';
import { aimedAt, framing, moved, over, placed, ridgeBetween } from '../../src/project/shots.ts';
import { landscape, MOUNTAIN, moved as offset, PLAIN, SLOPE } from '../support/terrain.js';

const viewport = { width: 800, height: 600 };
const stageOn = (knownHeight, mayDive = false) => ({
  ground: { isFlat: false, knownHeight },
  viewport,
  mayDive,
});
const [HILLS, PLATEAU] = [stageOn(landscape), stageOn(() => 1200)];
const number = (min, max) => fc.double({ min, max, noNaN: true });
const check = (...args) => fc.assert(fc.property(...args), { seed: 5, numRuns: 200 });
const nearMountain = fc
  .tuple(number(-3500, 3500), number(-3500, 3500))
  .map((by) => offset(MOUNTAIN, ...by));
const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

/** Where a place on the ground is seen, from -1 to 1 across and up, by Cesium's arithmetic. */
function onScreen({ latitude, longitude, height, pitch, heading }, place, heightAt = landscape) {
  const frame = Transforms.headingPitchRollToFixedFrame(
    Cartesian3.fromDegrees(longitude, latitude, height),
    HeadingPitchRoll.fromDegrees(heading - 90, pitch, 0),
  );
  const { x, y, z } = Matrix4.multiplyByPoint(
    Matrix4.inverseTransformation(frame, new Matrix4()),
    Cartesian3.fromDegrees(place.longitude, place.latitude, heightAt(place)),
    new Cartesian3(),
  );
  const half = x * Math.tan(Math.PI / 6);

  return x > 0 ? [-y / half, z / half / (viewport.height / viewport.width)] : [NaN, NaN];
}

test('a position survives the way to earth-centred coordinates and back', () => {
  check(number(-90, 90), number(-179, 179), number(-11_000, 1e5), (latitude, longitude, height) => {
    const point = toPoint(toVector({ latitude, longitude }, height));

    near(chord(point, { latitude, longitude }), 0, 0.001);
    near(point.height, height, 0.001);
  });
});

test('the earth hides what is over the horizon, but not a summit above the camera', () => {
  const eye = toVector(MOUNTAIN, 100);
  const at = (east, height) => toVector(offset(MOUNTAIN, east), height);

  assert.equal(isBehindEarth(at(30_000, 0), eye), false);
  assert.equal(isBehindEarth(at(40_000, 0), eye), true);
  assert.equal(isBehindEarth(at(2000, 3000), eye), false);
  assert.equal(isBehindEarth(at(150_000, 3000), eye), false);
  assert.equal(isBehindEarth(at(300_000, 3000), eye), true);
});

test('a place on a mountain is centred and in sight, from any angle, and the camera is in the open', () => {
  check(
    nearMountain,
    number(5, 3000),
    number(-90, 20),
    number(0, 360),
    (place, rise, pitch, heading) => {
      const pose = aimedAt(place, { rise, pitch, heading })(HILLS);

      near(Math.hypot(...onScreen(pose, place)), 0, 0.001);
      near(pose.height, landscape(place) + rise, 1e-6);
      near(chord(centerOf(pose, HILLS.ground), place), 0, 1 + chord(pose, place) * 0.01);
      assert.ok(pose.height > landscape(pose));
    },
  );
});

test('the pitch steepens only where the ground is in the way', () => {
  const place = offset(MOUNTAIN, 1500);
  const pitchFrom = (heading) => aimedAt(place, { rise: 200, pitch: -15, heading })(HILLS).pitch;

  assert.equal(pitchFrom(270), -15);
  // The side of the mountain rises at 27°.
  assert.equal(pitchFrom(90), -30);
});

test('a height under the ground is kept only for a dive', () => {
  const stance = { height: 800, pitch: -40, heading: 0 };
  const diving = stageOn(() => 1200, true);

  assert.equal(over(MOUNTAIN, stance)(PLATEAU).height, 2000);
  assert.equal(aimedAt(MOUNTAIN, stance)(PLATEAU).height, 2000);
  assert.equal(placed({ ...MOUNTAIN, ...stance, height: 1199 })(PLATEAU).height, 1250);
  assert.equal(over(MOUNTAIN, { ...stance, height: 1202 })(PLATEAU).height, 1202);
  assert.equal(over(MOUNTAIN, stance)(diving).height, 800);
  assert.equal(over(MOUNTAIN, { rise: 200, pitch: 0, heading: 0 })(diving).height, 1400);

  const fromBelow = aimedAt(MOUNTAIN, stance)(diving);
  assert.equal(fromBelow.height, 800);
  near(Math.hypot(...onScreen(fromBelow, MOUNTAIN, () => 1200)), 0, 0.001);
});

test('zooming halves the height above the ground, and keeps the centre', () => {
  const place = offset(SLOPE, 500);
  const from = aimedAt(place, { rise: 800, pitch: -50, heading: 60 })(HILLS);
  const zoomed = moved(from, { zoom: 2 })(HILLS);

  near(zoomed.height, 1400, 0.1);
  near(Math.hypot(...onScreen(zoomed, place)), 0, 0.001);
  near(Math.hypot(...onScreen(moved(from, { heading: 200, pitch: -70 })(HILLS), place)), 0, 0.001);
  near(moved(from, { zoom: 1000 })(HILLS).height, 1002, 0.1);
});

test('with dive, zooming in goes through the ground, and zooming out comes back', () => {
  const heightAfter = (zoom, height, mayDive) => {
    let pose = { ...MOUNTAIN, height, pitch: -60, heading: 0 };

    for (let press = 0; press < 6; press++) {
      pose = moved(pose, { zoom })(stageOn(() => 1200, mayDive));
    }

    return pose.height;
  };

  assert.ok(heightAfter(1.6, 1400, false) > 1200);
  assert.ok(heightAfter(1.6, 1400, true) < 1200);
  assert.equal(heightAfter(1.6, -10_990, true), -11_000);
  assert.ok(heightAfter(1 / 1.6, 1150, true) > 1200);
});

test('a camera that looks up at a mountain zooms along its line of sight', () => {
  const from = { ...offset(MOUNTAIN, -4000), height: 300, pitch: 10, heading: 90 };
  const center = centerOf(from, HILLS.ground);
  const zoomed = moved(from, { zoom: 2 })(HILLS);

  assert.ok(landscape(center) > 650);
  assert.equal(zoomed.pitch, 10);
  near(chord(zoomed, center), chord(from, center) / 2, 1);
  near(Math.hypot(...onScreen(zoomed, center)), 0, 0.001);
});

test('a box on a mountain is all on screen, and one on a plateau is framed as at sea level', () => {
  check(nearMountain, number(10, 4000), number(10, 4000), (corner, east, north) => {
    const far = offset(corner, east, north);
    const bbox = [corner.longitude, corner.latitude, far.longitude, far.latitude];
    const pose = framing(bbox)(HILLS);

    for (const place of [corner, far, offset(corner, east / 2), offset(corner, 0, north / 4)]) {
      assert.ok(onScreen(pose, place).every((share) => Math.abs(share) < 1));
    }
    near(framing(bbox)(PLATEAU).height, fitting(bbox, viewport).height + 1200, 1e-6);
  });
});

test('the footprint holds what is on screen, and the scale is that of the ground', () => {
  check(
    nearMountain,
    nearMountain,
    number(-90, -30),
    number(0, 360),
    (target, place, pitch, heading) => {
      const pose = aimedAt(target, { rise: 2000, pitch, heading })(HILLS);
      const { longitude: x, latitude: y } = place;

      if (onScreen(pose, place).every((share) => Math.abs(share) < 0.98)) {
        assert.ok(covers(footprintOf(pose, viewport, HILLS.ground), [x, y, x, y]));
      }
    },
  );

  const low = { ...MOUNTAIN, height: 500, pitch: -60, heading: 30 };
  const high = { ...low, height: 1700 };

  near(scaleOf(high, viewport, PLATEAU.ground), scaleOf(low, viewport), 1);
  footprintOf(high, viewport, PLATEAU.ground).forEach((edge, at) =>
    near(edge, footprintOf(low, viewport)[at], 1e-5),
  );
});

test('a flight finds the ridge in its way', () => {
  const [from, to] = [-4000, 4000].map((east) => ({
    ...offset(MOUNTAIN, east),
    height: PLAIN + 200,
  }));

  near(ridgeBetween(from, to, HILLS.ground), MOUNTAIN.height, 1);
  assert.equal(ridgeBetween({ ...from, height: 3500 }, to, HILLS.ground), undefined);
});

test('on a flat earth a shot is the plain arithmetic', () => {
  const stance = { height: 900, pitch: -5, heading: 10 };
  const stage = { ground: FLAT, viewport, mayDive: false };

  assert.deepEqual(aimedAt(MOUNTAIN, stance)(stage), lookingAt(MOUNTAIN, stance));
  assert.deepEqual(framing([1, 2, 3, 4])(stage), fitting([1, 2, 3, 4], viewport));
});
