/** The legend's pictures of classes. */
import { glyphOf, IDENTITY, type Figure, type Glyph } from '../../glyph.ts';
import type { LegendEntry } from '../contract.ts';
import { LINE, POINT } from '../geometry/shapes.ts';
import { cssOf } from './color.ts';
import { reachOf, strokeOf, type Ink, type Pattern } from './ink.ts';
import { colorsOf } from './legend.ts';
import { product, rotation, scaling, transformed, translation } from './matrix.ts';
import type { Sample } from './renderer.ts';

/** Half the side of a swatch, in CSS px. */
const HALF = 10;
const BOX = HALF - 2;
const SQUARE = `M${-BOX} ${-BOX}H${BOX}V${BOX}H${-BOX}z`;
const MAX_PEN = 16;

function repeated({ glyph, width, height, angle }: Pattern): Figure[] {
  const places = (step: number) => {
    const count = Math.round((BOX * Math.SQRT2) / step);

    return Array.from({ length: 2 * count + 1 }, (_, at) => (at - count) * step);
  };
  // A hatch's line is longer than its cell, and overlapping copies would darken it.
  const isLine = glyph.figures.length === 1 && !glyph.figures[0]!.fill;
  const columns = isLine && 1.5 * width >= BOX * Math.SQRT2 ? [0] : places(width);

  return places(height)
    .flatMap((y) => columns.map((x) => product(rotation(angle), translation(x, y))))
    .flatMap((matrix) => transformed(glyph.figures, matrix))
    .map((figure) => ({ ...figure, clip: scaling(BOX) }));
}

function figuresOf(ink: Ink, kind: number): Figure[] {
  const { fill, width, pattern, marks, offset = 0 } = ink;
  const y = kind === LINE ? offset : -BOX;
  const shape = kind === LINE ? `M${-HALF} ${y}H${HALF}` : SQUARE;

  if (pattern) return repeated(pattern);
  if (!marks) {
    const pen =
      width > 0 ? { ...ink, width: Math.min(width, kind === LINE ? MAX_PEN : BOX / 2) } : undefined;

    return [
      { shape, matrix: IDENTITY, ...(fill.a > 0 && { fill: cssOf(fill) }), ...strokeOf(pen) },
    ];
  }
  if (marks.at === 'inside') return marks.glyph.figures;

  const step = typeof marks.at === 'number' ? Math.min(marks.at, 2 * HALF) : 2 * HALF;
  const count = Math.round((2 * HALF) / step);

  return Array.from({ length: count }, (_, at) =>
    translation((at - (count - 1) / 2) * step, y),
  ).flatMap((matrix) => transformed(marks.glyph.figures, matrix));
}

function pictureOf(inks: Ink[], kind: number): Glyph | undefined {
  if (kind === POINT) return inks[0]?.marks?.glyph;

  const isFlat =
    inks.length <= 1 && !inks.some(({ pattern, marks, dash }) => pattern ?? marks ?? dash);
  if (kind !== LINE && isFlat) return undefined;

  const reach = inks.reduce((most, ink) => Math.max(most, ink.marks ? reachOf(ink) : 0), HALF);

  return glyphOf(
    inks.flatMap((ink) => figuresOf(ink, kind)),
    reach,
  );
}

export function swatchOf({ look, kind }: Sample): Omit<LegendEntry, 'count'> {
  const glyph = pictureOf(look.inks[kind]!, kind);

  return { ...colorsOf(look, kind), ...(glyph && { glyph }) };
}
