/** How a vector layer looks: options on its line, over `default_style`, over a colour of its own. */
import type { GeometryKind, Symbology, Thematic } from '../data/contract.ts';
import type { Extrusion } from '../data/extrude/contract.ts';
import { MAX_CLASSES, METHODS, MIN_CLASSES, PALETTES } from '../palettes.ts';
import type { DefaultStyles } from './model.ts';
import { OptionReader, toNumber } from './option-reader.ts';

/** Dark enough for a white symbol, and distinct to most kinds of colour vision. */
const PALETTE = ['#0b6bcb', '#d1495b', '#1b8a5a', '#c76a00', '#7b4fc9', '#00838f', '#8d5a3b'];
const PIN_SIZES = new Map([
  ['small', 24],
  ['medium', 48],
  ['large', 64],
]);
const MAX_PIN_SIZE = 128;
const MAX_WIDTH = 64;
const MAX_SCALE = 1e10;
const MAX_BASE_METERS = 100_000;
const SWITCHES = { on: true, true: true, yes: true, off: false, false: false, no: false };
const YELLOW = '#ffff00';

type Looks = Pick<Symbology, GeometryKind>;

export const KIND_ALIASES = new Map<string, GeometryKind>([
  ...['point', 'p', 'marker', 'dot'].map((alias) => [alias, 'point'] as const),
  ...['line', 'l', 'polyline'].map((alias) => [alias, 'line'] as const),
  ...['polygon', 'poly', 'area', 'fill'].map((alias) => [alias, 'polygon'] as const),
]);

/** `opacity` belongs to the kind on a `default_style` line, and to the whole layer on its own. */
const READERS: {
  [Kind in GeometryKind]: (read: OptionReader, base: Looks[Kind], opacity: string[]) => Looks[Kind];
} = {
  point: (read, base, opacity) => ({
    color: read.color('color', 'marker-color', 'fill') ?? base.color,
    size:
      PIN_SIZES.get(read.text('size', 'marker-size')?.toLowerCase() ?? '') ??
      read.number(['size', 'marker-size'], 1, MAX_PIN_SIZE) ??
      base.size,
    symbol: read.text('symbol', 'marker-symbol') ?? base.symbol,
    opacity: read.number(opacity, 0, 1) ?? base.opacity,
  }),
  line: (read, base, opacity) => ({
    color: read.color('color', 'stroke') ?? base.color,
    width: read.number(['width', 'stroke-width', 'stroke_width'], 0, MAX_WIDTH) ?? base.width,
    opacity: read.number([...opacity, 'stroke-opacity', 'stroke_opacity'], 0, 1) ?? base.opacity,
  }),
  polygon(read, base, opacity) {
    const fill = read.color('fill', 'color');
    const stroke = read.color('stroke', 'outline', 'line');
    const widthKeys = ['stroke_width', 'stroke-width', 'width', 'outline_width'];
    const opacityKeys = ['stroke_opacity', 'stroke-opacity', 'outline_opacity'];

    return {
      fill: fill ?? base.fill,
      fillOpacity:
        read.number(['fill_opacity', 'fill-opacity', ...opacity], 0, 1) ?? base.fillOpacity,
      stroke: stroke ?? (base.stroke === base.fill ? fill : undefined) ?? base.stroke,
      strokeWidth: read.number(widthKeys, 0, MAX_WIDTH) ?? (base.strokeWidth || (stroke ? 2 : 0)),
      strokeOpacity: read.number(opacityKeys, 0, 1) ?? base.strokeOpacity,
    };
  },
};

function builtIn(color: string): Looks {
  return {
    point: { color, size: 36, opacity: 1 },
    line: { color, width: 3, opacity: 1 },
    polygon: { fill: color, fillOpacity: 0.4, stroke: color, strokeWidth: 1, strokeOpacity: 1 },
  };
}

