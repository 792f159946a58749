import { colord, extend, type Plugin } from 'colord';
import hwb from 'colord/plugins/hwb';
import lab from 'colord/plugins/lab';
import lch from 'colord/plugins/lch';
import names from 'colord/plugins/names';
import oklab from 'colord/plugins/oklab';
import oklch from 'colord/plugins/oklch';

extend([names, hwb, lab, lch, oklab, oklch] satisfies Plugin[]);

const BARE_HEX = /^([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i;

/** Channels from 0 to 255, and `a` from 0 to 1. */
export interface Color {
  r: number;
  g: number;
  b: number;
  a: number;
}

export const GREY: Color = { r: 128, g: 128, b: 128, a: 1 };
export const WHITE: Color = { r: 255, g: 255, b: 255, a: 1 };
export const CLEAR: Color = { ...GREY, a: 0 };

/** Reads a CSS colour, or hex digits without their `#`. */
export function parseColor(value: unknown): Color | undefined {
  if (typeof value !== 'string') return undefined;

  const text = value.trim();
  const color = colord(BARE_HEX.test(text) ? `#${text}` : text);

  return color.isValid() ? color.toRgb() : undefined;
}

export function faded(color: Color, opacity: number): Color {
  return { ...color, a: color.a * opacity };
}

/** `#rrggbb`, or `#rrggbbaa` if it is translucent. */
export function cssOf(color: Color): string {
  return colord(color).toHex();
}

/** The average of some colours, each weighted by its opacity. */
export function mixed(colors: Color[]): Color {
  const alpha = colors.reduce((sum, { a }) => sum + a, 0);
  const mean = (channel: keyof Color) =>
    colors.reduce((sum, color) => sum + color[channel] * color.a, 0) / alpha;

  return alpha > 0 ? { r: mean('r'), g: mean('g'), b: mean('b'), a: alpha / colors.length } : CLEAR;
}
