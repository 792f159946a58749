/** SQLite's own printf rounds halves up, and counts bytes for a width. */
import { invalid, lacking, unconvertible } from '../problems.ts';
import { numberIn, type Scalar } from '../scalars.ts';
import { lengthOf } from './common.ts';

const SPECIFIER = /%([-0,]*)(\d{0,3})(?:\.(\d\d?))?(.?)/gs;
const DEFAULT_PLACES = 6;
/** All that `toFixed` gives. */
const EXACT_PLACES = 100;

/** An exact half goes to the even digit. */
function fixed(number: number, places: number): string {
  const exact = number.toFixed(EXACT_PLACES);
  const end = exact.indexOf('.') + 1 + places;
  const cut = exact.slice(0, end).replace(/\.$/, '');

  return /^50*$/.test(exact.slice(end)) && /[02468]$/.test(cut) ? cut : number.toFixed(places);
}

function printed(value: Scalar, letter: string, places: string | undefined): string {
  if (letter === 's') return String(value);

  const number = numberIn(value);
  if (number !== null && letter === 'f')
    return fixed(Number(number), Number(places ?? DEFAULT_PLACES));
  if (typeof number === 'bigint' || Number.isInteger(number)) return String(number);

  throw unconvertible(String(value), `%${letter}`);
}

export function printf(format: string, ...values: Scalar[]): string {
  return format.replace(
    SPECIFIER,
    (whole, flags: string, width: string, places: string | undefined, letter: string) => {
      if (whole === '%%') return '%';
      if (!/[sdf]/.test(letter) || (places && letter !== 'f'))
        throw lacking(`printf('${whole}')`, '%s, %d, %.2f');
      if (values.length === 0)
        throw invalid(
          `printf() has no value for ${whole}.`,
          `printf() に ${whole} の値がありません。`,
        );

      const plain = printed(values.shift()!, letter, places);
      const text = flags.includes(',')
        ? plain.replace(/\d+/, (digits) => BigInt(digits).toLocaleString('en'))
        : plain;
      const gap = Math.max(Number(width) - lengthOf(text), 0);
      if (flags.includes('-')) return text + ' '.repeat(gap);

      return flags.includes('0') && letter !== 's'
        ? text.replace(/^-?/, `$&${'0'.repeat(gap)}`)
        : ' '.repeat(gap) + text;
    },
  );
}
