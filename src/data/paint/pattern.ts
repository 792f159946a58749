import { drawGlyph } from '../../glyph.ts';
import { RADIANS_PER_DEGREE } from '../geometry/mercator.ts';
import type { Pattern } from '../style/ink.ts';
import { PIXELS_PER_CSS_PIXEL, TILE_PIXELS, type Tile } from './tile.ts';

/** A glyph that is larger than its cell is cut off this many cells away. */
const MAX_OVERLAP = 3;

const cells = new WeakMap<Pattern, OffscreenCanvas>();

/** One cell of the grid, with what reaches into it from its neighbours. */
function drawCell({ glyph, width, height }: Pattern): OffscreenCanvas {
  const pixels = (length: number) => Math.ceil(length * PIXELS_PER_CSS_PIXEL);
  const overlap = (length: number) => Math.min(Math.round(glyph.radius / length), MAX_OVERLAP);
  const cell = new OffscreenCanvas(pixels(width), pixels(height));
  const context = cell.getContext('2d', { willReadFrequently: true })!;

  for (let row = -overlap(height); row <= overlap(height); row++) {
    for (let column = -overlap(width); column <= overlap(width); column++) {
      const [x, y] = [(column + 0.5) * cell.width, (row + 0.5) * cell.height];

      context.setTransform(cell.width / width, 0, 0, cell.height / height, x, y);
      drawGlyph(context, glyph);
    }
  }

  return cell;
}

/** A fill whose grid is fixed to the world, so that it runs on from one tile into the next. */
export function fillOf(context: OffscreenCanvasRenderingContext2D, pattern: Pattern, tile: Tile) {
  if (!cells.has(pattern)) cells.set(pattern, drawCell(pattern));

  const cell = cells.get(pattern)!;
  const fill = context.createPattern(cell, 'repeat')!;
  const width = pattern.width * PIXELS_PER_CSS_PIXEL;
  const height = pattern.height * PIXELS_PER_CSS_PIXEL;
  const angle = pattern.angle * RADIANS_PER_DEGREE;
  const [x, y] = [tile.x * TILE_PIXELS, tile.y * TILE_PIXELS];
  const along = x * Math.cos(angle) + y * Math.sin(angle);
  const across = y * Math.cos(angle) - x * Math.sin(angle);

  fill.setTransform(
    new DOMMatrix()
      .rotate(pattern.angle)
      .translate(-(along % width), -(across % height))
      .scale(width / cell.width, height / cell.height),
  );

  return fill;
}
