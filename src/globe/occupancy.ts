export type Box = [left: number, top: number, right: number, bottom: number];

const CELL = 4;

export const around = (x: number, y: number, across: number, down = across): Box => [
  x - across,
  y - down,
  x + across,
  y + down,
];

/** Which parts of the screen are taken, on a coarse grid. */
export class Occupancy {
  private readonly columns: number;
  private readonly rows: number;
  private readonly cells: Uint8Array;

  constructor(width: number, height: number) {
    this.columns = Math.ceil(width / CELL);
    this.rows = Math.ceil(height / CELL);
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  isFree(box: Box): boolean {
    return this.runs(box).every((run) => !run.includes(1));
  }

  take(box: Box): void {
    this.runs(box).forEach((run) => run.fill(1));
  }

  private runs([left, top, right, bottom]: Box): Uint8Array[] {
    const within = (pixel: number, count: number) =>
      Math.max(0, Math.min(count, Math.round(pixel / CELL)));
    const [first, last] = [within(left, this.columns), within(right, this.columns)];
    const runs = [];

    for (let row = within(top, this.rows); row < within(bottom, this.rows); row++) {
      runs.push(this.cells.subarray(row * this.columns + first, row * this.columns + last));
    }

    return runs;
  }
}
