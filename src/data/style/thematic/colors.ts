import * as ramps from 'd3-scale-chromatic';
import type { PALETTES } from '../../../palettes.ts';
import { GREY, parseColor, type Color } from '../color.ts';

/** Okabe and Ito's colours without black, and Paul Tol's "muted" and four of his "light". */
const OKABE_ITO = ['0072b2', 'e69f00', '009e73', 'd55e00', 'cc79a7', '56b4e9', 'f0e442'];
const TOL = [
  '332288',
  'cc6677',
  '117733',
  'ddcc77',
  '882255',
  '88ccee',
  '999933',
  '44aa99',
  'aa4499',
];
const TOL_LIGHT = ['ee8866', 'bbcc33', 'ffaabb', '99ddff'];

type Palette = string[] | ((share: number) => string);

/** The pale end of these is lost on a pale map. */
const tinted = (ramp: (share: number) => string) => (share: number) => ramp(0.15 + 0.85 * share);
const reversed = (ramp: (share: number) => string) => (share: number) => ramp(1 - share);

/** Every ramp but the diverging ones gets darker as values rise. */
const COLORS: Record<(typeof PALETTES)[number], Palette> = {
  'okabe-ito': [...OKABE_ITO, ...TOL, ...TOL_LIGHT],
  tol: [...TOL, ...OKABE_ITO, ...TOL_LIGHT],
  viridis: reversed(ramps.interpolateViridis),
  cividis: reversed(ramps.interpolateCividis),
  magma: tinted(reversed(ramps.interpolateMagma)),
  blues: tinted(ramps.interpolateBlues),
  greens: tinted(ramps.interpolateGreens),
  oranges: tinted(ramps.interpolateOranges),
  purples: tinted(ramps.interpolatePurples),
  reds: tinted(ramps.interpolateReds),
  'yellow-red': tinted(ramps.interpolateYlOrRd),
  'yellow-blue': tinted(ramps.interpolateYlGnBu),
  'blue-red': reversed(ramps.interpolateRdBu),
  'green-brown': reversed(ramps.interpolateBrBG),
  'purple-orange': ramps.interpolatePuOr,
};

export const NO_VALUE_COLOR: Color = { r: 200, g: 200, b: 200, a: 1 };
export const OTHER_COLOR: Color = { r: 110, g: 110, b: 110, a: 1 };

export function colorsFor(name: string, count: number): Color[] {
  const palette = COLORS[name as keyof typeof COLORS];

  return Array.from({ length: count }, (_, at) => {
    const css = Array.isArray(palette) ? palette[at] : palette(count > 1 ? at / (count - 1) : 0.5);

    return parseColor(css) ?? GREY;
  });
}
