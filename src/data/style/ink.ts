/** What features are painted with. Lengths are CSS px; angles, degrees clockwise. */
import type { Figure, Glyph } from '../../glyph.ts';
import type { ShelterStatus } from '../../shelter.ts';
import type { Symbology } from '../contract.ts';
import { clamp } from '../geometry/box.ts';
import { CLEAR, cssOf, faded, GREY, parseColor, type Color } from './color.ts';
import { MAX_STROKE_WIDTH, type OwnStyle } from './simplestyle.ts';

/** A dot's diameter as a share of the height of the pin that it stands for. */
const DOT_PER_PIN = 1 / 6;

/** A glyph that repeats on a grid. */
export interface Pattern {
  glyph: Glyph;
  width: number;
  height: number;
  angle: number;
}

/** A glyph at places on a part: every so many px along it, or where the word says. */
export interface Marks {
  glyph: Glyph;
  at: number | 'vertices' | 'first' | 'last' | 'middle' | 'inside';
  /** How far along the part the first of the evenly spaced marks lies. */
  start?: number;
  /** Its x axis follows the line. */
  turns?: boolean;
}

/** One coat of paint on a part. A point is a stroke of no length. Unused colours are transparent. */
export interface Ink {
  /** With a pattern, what that looks like from afar. */
  fill: Color;
  stroke: Color;
  /** Of the stroke. */
  width: number;
  /** Every feature's inks of one level lie under those of the next. */
  level?: number;
  dash?: number[];
  cap?: CanvasLineCap;
  join?: CanvasLineJoin;
  /** To the right of a line, or into a polygon. */
  offset?: number;
  pattern?: Pattern;
  /** Drawn in place of the stroke. */
  marks?: Marks;
}

/** How some features look. A point whose ink has marks is that glyph; any other is the pin. */
export interface Look {
  /** For each kind of part, from the bottom up. */
  inks: [point: Ink[], line: Ink[], polygon: Ink[]];
  pin?: Symbology['point'];
  /** A shelter's point is painted as the sign of its status. Its marker keeps its pin or `glyph`. */
  shelter?: { status: ShelterStatus; glyph?: Glyph };
}

export const UNSEEN: Look = { inks: [[], [], []] };

/** How far from its geometry an ink paints. */
export function reachOf({ width, offset = 0, marks }: Ink): number {
  if (!marks) return width / 2 + Math.abs(offset);

  return marks.glyph.radius * (marks.turns ? Math.SQRT2 : 1) + Math.abs(offset);
}

export const mainColorOf = ({ fill, stroke }: Ink) => (fill.a > 0 ? fill : stroke);

/** The ink, unless it would leave no mark. */
export function inksOf(fill: Color, stroke: Color, width: number): Ink[] {
  if (stroke.a > 0 && width > 0)
    return [{ fill, stroke, width: Math.min(width, MAX_STROKE_WIDTH) }];

  return fill.a > 0 ? [{ fill, stroke: CLEAR, width: 0 }] : [];
}

/** `color` is the one that the glyph is known by. */
export function markedInk(marks: Marks, color: Color): Ink {
  return { fill: CLEAR, stroke: color, width: 0, marks };
}

/** A translucent colour of the feature's own is not faded again by the layer's opacity for it. */
function blend(base: Color, baseOpacity: number, own?: Color, ownOpacity?: number): Color {
  return faded(own ?? base, ownOpacity ?? (own && own.a < 1 ? 1 : clamp(baseOpacity, 0, 1)));
}

/** Gives the look of a feature that no renderer draws: its simplestyle over the layer's style. */
export function plainLooks({ point, line, polygon }: Symbology): (own: OwnStyle) => Look {
  const base = (css: string) => parseColor(css) ?? GREY;
  const [pointColor, lineColor] = [base(point.color), base(line.color)];
  const [fillColor, outlineColor] = [base(polygon.fill), base(polygon.stroke)];

  return (own) => {
    const { stroke, 'stroke-opacity': strokeOpacity, 'stroke-width': width } = own;
    const dot = blend(pointColor, point.opacity, own['marker-color']);
    const size = own['marker-size'] ?? point.size;
    const symbol = own['marker-symbol'] ?? point.symbol;
    // A feature that names its outline's colour has one, even in a layer without outlines.
    const outlineWidth = width ?? (stroke ? polygon.strokeWidth || 1 : polygon.strokeWidth);

    return {
      inks: [
        inksOf(CLEAR, dot, size * DOT_PER_PIN),
        inksOf(CLEAR, blend(lineColor, line.opacity, stroke, strokeOpacity), width ?? line.width),
        inksOf(
          blend(fillColor, polygon.fillOpacity, own.fill, own['fill-opacity']),
          blend(outlineColor, polygon.strokeOpacity, stroke, strokeOpacity),
          outlineWidth,
        ),
      ],
      pin: { color: cssOf({ ...dot, a: 1 }), size, opacity: dot.a, ...(symbol && { symbol }) },
    };
  };
}

/** The same stroke on a figure. */
export function strokeOf(pen: Ink | undefined): Partial<Figure> {
  if (!pen) return {};

  const { stroke, width, dash, cap = 'round', join = 'round' } = pen;

  return { stroke: cssOf(stroke), width, dash, cap, join };
}
