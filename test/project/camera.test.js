import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Cartesian3, HeadingPitchRoll, Matrix4, Transforms } from 'cesium';
import fc from 'fast-check';
import { enclosing, fitting, lookingAt } from '../../src/project/camera.ts';

const number = (min, max) => fc.double({ min, max, noNaN: true });

/** Degrees between the centre of the view and the target, by Cesium's arithmetic. */
function offCenter({ latitude, longitude, height, pitch, heading }, target) {
  const origin = Cartesian3.fromDegrees(longitude, latitude, height);
  const frame = Transforms.headingPitchRollToFixedFrame(
    origin,
    HeadingPitchRoll.fromDegrees(heading - 90, pitch, 0),
  );
  const ahead = Matrix4.multiplyByPointAsVector(frame, Cartesian3.UNIT_X, new Cartesian3());
  const toTarget = Cartesian3.subtract(
    Cartesian3.fromDegrees(target.longitude, target.latitude),
    origin,
    new Cartesian3(),
  );

  return (Cartesian3.angleBetween(ahead, toTarget) * 180) / Math.PI;
}

test('the target ends up at the centre of the view, from any height and angle', () => {
  const target = fc.record({ latitude: number(-70, 70), longitude: number(-180, 180) });
  const attitude = fc.record({
    height: number(10, 100_000),
    pitch: number(-90, 30),
    heading: number(0, 360),
  });

  fc.assert(
    fc.property(target, attitude, (target, attitude) => {
      const pose = lookingAt(target, attitude);

      // A tenth of a pixel on a screen 600 pixels wide.
      assert.ok(offCenter(pose, target) < 0.01);
      assert.equal(pose.height, attitude.height);
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('a box across the antimeridian is viewed from over it, not from the far side', () => {
  const pose = fitting([179, -1, -177, 1], { width: 800, height: 600 });

  assert.equal(pose.longitude, -179);
  assert.ok(pose.height < 600_000);
});

test('a narrow screen needs a higher camera for a wide box', () => {
  const heightOn = (width) => fitting([138, 35, 139, 35.1], { width, height: 700 }).height;

  assert.ok(heightOn(350) > 1.9 * heightOn(700));
});

test('boxes are enclosed the short way round', () => {
  assert.deepEqual(
    enclosing([
      [170, 0, 175, 1],
      [-175, -2, -170, 0],
    ]),
    [170, -2, -170, 1],
  );
  assert.deepEqual(
    enclosing([
      [10, 0, 20, 1],
      [12, 0, 13, 5],
    ]),
    [10, 0, 20, 5],
  );
  assert.equal(enclosing([]), undefined);
});
