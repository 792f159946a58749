/** Finds the rows whose geometry may lie near another. */
import Flatbush from 'flatbush';
import type { Box } from '../../geometry/box.ts';
import { NumberList } from '../../geometry/number-list.ts';
import type { Figure } from '../engine/figure.ts';
import { isEmpty } from './jts.ts';

/** With more rows than this that fail, it is the query that is at fault. */
const MAX_FAULTY_ROWS = 1_000;

/** What nearness means. */
export interface Metric {
  /** Boxes that cover a figure between them. Throws for one that a condition would refuse. */
  boxesOf(figure: Figure): Box[];
  /** Whatever is within `reach` of the figure has a box that meets one of these. */
  around(figure: Figure, reach: number): Box[];
}

export class PlaceIndex {
  private readonly tree?: Flatbush;
  /** The row of each box. */
  private readonly rows: number[] = [];
  /** They are near everything, so that the query fails on one only if it does not leave it out. */
  private readonly faulty: number[] = [];

  constructor(
    rowCount: number,
    figureAt: (row: number) => Figure | undefined,
    private readonly metric: Metric,
  ) {
    const { rows, faulty } = this;
    const boxes = new NumberList();

    for (let row = 0; row < rowCount; row++) {
      try {
        const figure = figureAt(row);
        if (!figure || isEmpty(figure)) continue;

        for (const { minX, minY, maxX, maxY } of metric.boxesOf(figure)) {
          rows.push(row);
          for (const side of [minX, minY, maxX, maxY]) boxes.push(side);
        }
      } catch (error) {
        if (faulty.push(row) > MAX_FAULTY_ROWS) throw error;
      }
    }
    if (rows.length === 0) return;

    const sides = boxes.view();

    this.tree = new Flatbush(rows.length);
    for (let at = 0; at < rows.length * 4; at += 4)
      this.tree.add(sides[at]!, sides[at + 1]!, sides[at + 2], sides[at + 3]);
    this.tree.finish();
  }

  /** In ascending order. */
  near(figure: Figure, reach: number): number[] {
    const found = [...this.faulty];

    for (const box of isEmpty(figure) ? [] : this.metric.around(figure, Math.max(reach, 0))) {
      for (const item of this.tree?.search(box.minX, box.minY, box.maxX, box.maxY) ?? [])
        found.push(this.rows[item]!);
    }

    if (found.length < 2) return found;

    const sorted = Uint32Array.from(found).sort();

    found.length = 0;
    for (const row of sorted) if (row !== found.at(-1)) found.push(row);

    return found;
  }
}
