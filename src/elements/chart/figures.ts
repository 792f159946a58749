/** Numbers as a chart writes them. */
import type { Bin } from '../../chart.ts';
import type { Language } from '../../language.ts';
import { STRINGS } from './strings.ts';

/** All that a double holds, less the noise of adding decimals. */
const FULL_DIGITS = 15;
const SHORT_DIGITS = 3;
/** From here on a number is written in thousands or 万. */
const COMPACT_FROM = 1e6;
/** Outside this range, only an exponent keeps a number short. */
const PLAIN = [1e-6, 1e16] as const;

function formatter(language: Language, options: Intl.NumberFormatOptions) {
  const shared = { signDisplay: 'negative', ...options } as const;
  const plain = new Intl.NumberFormat(language, shared);
  const scientific = new Intl.NumberFormat(language, { ...shared, notation: 'scientific' });

  return (value: number | null) => {
    if (value === null) return STRINGS[language].noValue;

    const size = Math.abs(value);

    return (size && (size < PLAIN[0] || size >= PLAIN[1]) ? scientific : plain).format(value);
  };
}

/** For the table. */
export const fullFigure = (language: Language) =>
  formatter(language, { maximumSignificantDigits: FULL_DIGITS });

/** For the end of a bar: every whole digit, and decimals as far as three digits in all. */
export const shortFigure = (language: Language) =>
  formatter(language, {
    maximumSignificantDigits: SHORT_DIGITS,
    maximumFractionDigits: 0,
    roundingPriority: 'morePrecision',
  });

/** Round numbers along one axis. Years get no separator. */
export function tickTexts(ticks: number[], language: Language): string[] {
  const isLarge = ticks.some((tick) => Math.abs(tick) >= COMPACT_FROM);

  return ticks.map(
    formatter(language, {
      maximumSignificantDigits: FULL_DIGITS,
      notation: isLarge ? 'compact' : 'standard',
      useGrouping: ticks.some((tick) => Math.abs(tick) >= 10_000) ? 'always' : false,
    }),
  );
}

export function rangeText({ from, to, closed }: Bin, language: Language): string {
  const figure = fullFigure(language);

  return STRINGS[language].range(figure(from), figure(to), closed);
}
