import { TILE_PIXELS } from './tile.ts';

/** A tile as RGBA bytes whose colours are not multiplied by alpha. */
export type Pixels = Uint8ClampedArray<ArrayBuffer>;

export const FULL = 255;
/** The colour bytes of a pixel read as one little-endian word. */
const COLOR_BITS = 0x00ffffff;
/** How far colour is spread into transparent pixels: enough for the first mipmap. */
const BLEED_PIXELS = 2;

export function blankPixels(): Pixels {
  return new Uint8ClampedArray(TILE_PIXELS * TILE_PIXELS * 4);
}

/** Lays `top` over `bottom`, which is changed. */
export function layOver(bottom: Pixels, top: Pixels, opacity: number): void {
  for (let at = 0; at < top.length; at += 4) {
    if (top[at + 3] === 0) continue;

    const alpha = top[at + 3]! * opacity;
    const total = alpha + bottom[at + 3]! * (1 - alpha / FULL);
    const share = alpha / total;

    bottom[at]! += (top[at]! - bottom[at]!) * share;
    bottom[at + 1]! += (top[at + 1]! - bottom[at + 1]!) * share;
    bottom[at + 2]! += (top[at + 2]! - bottom[at + 2]!) * share;
    bottom[at + 3] = total;
  }
}

/** Gives each pixel that has no colour at all that of the pixel `step` away, still transparent. */
function spread(words: Int32Array, step: number): void {
  if (step > 0) {
    for (let at = 0; at < words.length - step; at++) words[at] ||= words[at + step]! & COLOR_BITS;
  } else {
    for (let at = words.length - 1; at >= -step; at--) words[at] ||= words[at + step]! & COLOR_BITS;
  }
}

/**
 * WebGL filters colour and alpha apart, so the black of transparent pixels would darken every edge.
 * This gives them their neighbours' colour.
 */
export function bleed(pixels: Pixels, width: number): void {
  const words = new Int32Array(pixels.buffer);

  for (let round = 0; round < BLEED_PIXELS; round++) {
    for (const step of [1, -1, width, -width]) spread(words, step);
  }
}
