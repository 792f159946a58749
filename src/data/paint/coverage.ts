import type { Color } from '../style/color.ts';
import { blankPixels, FULL, type Pixels } from './pixels.ts';
import { TILE_PIXELS } from './tile.ts';

/** Per pixel: the alpha, the share of it that is covered, and red, green and blue times alpha. */
const CHANNELS = 5;
/** Beyond this, nothing more shows through in eight bits. */
export const OPAQUE = 1 - 0.5 / FULL;

/**
 * A tile that is painted from the top down, in fractions of a pixel.
 *
 * A canvas takes two half-covered pixels to overlap by half, and rounds small fractions away, so a
 * mesh of tiny cells fades as the map zooms out. Here fractions lie side by side until the pixel is
 * covered, and only then behind each other.
 */
export class Coverage {
  private readonly cells = new Float32Array(TILE_PIXELS * TILE_PIXELS * CHANNELS);
  private readonly usedRows = new Uint8Array(TILE_PIXELS);
  /** Per pixel, how many from it on are known to be opaque. Each row ends with an open one. */
  private readonly skips = new Uint16Array((TILE_PIXELS + 1) * TILE_PIXELS);

  /** The first column from `x` on where paint could still show, or the one past the tile's edge. */
  nextOpen(x: number, y: number): number {
    const { cells, skips } = this;
    const row = y * (TILE_PIXELS + 1);
    let open = x;

    while (open < TILE_PIXELS && cells[(y * TILE_PIXELS + open) * CHANNELS]! > OPAQUE) {
      open += skips[row + open]! || 1;
    }
    if (open > x) skips[row + x] = open - x;

    return open;
  }

  /** Paints `share` of a pixel of the tile, behind what is there. */
  add(x: number, y: number, share: number, color: Color): void {
    const { cells } = this;
    const at = (y * TILE_PIXELS + x) * CHANNELS;
    const alpha = cells[at]!;
    if (alpha > OPAQUE) return;

    const beside = Math.min(share, 1 - cells[at + 1]!);
    const behind = Math.min(share - beside, 1);
    const gain = Math.min(color.a * (beside + behind * (1 - alpha)), 1 - alpha);

    cells[at] = alpha + gain;
    cells[at + 1]! += beside;
    cells[at + 2]! += gain * color.r;
    cells[at + 3]! += gain * color.g;
    cells[at + 4]! += gain * color.b;
    this.usedRows[y] = 1;
  }

  /** The picture, or null if there is none. The tile is blank again afterwards. */
  take(): Pixels | null {
    const { cells, usedRows } = this;
    if (!usedRows.includes(1)) return null;

    const pixels = blankPixels();
    for (let y = 0; y < TILE_PIXELS; y++) {
      if (!usedRows[y]) continue;

      for (let pixel = y * TILE_PIXELS; pixel < (y + 1) * TILE_PIXELS; pixel++) {
        const at = pixel * CHANNELS;
        const alpha = cells[at]!;
        if (alpha === 0) continue;

        pixels[pixel * 4] = cells[at + 2]! / alpha;
        pixels[pixel * 4 + 1] = cells[at + 3]! / alpha;
        pixels[pixel * 4 + 2] = cells[at + 4]! / alpha;
        pixels[pixel * 4 + 3] = alpha * FULL;
      }
      cells.fill(0, y * TILE_PIXELS * CHANNELS, (y + 1) * TILE_PIXELS * CHANNELS);
    }
    usedRows.fill(0);
    this.skips.fill(0);

    return pixels;
  }
}
