import type { HeightGrid } from './elevation-png.ts';

/** A position on the tile of zoom 0, from 0 to 1. */
export interface Spot {
  x: number;
  y: number;
}

/** The tiles of one zoom as one picture, so that heights are smooth across their edges. */
export class Mosaic {
  /** Along the equator. */
  readonly pixels: number;

  /** `grids` are by `row * tiles + column`. */
  constructor(
    private readonly grids: ReadonlyMap<number, HeightGrid | undefined>,
    private readonly tiles: number,
    private readonly size: number,
  ) {
    this.pixels = tiles * size;
  }

  /** Its own pixel has data. */
  has({ x, y }: Spot): boolean {
    return !isNaN(this.valueAt(Math.floor(x * this.pixels), Math.floor(y * this.pixels)));
  }

  /** The tiles that `interpolate` would read for these spots, and that have not been tried. */
  lacking(spots: readonly Spot[]): Set<number> {
    const keys = new Set<number>();
    const note = (column: number, row: number) => {
      const key = this.tileOf(column, row);

      if (!this.grids.has(key)) keys.add(key);
    };

    for (const spot of spots) this.around(spot, note);

    return keys;
  }

  /** Between those of the four nearest pixels that have data. */
  interpolate(spot: Spot): number {
    let sum = 0;
    let weights = 0;

    this.around(spot, (column, row, weight) => {
      const value = this.valueAt(column, row);
      if (isNaN(value)) return;

      sum += value * weight;
      weights += weight;
    });

    return sum / weights;
  }

  private around({ x, y }: Spot, visit: (column: number, row: number, weight: number) => void) {
    const { pixels } = this;
    const across = x * pixels - 0.5;
    const down = y * pixels - 0.5;

    for (let corner = 0; corner < 4; corner++) {
      const column = Math.floor(across) + (corner & 1);
      const row = Math.floor(down) + (corner >> 1);
      const weight = (1 - Math.abs(across - column)) * (1 - Math.abs(down - row));

      visit((column + pixels) % pixels, Math.min(Math.max(row, 0), pixels - 1), weight);
    }
  }

  private tileOf(column: number, row: number): number {
    return Math.floor(row / this.size) * this.tiles + Math.floor(column / this.size);
  }

  private valueAt(column: number, row: number): number {
    const { size } = this;
    const grid = this.grids.get(this.tileOf(column, row));

    return grid?.heights[(row % size) * size + (column % size)] ?? NaN;
  }
}
