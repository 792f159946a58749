import { HALF_TURN, POLE } from '../geometry/antimeridian.ts';
import { clamp } from '../geometry/box.ts';
import { latitudeAt, mercatorY, RADIANS_PER_DEGREE } from '../geometry/mercator.ts';
import type { Pixels } from './pixels.ts';
import { TILE_PIXELS, type Tile } from './tile.ts';

const MAP_EDGE = latitudeAt(0);

/** Adds a row of pixels, each weighted by its alpha, to running sums. */
function addRow(sums: Float32Array, source: Pixels, start: number, weight: number): void {
  for (let at = 0; at < sums.length; at += 4) {
    if (source[start + at + 3] === 0) continue;

    const alpha = source[start + at + 3]! * weight;
    sums[at]! += source[start + at]! * alpha;
    sums[at + 1]! += source[start + at + 1]! * alpha;
    sums[at + 2]! += source[start + at + 2]! * alpha;
    sums[at + 3]! += alpha;
  }
}

/** Writes the sums as a row of pixels, and zeroes them. False if there was nothing to write. */
function takeRow(sums: Float32Array, target: Pixels, start: number): boolean {
  let hasPaint = false;

  for (let at = 0; at < sums.length; at += 4) {
    const alpha = sums[at + 3]!;
    if (alpha === 0) continue;

    const scale = 1 / alpha;
    target[start + at] = sums[at]! * scale;
    target[start + at + 1] = sums[at + 1]! * scale;
    target[start + at + 2] = sums[at + 2]! * scale;
    target[start + at + 3] = alpha;
    hasPaint = true;
  }
  sums.fill(0);

  return hasPaint;
}

/**
 * A tile of the geographic grid, which has two at level 0, made from Web Mercator tiles. The columns
 * of both grids line up, so only rows are resampled. The result is `TILE_PIXELS` tall, and narrower
 * toward the poles as the ground is. Null if it would be empty.
 */
export function geographicTile({ z, x, y }: Tile, mercatorTile: (tile: Tile) => Pixels | null) {
  const degrees = HALF_TURN / 2 ** z;
  const north = POLE - y * degrees;
  const nearestEquator = Math.min(Math.abs(clamp(0, north - degrees, north)), MAP_EDGE);
  // Web Mercator magnifies high latitudes, where a coarser level keeps strokes at their width.
  const coarser = Math.round(-Math.log2(Math.cos(nearestEquator * RADIANS_PER_DEGREE)));
  const level = z + 1 - coarser;
  const width = TILE_PIXELS >> coarser;
  const left = (x * width) % TILE_PIXELS;
  const worldRows = TILE_PIXELS * 2 ** level;
  const edgeOf = (row: number) => mercatorY(north - (row / TILE_PIXELS) * degrees) * worldRows;

  const sums = new Float32Array(width * 4);
  let pixels: Pixels | undefined;
  let source: { y: number; pixels: Pixels | null } | undefined;
  let hasPaint = false;

  for (let row = 0; row < TILE_PIXELS; row++) {
    const [top, bottom] = [edgeOf(row), edgeOf(row + 1)];

    for (let from = Math.max(Math.floor(top), 0); from < Math.min(bottom, worldRows); from++) {
      const tileY = Math.floor(from / TILE_PIXELS);
      if (source?.y !== tileY) {
        source = { y: tileY, pixels: mercatorTile({ z: level, x: x >> coarser, y: tileY }) };
      }
      if (!source.pixels) continue;

      const share = (Math.min(from + 1, bottom) - Math.max(from, top)) / (bottom - top);
      addRow(sums, source.pixels, ((from % TILE_PIXELS) * TILE_PIXELS + left) * 4, share);
      pixels ??= new Uint8ClampedArray(sums.length * TILE_PIXELS);
    }

    if (pixels && takeRow(sums, pixels, row * sums.length)) hasPaint = true;
  }

  return hasPaint ? pixels! : null;
}
