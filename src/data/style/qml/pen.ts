import { CLEAR } from '../color.ts';
import type { Ink } from '../ink.ts';
import type { Settings } from './settings.ts';

/** Qt's patterns, in widths of the line. */
const DASHES = new Map([
  ['dash', [4, 2]],
  ['dot', [1, 2]],
  ['dash dot', [4, 2, 1, 2]],
  ['dash dot dot', [4, 2, 1, 2, 1, 2]],
]);
const CAPS = new Map<unknown, CanvasLineCap>([
  ['flat', 'butt'],
  ['round', 'round'],
]);
/** QGIS draws a line of no width one pixel wide. */
const HAIRLINE = 1;

export const OUTLINE_COLOR = [
  'outlineColor',
  'outline_color',
  'color_border',
  'outline',
  'line_color',
];
export const OUTLINE_WIDTH = [
  ...['outlineWidth', 'outline_width', 'width_border', 'border_width'],
  ...['outline-width', 'line_width'],
];
export const FILL_COLOR = ['fillColor', 'color', 'fill_color', 'fill'];

interface PenNames {
  color: string[];
  width: string[];
}

const OUTLINE: PenNames = { color: OUTLINE_COLOR, width: OUTLINE_WIDTH };

/** The stroke of a line, or with no `names` the outline of a fill or a marker. */
export function penOf(settings: Settings, names = OUTLINE): Ink | undefined {
  const style = settings.text(
    'outlineStyle',
    'outline_style',
    'style_border',
    'line_style',
    'penstyle',
  );
  const stroke = settings.color(names.color);
  if (style === 'no' || stroke.a === 0) return undefined;

  const width = Math.abs(settings.length(names.width)) || HAIRLINE;
  const custom = settings.isOn('use_custom_dash') ? settings.lengths('customdash') : undefined;
  const dash =
    custom ?? DASHES.get(style ?? '')?.map((length) => length * Math.max(width, HAIRLINE));
  const isDashed = dash?.every((length) => length >= 0) && dash.some((length) => length >= 0.5);
  const join = settings.text('joinstyle');

  return {
    fill: CLEAR,
    stroke,
    width,
    cap: CAPS.get(settings.text('capstyle', 'cap_style')) ?? 'square',
    join: join === 'round' || join === 'miter' ? join : 'bevel',
    ...(isDashed && { dash }),
  };
}
