/** The layers of fill symbols, as inks. */
import { glyphOf, IDENTITY, type Glyph } from '../../../glyph.ts';
import { clamp } from '../../geometry/box.ts';
import { LINE } from '../../geometry/shapes.ts';
import { CLEAR, faded, GREY, mixed, type Color } from '../color.ts';
import { inksOf, markedInk, strokeOf, type Ink, type Pattern } from '../ink.ts';
import { MAX_LENGTH } from './limits.ts';
import { colorOf, imageOf, markerOf } from './markers.ts';
import { transformed, translation } from '../matrix.ts';
import { A_FLAT_COLOR } from './notes.ts';
import { FILL_COLOR, penOf } from './pen.ts';
import type { Settings } from './settings.ts';
import { strokeInks, strokesOf } from './strokes.ts';
import type { SymbolLayer } from './symbol.ts';

/** Qt's brushes repeat after this many pixels. */
const BRUSH = 8;
/** The directions of each brush's lines, clockwise from level. */
const HATCHES = new Map([
  ['horizontal', [0]],
  ['vertical', [90]],
  ['cross', [0, 90]],
  ['b_diagonal', [-45]],
  ['f_diagonal', [45]],
  ['diagonal_x', [-45, 45]],
]);
/** How much of the ground the brushes `dense1` to `dense7` cover. */
const DENSITIES = [0.94, 0.88, 0.63, 0.5, 0.37, 0.12, 0.06];
const TWO_COLORS = ['color', 'gradient_color2', 'shapeburst_color', 'shapeburst_color2'];
const MIN_CELL = 2;
/** In millimetres. */
const DEFAULT_SPACING = 5;

const flat = (color: Color) => inksOf(color, CLEAR, 0);
const cell = (length: number) => clamp(length, MIN_CELL, MAX_LENGTH);

/** `covered` is the area that the glyph paints in one cell. */
function patterned(pattern: Pattern, color: Color, covered: number): Ink[] {
  const share = Math.min(covered / (pattern.width * pattern.height), 1);

  return flat(faded(color, share)).map((ink) => ({ ...ink, pattern }));
}

function hatch(pen: Ink, spacing: number, angle: number): Ink[] {
  const width = cell(pen.dash?.reduce((sum, length) => sum + length) ?? BRUSH);
  const line = { shape: `M${-1.5 * width} 0h${3 * width}`, matrix: IDENTITY, ...strokeOf(pen) };
  const pattern = { glyph: glyphOf([line], 0), width, height: cell(spacing), angle };

  return patterned(pattern, pen.stroke, pen.width * width);
}

function simpleFill(settings: Settings): Ink[] {
  const { notes } = settings.occasion;
  const style = settings.text('fillStyle', 'style') ?? 'solid';
  const color = settings.color(FILL_COLOR, GREY);
  const density = DENSITIES[Number(/^dense(\d)$/.exec(style)?.[1]) - 1];
  const pen = penOf(settings);
  const fills =
    HATCHES.get(style)?.flatMap((angle) =>
      hatch(
        { fill: CLEAR, stroke: color, width: 1 },
        angle % 90 ? BRUSH / Math.SQRT2 : BRUSH,
        angle,
      ),
    ) ?? flat(style === 'no' ? CLEAR : faded(color, density ?? 1));

  if (density) notes.drawnAs(style, { en: 'a tint', ja: '半透明の塗り' });
  if (settings.lengths('offset').some(Boolean)) {
    notes.leftOut({ en: 'the offset of a fill', ja: '塗りつぶしのオフセット' });
  }
  if (!pen) return fills;

  // One ink is painted twice as fast as two.
  const isPlain = fills.length === 1 && !fills[0]!.pattern && !pen.dash;

  return isPlain ? [{ ...pen, fill: fills[0]!.fill }] : [...fills, pen];
}

function pointPattern(glyph: Glyph | undefined, settings: Settings): Ink[] {
  if (!glyph) return [];

  const spacing = (axis: string) => cell(settings.length([`distance_${axis}`], DEFAULT_SPACING));
  const [across, down] = [spacing('x'), spacing('y')];
  const right = settings.length(['displacement_x']) % across;
  const up = settings.length(['displacement_y']) % down;
  // Every other row and column may be displaced, so a cell holds two of each.
  const figures = [0, 1].flatMap((row) =>
    [0, 1].flatMap((column) => {
      const x = (column - 0.5) * across + row * right;

      return transformed(glyph.figures, translation(x, (row - 0.5) * down - column * up));
    }),
  );
  const four = glyphOf(figures, glyph.radius + 1.5 * Math.max(across, down));
  const pattern = {
    glyph: four,
    width: 2 * across,
    height: 2 * down,
    angle: settings.number(['angle']),
  };

  return patterned(pattern, colorOf(glyph), 4 * Math.PI * glyph.radius ** 2);
}

function imageFill(settings: Settings): Ink[] {
  const width = cell(settings.length(['width', 'pattern_width']) || MAX_LENGTH / 4);
  const image = imageOf(settings.text('file', 'svgFile', 'imageFile'), width, settings);
  if (!image) return flat(faded(settings.color(FILL_COLOR, GREY), 0.3));

  const glyph = glyphOf(image.figures, 0);
  const pattern = { glyph, width, height: cell(image.height), angle: settings.number(['angle']) };

  return patterned(pattern, colorOf(glyph), (width * pattern.height) / 3);
}

export function fillInks(layer: SymbolLayer, settings: Settings): Ink[] {
  const { type, inner } = layer;
  const { occasion } = settings;

  switch (type) {
    case 'SimpleFill':
      return simpleFill(settings);
    case 'LinePatternFill': {
      const spacing = settings.length(['distance'], DEFAULT_SPACING);
      const angle = -settings.number(['angle', 'lineangle']);
      const names = { color: ['color'], width: ['line_width', 'linewidth'] };
      // Before QGIS 2.4 the layer held its own line, and its inner symbol was the outline.
      const isOld = settings.text('lineangle') !== undefined;
      const inside = strokesOf(inner, occasion);
      const pens = inner && !isOld ? inside : [penOf(settings, names) ?? []].flat();

      if (pens.some(({ marks }) => marks))
        occasion.notes.leftOut({ en: 'a marker line in a hatch', ja: 'ハッチの中のマーカー線' });

      return [
        ...pens.flatMap((pen) => (pen.marks ? [] : hatch(pen, spacing, angle))),
        ...(isOld ? inside : []),
      ];
    }
    case 'RandomMarkerFill':
    case 'PointPatternFill':
      if (type === 'RandomMarkerFill')
        occasion.notes.drawnAs(type, { en: 'a regular grid', ja: '等間隔の模様' });

      return pointPattern(markerOf(inner, occasion), settings);
    case 'SVGFill':
    case 'RasterFill':
      return [...imageFill(settings), ...(inner?.kind === LINE ? strokesOf(inner, occasion) : [])];
    case 'CentroidFill': {
      const glyph = markerOf(inner, occasion);

      return glyph ? [markedInk({ glyph, at: 'inside' }, colorOf(glyph))] : [];
    }
    default: {
      if (!type.endsWith('Fill')) return strokeInks(layer, settings, true);

      const ends = settings.isOn('color_type') ? ['color1', 'color2'] : TWO_COLORS;
      const stated = ends.filter((name) => settings.text(name));

      occasion.notes.drawnAs(type, A_FLAT_COLOR);

      return flat(
        stated.length > 0
          ? mixed(stated.map((name) => settings.color([name])))
          : settings.color([], GREY),
      );
    }
  }
}
