/** Times as people write them, in the time zone of a place. */
import { TZDate, tzOffset } from '@date-fns/tz';
import lookUpZone from '@photostructure/tz-lookup';
import { en, ja, type Component } from 'chrono-node';
import type { Bbox, Position } from '../../data/contract.ts';
import { toIsoDate } from '../../dates.ts';
import { covers } from '../../ellipsoid.ts';
import { KasugaiError } from '../../errors.ts';

const JAPANESE_WATERS: Bbox = [122, 20, 154, 46];
/** Earlier, some zones were no whole number of minutes from UTC. */
const YEARS = { first: 1973, last: 2200 };
const MAX_LENGTH = 100;
const MINUTE_MS = 60_000;
const NOON = 12;

/** The IANA name. */
export function zoneAt({ latitude, longitude }: Position): string {
  const zone = lookUpZone(latitude, longitude);
  const isOffJapan = covers(JAPANESE_WATERS, [longitude, latitude, longitude, latitude]);

  // The open sea has zones of its own, which nobody with a map of the coast means.
  return zone.startsWith('Etc/') && isOffJapan ? 'Asia/Tokyo' : zone;
}

/** In ISO 8601, to the second, with the zone's offset. */
export const printTime = (instant: Date, zone: string) =>
  new TZDate(+instant, zone).toISOString().replace(/\.\d+/, '');

/** Japanese words for the hour, as the parser knows them. */
const inClockWords = (text: string) =>
  text
    .replace('正午', '12時')
    .replace(/今(?=[朝夜]の?\d)/, '今日の')
    .replace(/朝の?(?=\d)/, '午前')
    .replace(/(?<!深)(夕方|夜)の?(?=([3-9]|1[01])時)/, '午後');

function instantOf(text: string, zone: string, now: Date): Date | undefined {
  if (/^(now|今|いま|現在)$/i.test(text)) return now;

  // `toIsoDate` knows the Japanese eras.
  const plain = toIsoDate(text) ?? inClockWords(text);
  const reference = { instant: now, timezone: tzOffset(zone, now) };
  const parsed = [en.casual, ja.casual]
    .flatMap((language) => language.parse(plain, reference))
    .find((result) => result.text === plain && !result.end)?.start;
  if (!parsed) return undefined;

  const part = (name: Component) => parsed.get(name)!;
  if (part('year') < YEARS.first || part('year') > YEARS.last) return undefined;

  const isDateAlone = !parsed.isCertain('hour') && parsed.get('meridiem') === null;
  const date = [part('year'), part('month') - 1, part('day')] as const;
  const clock = isDateAlone ? ([NOON, 0] as const) : ([part('hour'), part('minute')] as const);

  return parsed.isCertain('timezoneOffset')
    ? new Date(Date.UTC(...date, ...clock) - part('timezoneOffset') * MINUTE_MS)
    : new TZDate(...date, ...clock, zone);
}

/** To the minute. A date alone means its noon, and a time alone is today's. */
export function readTime(text: string, zone: string, now = new Date()): string {
  const given = text.slice(0, MAX_LENGTH);
  const instant = instantOf(given.normalize('NFKC'), zone, now);
  if (instant) return printTime(instant, zone);

  throw new KasugaiError('invalidArguments', {
    en: `"${given}" could not be read as a time. Write it as 2027-12-22T15:00 (years ${YEARS.first} to ${YEARS.last}) or 15:00, or give "now" or "clear".`,
    ja: `「${given}」を日時として読み取れません。${YEARS.first}〜${YEARS.last} 年の日時を「2027-12-22 15:00」のように指定してください。`,
  });
}
