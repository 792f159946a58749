/** Dates as people type them on a layer's line or in a cell. */

/** The year before each era's first. */
const ERAS: Record<string, number> = {
  令和: 2018,
  R: 2018,
  平成: 1988,
  H: 1988,
  昭和: 1925,
  S: 1925,
};
const ERA_YEAR = /^(令和|平成|昭和|[RHS]) ?(\d{1,2}|元)/;
const DATE =
  /^(\d{4})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)(?:日?[ T]?(\d\d?)[:時](\d\d?)分?(?::\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:\d\d)?)?)?)?[年月日]?$/;

/** In ISO 8601, no more precise than it was written; undefined if it is no date. */
export function toIsoDate(text: string): string | undefined {
  const plain = text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/ (?=[年月日])/g, '')
    .replace(ERA_YEAR, (_, era: string, year: string) => String(ERAS[era]! + (Number(year) || 1)))
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  const [, year, month, day, hour, minute, zone = ''] = DATE.exec(plain) ?? [];
  const joined = (parts: (string | undefined)[], separator: string) =>
    parts.flatMap((part) => part?.padStart(2, '0') ?? []).join(separator);

  const date = joined([year, month, day], '-');
  const iso = hour ? `${date}T${joined([hour, minute], ':')}${zone}` : date;
  // `Date` turns 30 February into a day of March.
  const exists = Number.isFinite(Date.parse(iso)) && new Date(date).toISOString().startsWith(date);

  return exists ? iso : undefined;
}
