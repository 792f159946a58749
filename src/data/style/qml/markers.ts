/** Marker symbols, as glyphs. */
import { glyphOf, IDENTITY, type Figure, type Glyph } from '../../../glyph.ts';
import { clamp } from '../../geometry/box.ts';
import { CLEAR, cssOf, GREY, parseColor, type Color } from '../color.ts';
import { strokeOf } from '../ink.ts';
import { MAX_LENGTH } from './limits.ts';
import { shapeOf } from './marker-shapes.ts';
import { product, rotation, scaling, transformed, translation } from '../matrix.ts';
import { A_CIRCLE } from './notes.ts';
import { FILL_COLOR, OUTLINE_COLOR, OUTLINE_WIDTH, penOf } from './pen.ts';
import type { Occasion, Settings } from './settings.ts';
import { figuresOf, viewBoxOf } from './svg.ts';
import { layersOf, type QmlSymbol, type SymbolLayer } from './symbol.ts';

/** In millimetres. */
const DEFAULT_SIZE = 2;
/** A disc as wide as the image that it stands for would be much heavier. */
const STAND_IN = 0.6;
/** Browsers refuse to lay out very small fonts, so characters are set at this size and scaled. */
const FONT_PIXELS = 64;

/** Figures about the origin, which fill a box of this size in CSS px. */
export interface Drawing {
  figures: Figure[];
  width: number;
  height: number;
  /** How far strokes reach beyond the box. */
  rim: number;
}

function sizeOf(settings: Settings): number {
  const size = Math.max(settings.number(['size'], DEFAULT_SIZE), 0);
  const isArea = settings.override('size') && settings.text('scale_method') === 'area';

  return settings.toPixels(isArea ? Math.sqrt(size) : size, ['size']);
}

function shaped(
  name: string,
  settings: Settings,
  width: number,
  height: number,
  paint = settings,
): Drawing {
  const known = shapeOf(name, width / 2, height / 2);
  const { path, isFilled } = known ?? shapeOf('circle', width / 2, height / 2)!;
  const pen = penOf(paint);
  const hasFill = isFilled && paint.text('fillStyle', 'style') !== 'no';
  const fill = hasFill ? cssOf(paint.color(FILL_COLOR, GREY)) : undefined;

  if (!known) settings.occasion.notes.drawnAs(name, A_CIRCLE);

  return {
    figures: [{ shape: path, matrix: IDENTITY, fill, ...strokeOf(pen) }],
    width,
    height,
    rim: pen?.width ?? 0,
  };
}

/** An SVG or a raster image, `width` px wide. Undefined if it cannot be had. */
export function imageOf(
  path: string | undefined,
  width: number,
  settings: Settings,
): Drawing | undefined {
  const { images, notes, opacity } = settings.occasion;
  const image = images.get(path ?? '');
  if (!image) return undefined;

  const isSvg = 'attributes' in image;
  const box = isSvg ? viewBoxOf(image) : { x: 0, y: 0, width: image.width, height: image.height };
  const scale = width / box.width;
  const centre = translation(-box.x - box.width / 2, -box.y - box.height / 2);
  const rim = isSvg ? Math.abs(settings.length(['svg_outline_width', ...OUTLINE_WIDTH])) : 0;
  const parameter = (name: string, color: Color) => ({
    [name]: cssOf({ ...color, a: 1 }),
    [`${name}-opacity`]: String(color.a / opacity),
  });
  const parameters = {
    ...parameter('fill', settings.color(['svgFillColor', ...FILL_COLOR])),
    ...parameter('outline', settings.color(['svgOutlineColor', ...OUTLINE_COLOR])),
    'outline-width': String(rim / scale),
  };
  const figures: Figure[] = isSvg
    ? figuresOf(image, parameters, notes)
    : [{ shape: image, matrix: IDENTITY, opacity: settings.number(['alpha'], 1) }];

  return {
    figures: transformed(figures, product(scaling(scale), centre)).map((figure) => ({
      ...figure,
      opacity: (figure.opacity ?? 1) * opacity,
      clip: scaling(width / 2, (box.height * scale) / 2),
    })),
    width,
    height: box.height * scale,
    rim,
  };
}

