import assert from 'node:assert/strict';
import { isNear, pixelsOf } from '../support/map-page.js';

export const PLACE = { latitude: 35, longitude: 138, height: 0 };
export const VIEW = { viewport: { width: 480, height: 420 } };
export const [WHITE, RED, BLACK] = [
  [255, 255, 255],
  [255, 0, 0],
  [0, 0, 0],
];
const CAMERA_HEIGHT = 300;
const FOCAL_PIXELS = VIEW.viewport.width / 2 / Math.tan(Math.PI / 6);

/** Black ground, seen from straight above. */
export const sceneOver = ({ latitude, longitude }) =>
  `base: none\nbackground: #000\ncam: Above | ${latitude} | ${longitude} | h=${CAMERA_HEIGHT} | p=-90\n`;

/** Where a point that many metres from the middle of the view is on the screen. */
export function screenOf({ east, north, height }) {
  const scale = FOCAL_PIXELS / (CAMERA_HEIGHT - height);

  return [VIEW.viewport.width / 2 + east * scale, VIEW.viewport.height / 2 - north * scale];
}

export const rgbOf = (hex) => [...Buffer.from(hex.slice(1), 'hex')];

/** The picture alone, without the notices that float over it. */
export async function pictureOf({ page, idle }) {
  await idle();

  return pixelsOf(page);
}

export async function assertColors(map, points, expected) {
  const { at } = await pictureOf(map);
  const actual = points.map((point) => at(...screenOf(point)));

  assert.deepEqual(
    actual.map((color, place) => (isNear(color, expected[place]) ? expected[place] : color)),
    expected,
  );
}
