import { expect } from 'chai';
import { ring } from './support.js';

export const SIZE = 512;
export const [RED, GREEN, BLUE, BLACK] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 255],
];
/** Most shapes are given in the pixels of this tile. */
export const TILE = [12, 3606, 1618];

/** The position of a pixel corner of `TILE`. */
export function at(x, y) {
  const [z, column, row] = TILE;
  const north = Math.PI * (1 - (2 * (row + y / SIZE)) / 2 ** z);

  return [
    ((column + x / SIZE) / 2 ** z) * 360 - 180,
    (Math.atan(Math.sinh(north)) * 180) / Math.PI,
  ];
}

export const box = (left, top, right, bottom) =>
  ring(left, top, right, bottom).map((corner) => at(...corner));

/** A painted tile as WebGL receives it, with y counted from the top. */
export async function paint(engine, layers, tile = TILE) {
  const bitmap = await engine.paint(layers, ...tile);
  const data = new Uint8Array(SIZE * SIZE * 4);

  if (bitmap) {
    const gl = (paint.gl ??= new OffscreenCanvas(1, 1).getContext('webgl2'));
    const texture = gl.createTexture();

    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, data);
  }

  const pixel = (x, y) => {
    const start = ((SIZE - 1 - y) * SIZE + x) * 4;

    return [...data.subarray(start, start + 4)];
  };

  return {
    pixel,
    alpha: (x, y) => pixel(x, y)[3],
    /** The painted area, in opaque pixels. */
    ink: data.reduce((sum, value, index) => sum + (index % 4 === 3 ? value / 255 : 0), 0),
  };
}

export function expectNear(pixel, expected) {
  pixel.forEach((value, channel) =>
    expect(value, String(pixel)).to.be.closeTo(expected[channel], 2),
  );
}