/** What the format gives a `default_style` line for the keys that it leaves out. */
function declaredDefaults(color: string): Looks {
  return {
    point: { color, size: 48, opacity: 1 },
    line: { color: YELLOW, width: 2, opacity: 1 },
    polygon: { fill: YELLOW, fillOpacity: 0.4, stroke: YELLOW, strokeWidth: 0, strokeOpacity: 1 },
  };
}

export function readDefaultStyle<Kind extends GeometryKind>(
  kind: Kind,
  read: OptionReader,
  color = YELLOW,
): Looks[Kind] {
  return READERS[kind](read, declaredDefaults(color)[kind], ['opacity']);
}

function choice<Name extends string>(read: OptionReader, key: string, names: readonly Name[]) {
  const expected = { en: `one of ${names.join(', ')}`, ja: `${names.join('、')} のいずれか` };

  return read.read([key], expected, (text) => names.find((name) => name === text.toLowerCase()));
}

function labelsIn(text: string): string[] | undefined {
  try {
    const labels: unknown = JSON.parse(text);

    return Array.isArray(labels) ? labels.map(String) : undefined;
  } catch {
    return undefined;
  }
}

/** Which of a layer's features show, and when. Only what the line sets is present. */
function visibilityOf(read: OptionReader): Partial<Symbology> {
  const list = { en: 'a list such as ["A","B"]', ja: '["A","B"] のような一覧' };
  const hidden = read.read(['legend_off'], list, labelsIn);
  const cluster = choice(read, 'cluster', Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]);
  const minScale = read.number(['minscale'], 0, MAX_SCALE);
  const maxScale = read.number(['maxscale'], 0, MAX_SCALE);

  return {
    ...(hidden?.length && { hidden }),
    ...(cluster && { cluster: SWITCHES[cluster] }),
    ...(minScale && { minScale }),
    ...(maxScale && { maxScale }),
  };
}

/** Undefined unless the line colours or sizes by a field. */
export function thematicOf(read: OptionReader): Thematic | undefined {
  const [colorBy, sizeBy] = [read.text('color_by'), read.text('size_by')];
  if (!colorBy && !sizeBy) return undefined;

  const method = choice(read, 'method', METHODS);
  const classes = read.number(['classes'], MIN_CLASSES, MAX_CLASSES);
  const palette = choice(read, 'palette', PALETTES);

  return {
    ...(colorBy && { colorBy }),
    ...(sizeBy && { sizeBy }),
    ...(method && { method }),
    ...(classes && { classes: Math.round(classes) }),
    ...(palette && { palette }),
  };
}

/** Undefined unless the line raises its polygons, by a field or by so many metres. */
export function extrusionOf(read: OptionReader): Extrusion | undefined {
  const text = read.text('extrude') ?? '';
  const meters = toNumber(text.replace(/m$/, ''));
  if (/^(off|false|none)?$/i.test(text) || meters === 0) return undefined;

  return {
    by: Number.isFinite(meters) ? meters : text,
    scale: read.number(['extrude_scale'], 0, MAX_SCALE) || 1,
    base: read.number(['z'], -MAX_BASE_METERS, MAX_BASE_METERS) ?? 0,
  };
}

/** The number in `id` picks the layer's own colour, so it stays as other layers come and go. */
export function symbologyOf(id: string, defaults: DefaultStyles, read: OptionReader): Symbology {
  const color = PALETTE[Number(/\d+$/.exec(id)?.[0] ?? 0) % PALETTE.length]!;

  const look = <Kind extends GeometryKind>(kind: Kind) => {
    const declared = defaults[kind];
    const base = declared
      ? readDefaultStyle(kind, new OptionReader(declared), color)
      : builtIn(color)[kind];

    return READERS[kind](read, base, []);
  };

  return {
    point: look('point'),
    line: look('line'),
    polygon: look('polygon'),
    opacity: read.number(['opacity'], 0, 1) ?? 1,
    label: read.text('label'),
    ...visibilityOf(read),
  };
}
