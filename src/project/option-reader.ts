import { colord, extend } from 'colord';
import names from 'colord/plugins/names';
import type { Bbox } from '../data/contract.ts';
import type { Phrase } from '../language.ts';
import { option } from './kasc.ts';

extend([names]);

const ON = /^(on|true|yes|1|auto)$/i;
const OFF = /^(off|false|no|0|direct)$/i;
const MAX_REFRESH_SECONDS = 86_400;

/** A number as people type it, full-width digits included. NaN for anything else. */
export function toNumber(text = ''): number {
  return text.trim() === '' ? NaN : Number(text.normalize('NFKC').replace('−', '-'));
}

/** The colour in a form that every canvas reads, or undefined. Hex digits may lack their `#`. */
export function toColor(text: string): string | undefined {
  return [text, `#${text}`]
    .map(colord)
    .find((color) => color.isValid())
    ?.toHex();
}

/** Reads typed values from a line's options. A bad value is reported and counts as absent. */
export class OptionReader {
  constructor(
    private readonly options: Map<string, string>,
    private readonly warn: (message: Phrase) => void = () => {},
  ) {}

  text(...keys: string[]): string | undefined {
    return option({ options: this.options }, ...keys);
  }

  number(keys: string[], min: number, max: number): number | undefined {
    const expected = { en: `a number from ${min} to ${max}`, ja: `${min}〜${max} の数値` };

    return this.read(keys, expected, (text) => {
      const value = toNumber(text);

      return value >= min && value <= max ? value : undefined;
    });
  }

  color(...keys: string[]): string | undefined {
    return this.read(keys, { en: 'a colour such as #0b5cad', ja: '#0b5cad のような色' }, toColor);
  }

  bbox(...keys: string[]): Bbox | undefined {
    return this.read(keys, { en: 'west,south,east,north', ja: '西,南,東,北 の度' }, (text) => {
      const [west = NaN, south = NaN, east = NaN, north = NaN] = text.split(',').map(toNumber);
      const isValid =
        Math.abs(west) <= 180 &&
        Math.abs(east) <= 180 &&
        -90 <= south &&
        south < north &&
        north <= 90;

      return isValid ? [west, south, east, north] : undefined;
    });
  }

  /** Items between commas. */
  list(...keys: string[]): string[] | undefined {
    return this.text(...keys)
      ?.split(/[,，、]/)
      .map((item) => item.trim())
      .filter(Boolean);
  }

  flag(key: string): boolean | undefined {
    return this.read([key], { en: 'on or off', ja: 'on か off' }, (text) =>
      OFF.test(text) ? false : ON.test(text) || undefined,
    );
  }

  /** How a line's files or tiles are fetched. */
  fetching(): { viaProxy?: boolean; refreshSeconds?: number } {
    return {
      viaProxy: this.flag('proxy'),
      refreshSeconds: OFF.test(this.text('refresh') ?? '')
        ? undefined
        : this.number(['refresh'], 1, MAX_REFRESH_SECONDS),
    };
  }

  /** `convert` gives undefined for a bad value, which is then reported as not `expected`. */
  read<T>(keys: string[], expected: Phrase, convert: (text: string) => T | undefined) {
    const key = keys.find((candidate) => this.options.get(candidate));
    if (!key) return undefined;

    const text = this.options.get(key)!;
    const value = convert(text);
    if (value === undefined) {
      this.warn({
        en: `${key}=${text} is ignored: expected ${expected.en}.`,
        ja: `${key}=${text} は無視しました。${expected.ja}で指定してください。`,
      });
    }

    return value;
  }
}
