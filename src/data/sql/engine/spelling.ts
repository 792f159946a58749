/** Tells the columns of a layer that hold measures or times of day, whatever type their cells have. */
import { isEmpty, plainDigits } from '../../values.ts';
import { timeIn } from '../moments.ts';
import { numberIn } from '../scalars.ts';
import type { Kind, Read } from '../translate/term.ts';

/** A leading zero, a telephone's country code, or more digits than a number holds. */
const CODE = /^(0\d+|\+\d{10,}|\d{16,})$/;
/** Digits that are all as long as each other, and at least this long, are ids. */
const ID_LENGTH = 10;
/** Without one, a cell such as "-" stands for a blank, and says nothing of its column. */
const LETTER = /[\p{L}\p{N}]/u;

/** Undefined if the column holds codes, or more words than numbers or times. */
export function spelledKind(kind: Kind, read: Read, rowCount: number): Kind | undefined {
  let [numbers, times, words] = [0, 0, 0];
  let isWhole = true;
  const idLengths = new Set<number>();

  for (let row = 0; row < rowCount && words * 2 <= rowCount; row++) {
    const value = read(row);
    if (isEmpty(value)) continue;

    const text = String(value);
    const number = numberIn(value);
    if (number === null) {
      if (timeIn(text) !== null) times++;
      else if (LETTER.test(text)) words++;
      continue;
    }

    const isAsPrinted = text === String(number);
    if (typeof value === 'string' && CODE.test(isAsPrinted ? text : plainDigits(text)))
      return undefined;

    numbers++;
    isWhole &&= Number.isSafeInteger(number);
    idLengths.add(isAsPrinted && isWhole && text.length >= ID_LENGTH ? text.length : 0);
  }

  if (times > numbers + words) return { ...kind, spells: 'time' };

  const areIds = idLengths.size === 1 && !idLengths.has(0);
  if (numbers === 0 || numbers < times + words || areIds) return undefined;

  return { ...kind, spells: 'number', scale: isWhole ? 0 : undefined };
}
