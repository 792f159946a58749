/** Single values as SQL has them, and how one kind is read as another. */
import { numberOf, plainDigits } from '../values.ts';

/** A `bigint` only where a number would lose digits. */
export type Scalar = string | number | bigint | null;

const INT64_BITS = 64;
/** Spares most text the cost of normalising. It also keeps out ① and ², which are not quantities. */
const NUMERIC_LOOK = /^\s*[-+−‐–－＋]?[\d０-９.．][\d０-９.,．，e+-]*\s*$/i;
/** Where DuckDB prints a double with an exponent. */
const PLAIN_RANGE = { least: 1e-4, end: 1e16 };
const TRUTHS = new Map([
  ...['true', 't', 'yes', 'y'].map((word) => [word, 1] as const),
  ...['false', 'f', 'no', 'n'].map((word) => [word, 0] as const),
]);

/** The number that a value is or spells. Exact for integers of up to 64 bits. */
export function numberIn(value: Scalar): number | bigint | null {
  if (typeof value !== 'string') return value;

  const number = NUMERIC_LOOK.test(value) ? numberOf(value) : NaN;
  if (Number.isNaN(number)) return null;
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;

  const digits = plainDigits(value).replaceAll(',', '');
  const exact = /^[+-]?\d+$/.test(digits) ? BigInt(digits) : undefined;

  return exact !== undefined && BigInt.asIntN(INT64_BITS, exact) === exact ? exact : number;
}

/** Digits that 64 bits do not hold. */
export function isInexactInteger(text: string): boolean {
  const number = numberIn(text);

  return typeof number === 'number' && !Number.isSafeInteger(number) && /^\d+$/.test(text);
}

/** A double as DuckDB prints it: 3.0, 1e-05, inf. */
export function printDouble(number: number): string {
  const size = Math.abs(number);
  if (size === Infinity) return number < 0 ? '-inf' : 'inf';
  if (size > 0 && (size < PLAIN_RANGE.least || size >= PLAIN_RANGE.end)) {
    return number.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  }

  return Number.isInteger(number) ? number.toFixed(1) : String(number);
}

/** Halves go away from zero. */
export function round(number: number, places = 0): number {
  const unit = 10 ** Math.abs(places);
  const whole =
    Math.sign(number) * Math.round(Math.abs(places < 0 ? number / unit : number * unit));
  const rounded = places < 0 ? whole * unit : whole / unit;

  return Number.isFinite(rounded) ? rounded : number;
}

export function truthIn(value: Scalar): number | null {
  const number = numberIn(value);
  if (number !== null) return Number(number !== 0);

  return TRUTHS.get(String(value).trim().toLowerCase()) ?? null;
}

/** Negative if `a` comes first: as numbers if one is a number and the other spells one, else as text. */
export function compare(a: NonNullable<Scalar>, b: NonNullable<Scalar>): number {
  const isText = typeof a === 'string' && typeof b === 'string';
  const [x, y] = isText ? [null, null] : [numberIn(a), numberIn(b)];
  const [first, second] = x === null || y === null ? [String(a), String(b)] : [x, y];

  return Number(first > second) - Number(first < second);
}
