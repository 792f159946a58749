import { HALF_TURN, TURN } from '../geometry/antimeridian.ts';
import type { Box } from '../geometry/box.ts';
import { EQUATOR_METERS, latitudeAt, RADIANS_PER_DEGREE } from '../geometry/mercator.ts';
import type { Frame } from '../geometry/path.ts';

/** Tiles are painted at twice the size they are shown, because imagery is magnified between levels. */
export const PIXELS_PER_CSS_PIXEL = 2;
export const TILE_PIXELS = 256 * PIXELS_PER_CSS_PIXEL;

export interface Tile {
  z: number;
  x: number;
  y: number;
}

/** To a tile's pixels, for longitudes that need `shift` degrees added. */
export function frameOf({ z, x, y }: Tile, shift: number): Frame {
  const worldPixels = TILE_PIXELS * 2 ** z;
  const scaleX = worldPixels / TURN;

  return {
    scaleX,
    offsetX: (HALF_TURN + shift) * scaleX - x * TILE_PIXELS,
    scaleY: worldPixels,
    offsetY: -y * TILE_PIXELS,
  };
}

/** A tile and `margin` pixels around it, in degrees. */
export function boundsOf({ z, x, y }: Tile, margin: number): Box {
  const tiles = 2 ** z;
  const extra = margin / TILE_PIXELS;

  return {
    minX: ((x - extra) / tiles) * TURN - HALF_TURN,
    maxX: ((x + 1 + extra) / tiles) * TURN - HALF_TURN,
    minY: latitudeAt((y + 1 + extra) / tiles),
    maxY: latitudeAt((y - extra) / tiles),
  };
}

/** The ground under a CSS pixel at the tile's middle. */
export function metersPerPixelOf({ z, y }: Tile): number {
  const parallel = EQUATOR_METERS * Math.cos(latitudeAt((y + 0.5) / 2 ** z) * RADIANS_PER_DEGREE);

  return (parallel * PIXELS_PER_CSS_PIXEL) / (TILE_PIXELS * 2 ** z);
}
