/** Parquet's values as attributes. The library would round long decimals and times. */
import type { SchemaElement, TimeUnit } from 'hyparquet';
import {
  binaryCell,
  doubleCell,
  floatCell,
  integerCell,
  jsonCell,
  textOfBytes,
  viewOf,
} from '../binary/cells.ts';

export type Convert = (stored: never) => unknown;

const FRACTION_DIGITS: Record<TimeUnit, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const DAY_MS = 86_400_000;
const DAY_NANOSECONDS = 86_400_000_000_000n;
const JULIAN_DAY_OF_1970 = 2_440_588n;
/** A number holds any decimal of this many digits. */
const EXACT_DIGITS = 15;
const MAX_SCALE = 400;
const NOT_TEXT = /[^\P{Cc}\t\n\r]|\uFFFD/u;

/** Empty past the years that a `Date` can hold, where databases put "infinity". */
const isoOf = (ms: number) => new Date(ms).toJSON() ?? '';

function dateCell(days: number): string | null {
  return isoOf(days * DAY_MS).split('T')[0] || null;
}

function timestampCell(ticks: bigint, unit: TimeUnit, zone: string): string | null {
  const digits = FRACTION_DIGITS[unit];
  const perSecond = 10n ** BigInt(digits);
  const rest = ((ticks % perSecond) + perSecond) % perSecond;
  const seconds = isoOf(Number((ticks - rest) / perSecond) * 1000).split('.')[0];
  const fraction = `.${String(rest).padStart(digits, '0')}`.replace(/\.?(000)+$/, '');

  return seconds ? seconds + fraction + zone : null;
}

function decimalCell(stored: number | bigint | Uint8Array, scale: number): number | string {
  const unscaled =
    stored instanceof Uint8Array
      ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${binaryCell(stored)}`))
      : BigInt(stored);
  if (scale <= 0 || scale > MAX_SCALE) return integerCell(unscaled);

  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, '0');
  const text = `${unscaled < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  const significant = digits.replace(/^0+|0+$/g, '');

  return significant.length <= EXACT_DIGITS ? Number(text) : text;
}

/** As a duration of ISO 8601. */
function intervalCell(bytes: Uint8Array): string {
  const [months, days, ms] = [0, 4, 8].map((at) => viewOf(bytes).getUint32(at, true));

  return `P${months}M${days}DT${ms! / 1000}S`;
}

/** Old writers do not mark their text as such. What is not text stays bytes. */
function textOrBytes(bytes: Uint8Array): string | Uint8Array {
  const text = textOfBytes(bytes);

  return NOT_TEXT.test(text) ? bytes : text;
}

function ofTime({ logical_type: logical, converted_type: converted }: SchemaElement) {
  const modern = logical && 'unit' in logical ? logical : undefined;
  const [oldKind, oldUnit] = converted?.split('_') ?? [];
  const kind = modern?.type ?? oldKind;
  const unit = modern?.unit ?? (oldUnit as TimeUnit);
  const zone = modern?.isAdjustedToUTC === false ? '' : 'Z';

  if (kind === 'TIMESTAMP') return (ticks: bigint) => timestampCell(ticks, unit, zone);
  if (kind !== 'TIME') return undefined;

  return (ticks: number | bigint) => timestampCell(BigInt(ticks), unit, '')?.split('T')[1] ?? null;
}

/** What is made of a leaf's values as they are stored. Undefined if the library's reading is right. */
export function converterOf(element: SchemaElement): Convert | undefined {
  const { type, logical_type: logical, converted_type: converted } = element;
  const meaning = logical?.type ?? converted;
  const isUnsigned = logical?.type === 'INTEGER' ? !logical.isSigned : converted === 'UINT_64';
  const scale = (logical?.type === 'DECIMAL' ? logical.scale : element.scale) ?? 0;
  const time = ofTime(element);

  if (time) return time;
  if (meaning === 'DATE') return dateCell;
  if (meaning === 'INTERVAL') return intervalCell;
  if (meaning === 'DECIMAL') return (stored: number) => decimalCell(stored, scale);
  if (meaning === 'JSON') return (bytes: Uint8Array) => jsonCell(textOfBytes(bytes));
  if (meaning && ['STRING', 'UTF8', 'UUID', 'FLOAT16'].includes(meaning)) return undefined;

  switch (type) {
    case 'INT64':
      return isUnsigned ? (value: bigint) => integerCell(BigInt.asUintN(64, value)) : integerCell;
    case 'INT96':
      return (value: bigint) => {
        const days = (value >> 64n) - JULIAN_DAY_OF_1970;

        return timestampCell(days * DAY_NANOSECONDS + BigInt.asUintN(64, value), 'NANOS', 'Z');
      };
    case 'FLOAT':
      return floatCell;
    case 'DOUBLE':
      return doubleCell;
    case 'BYTE_ARRAY':
    case 'FIXED_LEN_BYTE_ARRAY':
      return textOrBytes;
    default:
      return undefined;
  }
}

/** A value, however deep, as JSON can hold it. */
export function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return integerCell(value);
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (value instanceof Uint8Array) return binaryCell(value);
  if (value instanceof Date) return value.toJSON();
  if (Array.isArray(value)) return value.map(plain);

  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}
