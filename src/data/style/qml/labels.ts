import { isInRange } from '../../../scale.ts';
import type { Lettering } from '../../contract.ts';
import { clamp } from '../../geometry/box.ts';
import { textOf } from '../../values.ts';
import { cssOf, faded, WHITE, type Color } from '../color.ts';
import type { Label } from '../renderer.ts';
import { isTrue } from './expressions.ts';
import type { LabelSettings } from './label-settings.ts';
import { matching, type Rule } from './rules.ts';
import { Settings, type Occasion } from './settings.ts';

/** In points, and in millimetres. */
const DEFAULT = { size: 10, buffer: 1 };
/** In CSS px. Text that is sized on the ground goes once it is too small to read. */
const MIN_SIZE = 3;
const MAX_DECIMALS = 20;
/** Qt 5 counts weights up to 99, and Qt 6 as CSS does. */
const isHeavy = (weight: number) => (weight < 100 ? weight > 57 : weight > 500);

function letteringOf(settings: Settings): Lettering {
  const color = (names: string[], prefix: string, fallback?: Color) => {
    const opacity = settings.number(
      [`${prefix}Opacity`],
      1 - settings.number([`${prefix}Transp`]) / 100,
    );

    return cssOf(faded(settings.color(names, fallback), clamp(opacity, 0, 1)));
  };
  const size = settings.length(['Size', 'fontSize'], DEFAULT.size);
  const style = settings.text('namedStyle') ?? '';
  const isBold =
    settings.isOn('Bold', 'fontBold', 'forcedBold') ||
    isHeavy(settings.number(['fontWeight'])) ||
    /bold/i.test(style);
  const isItalic = settings.isOn('Italic', 'fontItalic') || settings.isOn('forcedItalic');
  const family = JSON.stringify(settings.text('fontFamily') ?? '');
  const buffer = ['BufferSize', 'bufferSize'];
  const halo = settings.isOn('BufferDraw', 'bufferDraw') && {
    color: color(['BufferColor', 'bufferColor'], 'buffer', WHITE),
    width:
      settings.text('bufferSize_unit') === 'Percentage'
        ? (size * settings.number(buffer)) / 100
        : settings.length(buffer, DEFAULT.buffer),
  };

  return {
    font: `${isItalic ? 'italic ' : ''}${isBold ? 700 : 400} ${+size.toFixed(2)}px ${family}`,
    size,
    color: color(['Color', 'textColor'], 'text'),
    ...(halo && halo.width > 0 && { halo }),
  };
}

function wordsOf(value: unknown, settings: Settings): string {
  const decimals = clamp(settings.number(['decimals']), 0, MAX_DECIMALS);
  const isFormatted = typeof value === 'number' && settings.isOn('formatNumbers');
  const whole = isFormatted ? value.toFixed(decimals) : textOf(value).trim();
  const text = whole.replaceAll(settings.text('wrapChar') ?? '\n', '\n');
  const capitals = settings.text('capitalization', 'fontCapitals');

  return capitals === '1' ? text.toUpperCase() : capitals === '2' ? text.toLowerCase() : text;
}

export function labelsOf(
  rules: Rule<LabelSettings>[],
  scale: number,
  occasion: Occasion & { feature: number },
): Label[] {
  const { feature } = occasion;

  return matching(rules, { feature, scale, yields: true }).flatMap((label) => {
    const settings = new Settings(label.values, label.overrides, occasion);
    const text = isInRange(label, scale) && wordsOf(label.text.value(feature), settings);
    if (!text || !isTrue(settings.override('Show') ?? true)) return [];

    const lettering = letteringOf(settings);

    return lettering.size >= MIN_SIZE ? { text, lettering } : [];
  });
}
