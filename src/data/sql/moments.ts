/** Dates and times. They have no zone, and are counted in milliseconds as if they were in UTC. */
import { plainDigits } from '../values.ts';

export const MS_PER_DAY = 86_400_000;
const MS_PER_MINUTE = 60_000;
const DATE_LENGTH = 'yyyy-mm-dd'.length;
const MOMENT =
  /^\s*(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?)?(?:Z|[+-]\d\d(?::?\d\d)?)?\s*$/;
/** Opening hours run on past midnight, as in 25:00. */
const TIME_OF_DAY =
  /^\s*([0-2]?\d)(?:[:：]([0-5]\d)(?:[:：]([0-5]\d(?:\.\d+)?))?|時(?:([0-5]?\d)分)?)\s*$/;

/** Null for a day or a time that does not exist. Months count from 1. */
export function momentOf(
  year: number,
  month: number,
  day: number,
  hour = 0,
  minute = 0,
  second = 0,
) {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute, 0, Math.round(second * 1000));

  return date.getUTCMonth() === month - 1 &&
    date.getUTCHours() === hour &&
    date.getUTCDate() === day
    ? date.getTime()
    : null;
}

/** As in DuckDB, an offset from UTC is left out. */
export function momentIn(text: string): number | null {
  const [, year, month, day, hour = 0, minute = 0, second = 0] = MOMENT.exec(text) ?? [];

  return year ? momentOf(+year, +month!, +day!, +hour, +minute, +second) : null;
}

/** The texts of one type sort as their moments do. */
export function printMoment(moment: number, type: 'date' | 'timestamp'): string | null {
  const iso = new Date(moment).toJSON() as string | null;
  if (iso === null) return null;

  return type === 'date' ? iso.slice(0, DATE_LENGTH) : iso.replace('T', ' ').replace(/\.?0*Z$/, '');
}

/** A time of day as hh:mm:ss, in which form times sort. */
export function timeIn(text: string): string | null {
  const plain = text.replace(/[０-９]/g, plainDigits);
  const [, hour, minute, second = '00', minuteInWords = ''] = TIME_OF_DAY.exec(plain) ?? [];

  return hour
    ? `${hour.padStart(2, '0')}:${minute ?? minuteInWords.padStart(2, '0')}:${second}`
    : null;
}

/** The same, of a time or of a moment. */
export function clockIn(text: string): string | null {
  const moment = momentIn(text);

  return moment === null ? timeIn(text) : printMoment(moment, 'timestamp')!.slice(DATE_LENGTH + 1);
}

/** A time of day as a moment of 1 January 1970. */
export function momentOfTime(text: string): number | null {
  const [hour, minute, second] = timeIn(text)?.split(':').map(Number) ?? [];

  return hour === undefined ? null : Date.UTC(1970, 0, 1, hour, minute, second);
}

/** What the user's clock shows. */
export function now(): number {
  return Date.now() - new Date().getTimezoneOffset() * MS_PER_MINUTE;
}
