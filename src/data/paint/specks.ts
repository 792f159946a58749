import { spriteOf, type Glyph } from '../../glyph.ts';
import type { Box } from '../geometry/box.ts';
import type { Path } from '../geometry/path.ts';
import type { Color } from '../style/color.ts';
import type { Ink } from '../style/ink.ts';
import { Coverage, OPAQUE } from './coverage.ts';
import { FULL, type Pixels } from './pixels.ts';
import { Stencil, STENCIL_PIXELS, strokeShare } from './stencil.ts';
import { PIXELS_PER_CSS_PIXEL, TILE_PIXELS } from './tile.ts';

/** Rounding adds up to two pixels to a shape's extent, and the stencil needs one more. */
export const MAX_SPECK_PIXELS = STENCIL_PIXELS - 3;
const NEGLIGIBLE_SHARE = 1e-4;
const LAST = TILE_PIXELS - 1;

const isInTile = (x: number, y: number) => x >= 0 && y >= 0 && x <= LAST && y <= LAST;

const stamps = new WeakMap<Glyph, ImageData>();

function stampOf(glyph: Glyph): ImageData {
  if (!stamps.has(glyph)) {
    const sprite = spriteOf(glyph, PIXELS_PER_CSS_PIXEL);

    stamps.set(glyph, sprite.getContext('2d')!.getImageData(0, 0, sprite.width, sprite.height));
  }

  return stamps.get(glyph)!;
}

export const radiusOf = (ink: Ink) => (ink.width * PIXELS_PER_CSS_PIXEL) / 2;

/**
 * Paints dots and shapes of a few pixels, from the top down. A canvas spends microseconds on setting
 * up each path, which is nearly all of the time when a tile holds tens of thousands of them.
 */
export class Specks {
  private readonly coverage = new Coverage();
  private readonly stencil = new Stencil();
  /** Per pixel, the joint alpha of the dots that are centred in it. */
  private readonly stacks = new Float32Array(TILE_PIXELS * TILE_PIXELS);
  private hasStacks = false;
  private readonly mixed: Color = { r: 0, g: 0, b: 0, a: 0 };

  /** A disc. One that lies behind others in the same pixel is skipped once it could not show. */
  dot(x: number, y: number, radius: number, color: Color): void {
    if (isInTile(x, y)) {
      const at = (y | 0) * TILE_PIXELS + (x | 0);
      const stacked = this.stacks[at]!;
      if (stacked > OPAQUE) return;

      this.stacks[at] = stacked + (1 - stacked) * color.a * Math.min(2 * radius, 1);
      this.hasStacks = true;
    }

    const { coverage } = this;
    const squaredCore = radius >= 0.5 ? (radius - 0.5) ** 2 : -1;
    const firstColumn = Math.max(Math.floor(x - radius), 0);
    const lastColumn = Math.min(Math.floor(x + radius), LAST);
    const lastRow = Math.min(Math.floor(y + radius), LAST);

    for (let row = Math.max(Math.floor(y - radius), 0); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const gapX = column + 0.5 - x;
        const gapY = row + 0.5 - y;
        const squared = gapX * gapX + gapY * gapY;
        const share = squared <= squaredCore ? 1 : strokeShare(Math.sqrt(squared), radius);

        if (share > 0) coverage.add(column, row, share, color);
      }
    }
  }

  /** A glyph, to the nearest pixel. Where it is buried under others, only its rim costs time. */
  stamp(x: number, y: number, glyph: Glyph): void {
    const { coverage, mixed } = this;
    const { data, width: side } = stampOf(glyph);
    const left = Math.round(x) - side / 2;
    const top = Math.round(y) - side / 2;
    const firstColumn = Math.max(left, 0);
    const lastColumn = Math.min(left + side - 1, LAST);
    const lastRow = Math.min(top + side - 1, LAST);

    if (firstColumn > lastColumn) return;

    for (let row = Math.max(top, 0); row <= lastRow; row++) {
      const start = (row - top) * side - left;

      for (let column = coverage.nextOpen(firstColumn, row); column <= lastColumn;) {
        const at = (start + column) * 4;

        if (data[at + 3]! > 0) {
          mixed.r = data[at]!;
          mixed.g = data[at + 1]!;
          mixed.b = data[at + 2]!;
          mixed.a = data[at + 3]! / FULL;
          coverage.add(column, row, 1, mixed);
        }
        column = coverage.nextOpen(column + 1, row);
      }
    }
  }

  /** A polygon with no shape to speak of: its area, spread evenly over its bounds. */
  grain({ minX, minY, maxX, maxY }: Box, area: number, color: Color): void {
    if (area <= 0) return;

    const density = area / ((maxX - minX) * (maxY - minY));
    for (let y = Math.floor(minY); y < maxY; y++) {
      const height = Math.min(maxY, y + 1) - Math.max(minY, y);

      for (let x = Math.floor(minX); x < maxX; x++) {
        const width = Math.min(maxX, x + 1) - Math.max(minX, x);

        if (isInTile(x, y)) this.coverage.add(x, y, density * width * height, color);
      }
    }
  }

  /** A line or a ring that, with its stroke, spans at most `MAX_SPECK_PIXELS`. */
  shape(path: Path, box: Box, ink: Ink): void {
    const { stencil } = this;
    const { fillSteps, strokeShares } = stencil;
    const radius = radiusOf(ink);
    const left = (stencil.left = Math.floor(box.minX - radius));
    const top = (stencil.top = Math.floor(box.minY - radius));
    const columns = Math.floor(box.maxX + radius) - left + 2;
    const rows = Math.floor(box.maxY + radius) - top + 1;

    if (ink.fill.a > 0) stencil.fill(path);
    if (radius > 0) stencil.stroke(path, radius);

    for (let row = 0; row < rows; row++) {
      let inside = 0;

      for (let column = 0; column < columns; column++) {
        const at = row * STENCIL_PIXELS + column;
        const stroked = strokeShares[at]!;

        inside += fillSteps[at]!;
        fillSteps[at] = strokeShares[at] = 0;
        if (isInTile(left + column, top + row)) {
          this.mix(left + column, top + row, Math.min(Math.abs(inside), 1), stroked, ink);
        }
      }
    }
  }

  /** The picture, or null if there is none. The tile is blank again afterwards. */
  take(): Pixels | null {
    if (this.hasStacks) this.stacks.fill(0);
    this.hasStacks = false;

    return this.coverage.take();
  }

  /** Paints one pixel of a shape, its stroke over its fill. */
  private mix(x: number, y: number, filled: number, stroked: number, { fill, stroke }: Ink): void {
    const { coverage, mixed } = this;

    if (filled < NEGLIGIBLE_SHARE) {
      if (stroked > 0) coverage.add(x, y, stroked, stroke);
    } else if (stroked === 0) {
      coverage.add(x, y, filled, fill);
    } else {
      const over = stroked * stroke.a;
      const alpha = over + filled * fill.a * (1 - over);
      const share = filled + stroked - filled * stroked;

      mixed.r = fill.r + ((stroke.r - fill.r) * over) / alpha;
      mixed.g = fill.g + ((stroke.g - fill.g) * over) / alpha;
      mixed.b = fill.b + ((stroke.b - fill.b) * over) / alpha;
      mixed.a = alpha / share;
      coverage.add(x, y, share, mixed);
    }
  }
}
