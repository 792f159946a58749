/** Decodes a PNG elevation tile. Not on a canvas, where browsers add noise against fingerprinting. */
import { convertIndexedToRgb, decode } from 'fast-png';
import type { TerrainSource } from '../../project/terrain.ts';

const MAX_SIZE = 1024;
const WIDTH_AT = 16;
const HEIGHT_AT = 20;
const NO_DATA = 2 ** 23;

/** From `65536 R + 256 G + B`. */
const METERS = {
  gsi: (value: number) => (value === NO_DATA ? NaN : ((value << 8) >> 8) / 100),
  terrarium: (value: number) => value / 256 - 32_768,
  mapbox: (value: number) => value / 10 - 10_000,
};

export interface HeightGrid {
  size: number;
  /** Row by row from the north. NaN where there is no data. */
  heights: Float32Array;
}

/** Throws for anything but a square picture of 8-bit colours. */
export function decodeHeights(
  file: ArrayBuffer,
  encoding: TerrainSource['encoding'] = 'gsi',
): HeightGrid {
  const header = new DataView(file);
  const size = header.getUint32(WIDTH_AT);
  if (size > MAX_SIZE || size !== header.getUint32(HEIGHT_AT)) throw new RangeError('size');

  const png = decode(file);
  const colors = png.palette ? convertIndexedToRgb(png) : png.data;
  const channels = colors.length / size ** 2;
  if (channels < 3 || png.depth > 8) throw new RangeError('colours');

  const meters = METERS[encoding];
  const heights = new Float32Array(size ** 2);

  for (let pixel = 0, at = 0; pixel < heights.length; pixel++, at += channels) {
    const value = (colors[at]! << 16) | (colors[at + 1]! << 8) | colors[at + 2]!;

    heights[pixel] = channels === 4 && colors[at + 3] === 0 ? NaN : meters(value);
  }

  return { size, heights };
}
