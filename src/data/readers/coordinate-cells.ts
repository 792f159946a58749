import { HALF_TURN, POLE, TURN } from '../geometry/antimeridian.ts';
import { excerpt, numberOf, textOf } from '../values.ts';
import type { ToLonLat } from './crs.ts';
import { parseDegrees } from './degrees.ts';
import { OUT_OF_RANGE, type Placer } from './placer.ts';
import type { Column } from '../attributes.ts';

const REASONS = {
  outOfRange: OUT_OF_RANGE,
  beyond: {
    en: 'the longitude is beyond 180 and was carried on round the globe',
    ja: '経度が 180 度を超えているため、反対側の半球の位置として表示しました',
  },
  missing: {
    en: 'not on the map, because the latitude or longitude is empty',
    ja: '緯度または経度が空欄のため表示していません',
  },
  unreadable: {
    en: 'not on the map, because the latitude or longitude is not a number',
    ja: '緯度または経度を数値として読めないため表示していません',
  },
  zero: {
    en: 'not on the map, because 0, 0 stands for an unknown position',
    ja: '緯度・経度が 0, 0（位置不明）のため表示していません',
  },
  swapped: {
    en: 'latitude and longitude were the wrong way round, and were swapped',
    ja: '緯度と経度が逆だったため入れ替えました',
  },
  stray: {
    en: 'shown, but far from all the other rows; check for a typing error',
    ja: 'ほかの行から大きく離れた位置です。入力に誤りがないか確認してください',
  },
};

/** A row's two cells, the latitude or northing first. */
export type Pair = (row: number) => [north: unknown, east: unknown];

export interface Coordinates {
  pair: Pair;
  /** Set if the cells are lengths on a projected map, and not degrees. */
  fromLengths?: ToLonLat;
  /** The conversion of a row's degrees from their datum, if they need one. */
  shiftOf?: (row: number) => ToLonLat | undefined;
}

/** For one column that holds both coordinates. */
export function splitPair(column: Column): Pair {
  return (row) => {
    const both = textOf(column(row))
      .normalize('NFKC')
      .replace(/[()[\]]/g, '');
    const pair = both.trim().split(/\s*[,;/、]\s*|\s+/);

    return pair.length === 2 ? [pair[0], pair[1]] : [both, both && '?'];
  };
}

const isBlank = (cell: unknown) => typeof cell !== 'number' && textOf(cell).trim() === '';

function degreesOf(cell: unknown): number {
  return typeof cell === 'number' ? cell : parseDegrees(textOf(cell).trim());
}

/** A comma groups thousands where it can, and is a decimal comma where it cannot. */
export function lengthOf(cell: unknown): number {
  const number = numberOf(cell);

  return Number.isNaN(number) ? numberOf(textOf(cell).replace(',', '.')) : number;
}

function faultOf(cells: unknown[], north: number, east: number) {
  if (Number.isNaN(north + east)) return cells.some(isBlank) ? 'missing' : 'unreadable';

  return north === 0 && east === 0 ? 'zero' : undefined;
}

function rangeOf(latitude: number, longitude: number) {
  if (Math.abs(longitude) > TURN) return 'outOfRange';
  if (Math.abs(latitude) <= POLE) return Math.abs(longitude) > HALF_TURN ? 'beyond' : undefined;

  return Math.abs(latitude) <= HALF_TURN && Math.abs(longitude) <= POLE ? 'swapped' : 'outOfRange';
}

/** Makes a point of each row. */
export function coordinatePlacer({ pair, fromLengths, shiftOf }: Coordinates): Placer {
  const numberIn = fromLengths ? lengthOf : degreesOf;

  return {
    strayReason: REASONS.stray,
    written: (row) =>
      pair(row)
        .map((cell) => excerpt(textOf(cell).trim()))
        .join(', '),

    place(row, builder) {
      const cells = pair(row);
      const north = numberIn(cells[0]);
      const east = numberIn(cells[1]);
      const fault = faultOf(cells, north, east);
      const range = fault || fromLengths ? undefined : rangeOf(north, east);

      if (fault || range === 'outOfRange') {
        builder.addUnplaced();

        return {
          reason: REASONS[fault ?? 'outOfRange'],
          isQuoted: !fault || fault === 'unreadable',
        };
      }

      const x = range === 'swapped' ? north : east;
      const y = range === 'swapped' ? east : north;
      const toLonLat = fromLengths ?? shiftOf?.(row);

      if (toLonLat) builder.addPoint(...toLonLat(x, y));
      else builder.addPoint(x, y);

      return range && { reason: REASONS[range], isQuoted: true, isPlaced: true };
    },
  };
}