function lettered(settings: Settings, size: number): Drawing {
  const family = settings.text('font') ?? '';
  const text = settings.text('char', 'chr') ?? '';
  const shape = { text, font: `${FONT_PIXELS}px ${JSON.stringify(family)}, sans-serif` };
  const scale = size / FONT_PIXELS;
  const pen = settings.number(OUTLINE_WIDTH) > 0 ? penOf(settings) : undefined;
  const stroke = strokeOf(pen && { ...pen, width: pen.width / scale });

  settings.occasion.notes.add({
    en: `a FontMarker needs the font "${family}", and takes another where that is not installed.`,
    ja: `フォントマーカーの「${family}」がない端末では、別のフォントで表示します。`,
  });

  return {
    figures: [
      { shape, matrix: scaling(scale), fill: cssOf(settings.color(FILL_COLOR)), ...stroke },
    ],
    width: size * [...text].length,
    height: size,
    rim: pen?.width ?? 0,
  };
}

function drawingOf({ type, inner }: SymbolLayer, settings: Settings): Drawing | undefined {
  const { notes } = settings.occasion;
  const size = sizeOf(settings);
  const name = settings.text('name', 'symbol_name') ?? 'circle';

  switch (type) {
    case 'SimpleMarker':
      return shaped(name, settings, size, size);
    case 'EllipseMarker': {
      const side = (key: string) => Math.abs(settings.length([key, `symbol_${key}`], DEFAULT_SIZE));

      return shaped(name, settings, side('width'), side('height'));
    }
    case 'FilledMarker': {
      const fills = layersOf(inner, settings.occasion);

      if (fills.length > 1 || fills[0]?.[0].type !== 'SimpleFill') {
        notes.drawnAs(type, { en: 'a marker of one colour', ja: '単色のマーカー' });
      }

      return shaped(name, settings, size, size, fills[0]?.[1]);
    }
    case 'FontMarker':
      return lettered(settings, size);
    case 'SvgMarker':
    case 'RasterMarker':
    case 'AnimatedMarker': {
      const width = settings.override('width')
        ? settings.toPixels(settings.number(['width']), ['size'])
        : size;
      const image = imageOf(settings.text('file', 'name', 'imageFile'), Math.abs(width), settings);

      if (type === 'AnimatedMarker') notes.drawnAs(type, { en: 'a still image', ja: '静止画' });

      return image ?? shaped('circle', settings, size * STAND_IN, size * STAND_IN);
    }
    case 'GeometryGenerator':
    case 'MaskMarker':
      return void notes.leftOut(type);
    default:
      notes.drawnAs(type, A_CIRCLE);

      return shaped('circle', settings, size, size);
  }
}

/** A drawing moved to its anchor and offset, and turned about the point. */
function placed({ figures, width, height, rim }: Drawing, settings: Settings): Glyph {
  const [right = 0, down = 0] = settings.lengths('offset');
  const x =
    right + ((1 - clamp(settings.number(['horizontal_anchor_point'], 1), 0, 2)) * width) / 2;
  const y = down + ((1 - clamp(settings.number(['vertical_anchor_point'], 1), 0, 2)) * height) / 2;
  const angle = settings.number(['angle']);
  const reach = [Math.abs(x) + width / 2, Math.abs(y) + height / 2];
  const radius = (angle % 90 === 0 ? Math.max(...reach) : Math.hypot(...reach)) + rim;

  return glyphOf(transformed(figures, product(rotation(angle), translation(x, y))), radius);
}

export function stacked(glyphs: Glyph[]): Glyph {
  const radius = glyphs.reduce((most, glyph) => Math.max(most, glyph.radius), 0);

  return glyphOf(
    glyphs.flatMap(({ figures }) => figures),
    Math.min(radius, MAX_LENGTH),
  );
}

/** The colour that a glyph is known by: its lowest fill, else its lowest stroke. */
export function colorOf({ figures }: Glyph): Color {
  const colors = [...figures.map(({ fill }) => fill), ...figures.map(({ stroke }) => stroke)];
  const color = colors.map(parseColor).find((one) => one && one.a > 0);

  return color ?? (figures.some(({ shape }) => typeof shape !== 'string') ? GREY : CLEAR);
}

/** Undefined if the symbol draws nothing. */
export function markerOf(symbol: QmlSymbol | undefined, occasion: Occasion): Glyph | undefined {
  const glyphs = layersOf(symbol, occasion).flatMap(([layer, settings]) => {
    const drawing = drawingOf(layer, settings);

    return drawing && drawing.width > 0 ? placed(drawing, settings) : [];
  });

  return glyphs.length > 0 ? stacked(glyphs) : undefined;
}
