import { plainDigits } from '../values.ts';

const PLAIN = /^-?\d+(\.\d+)?$/;
const HEMISPHERE = /^(北緯|南緯|東経|西経|[NSEW])\s*|\s*([NSEW])$/i;
const NEGATIVE_HEMISPHERE = /[南西SW]/i;
const NUMBER = String.raw`(\d+(?:[.,]\d*)?(?:e[+-]?\d+)?|\.\d+)`;
/** Degrees, then perhaps minutes and seconds. NFKC turns º into o, and ″ into two primes. */
const ANGLE = new RegExp(
  String.raw`^([+-]?)${NUMBER}(?:\s*[°o度: ]\s*(?:${NUMBER}(?:\s*['′’分: ]\s*(?:${NUMBER}\s*(?:["”秒]|['′]{2})?)?)?)?)?$`,
  'i',
);
const SEXAGESIMAL = 60;

/** Reads `35.5`, `３５．５`, `35,5`, `35.5°N`, `35°30′00″` or `北緯35度30分`. NaN for anything else. */
export function parseDegrees(cell: string): number {
  if (PLAIN.test(cell)) return Number(cell);

  // Spreadsheets mark a number as text with a leading apostrophe, or as ="…".
  const text = plainDigits(cell).replace(/^'|^="(.*)"$/, '$1');
  const [, sign, ...numbers] = ANGLE.exec(text.replace(HEMISPHERE, '')) ?? [];
  const [degrees = NaN, minutes = 0, seconds = 0] = numbers.map((number?: string) =>
    number === undefined ? undefined : Number(number.replace(',', '.')),
  );
  if (minutes >= SEXAGESIMAL || seconds >= SEXAGESIMAL) return NaN;

  const isNegative = sign === '-' || NEGATIVE_HEMISPHERE.test(HEMISPHERE.exec(text)?.[0] ?? '');

  return (isNegative ? -1 : 1) * (degrees + (minutes + seconds / SEXAGESIMAL) / SEXAGESIMAL);
}
