const METERS_PER_KILOMETER = 1000;
/** From this many of a unit on, a fraction of it tells nothing. */
const MANY = 100;

/**
 * The same in Japanese and English: "850 m", "1.2 km". `isMeasured`: the user drew the line, and is
 * given one more digit.
 */
export function distanceText(meters: number, { isMeasured = false } = {}): string {
  const isShort = Math.round(meters) < METERS_PER_KILOMETER;
  const value = isShort ? meters : meters / METERS_PER_KILOMETER;
  const maximumFractionDigits = value < MANY ? Number(!isShort) + Number(isMeasured) : 0;

  return `${value.toLocaleString('en', { maximumFractionDigits })} ${isShort ? 'm' : 'km'}`;
}
