import { takesDegrees } from '../geometry/vertices.ts';
import type { ReadOptions } from '../contract.ts';
import { projectionOf } from './crs.ts';
import { findPositionColumns } from './position-columns.ts';

/** How far down the header is looked for, below titles and notes. */
export const HEADER_ROWS = 30;

export interface Header {
  /** Which of the readings is the right one. */
  reading: number;
  row: number;
}

const filledIn = (cells: string[]) => cells.filter((cell) => cell.trim()).length;

/**
 * The header of a table that has no positions. The right reading is the one in which most rows are
 * cut into equally many cells, and its header is the first row that is more than half filled.
 */
function plainHeader(readings: string[][][]): Header {
  const scores = readings.map((rows) => {
    const counts = new Map<number, number>();

    for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
    counts.delete(1);

    // Between equally regular readings, the wider one wins.
    return Math.max(0, ...[...counts].map(([width, count]) => count + 1 - 1 / width));
  });
  const reading = scores.indexOf(Math.max(...scores));
  const filled = readings[reading]!.slice(0, HEADER_ROWS).map(filledIn);
  const most = Math.max(...filled);

  return {
    reading,
    row: Math.max(
      0,
      filled.findIndex((count) => count > most / 2),
    ),
  };
}

/**
 * Finds the first row that names the columns of a position. `readings` are the top rows of a file,
 * cut into cells in each way that is possible, so this settles the separator too.
 */
export async function findHeader(readings: string[][][], options: ReadOptions): Promise<Header> {
  const choice = { ...options, isProjected: !takesDegrees(await projectionOf(options.crs)) };
  const headers = readings.flatMap((rows, reading) =>
    rows.slice(0, HEADER_ROWS).flatMap((cells, row) => {
      const below = rows.slice(row + 1, row + 1 + HEADER_ROWS);
      const sample = (column: number) => below.map((one) => one[column]?.trim()).filter(Boolean);
      const found = findPositionColumns(cells, sample, choice);
      // Read with the wrong separator, `lat,lon` looks like one column that holds both.
      const isPair = found && 'lat' in found && found.lat === found.lon;

      return found ? [{ reading, row, rank: Number(isPair), width: cells.length }] : [];
    }),
  );

  headers.sort((a, b) => a.rank - b.rank || a.row - b.row || b.width - a.width);

  return headers[0] ?? plainHeader(readings);
}
