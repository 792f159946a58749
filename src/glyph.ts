/** Small vector pictures, which the painter, the globe's overlay and the legend all draw alike. */

export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

/** One thing in a glyph. Colours are CSS; lengths are in the units that `matrix` takes. */
export interface Figure {
  /** SVG path data, characters centred on the origin, or an image with its corner there. */
  shape: string | { text: string; font: string } | ImageBitmap;
  /** To CSS px from the glyph's centre. */
  matrix: Matrix;
  fill?: string;
  fillRule?: CanvasFillRule;
  stroke?: string;
  width?: number;
  dash?: number[];
  cap?: CanvasLineCap;
  join?: CanvasLineJoin;
  opacity?: number;
  /** Takes the square from -1 to 1 to the part of the glyph outside which nothing is drawn. */
  clip?: Matrix;
}

export interface Glyph {
  /** Tells it from others, since each message makes a new copy of it. */
  id: number;
  /** From the bottom up. */
  figures: Figure[];
  /** Half the side of a square that holds it, in CSS px. */
  radius: number;
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export function glyphOf(figures: Figure[], radius: number): Glyph {
  return { id: Math.random(), figures, radius };
}

/** Path data for an ellipse about a point. */
export const ellipse = (across: number, down: number, x = 0, y = 0) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0z`;

function drawFigure(context: Context, figure: Figure): void {
  const { shape, fill, stroke, clip } = figure;

  if (clip) {
    const frame = new Path2D();

    frame.addPath(new Path2D('M-1 -1H1V1H-1z'), new DOMMatrix(clip));
    context.clip(frame);
  }
  context.transform(...figure.matrix);
  context.globalAlpha *= figure.opacity ?? 1;
  context.fillStyle = fill ?? 'transparent';
  context.strokeStyle = stroke ?? 'transparent';
  context.lineWidth = figure.width ?? 1;
  context.lineCap = figure.cap ?? 'butt';
  context.lineJoin = figure.join ?? 'miter';
  context.setLineDash(figure.dash ?? []);

  if (typeof shape === 'string') {
    const path = new Path2D(shape);

    if (fill) context.fill(path, figure.fillRule);
    if (stroke) context.stroke(path);
  } else if ('text' in shape) {
    Object.assign(context, { font: shape.font, textAlign: 'center', textBaseline: 'middle' });
    context.fillText(shape.text, 0, 0);
    if (stroke) context.strokeText(shape.text, 0, 0);
  } else {
    context.drawImage(shape, 0, 0);
  }
}

/** Draws a glyph with its centre at the context's origin. */
export function drawGlyph(context: Context, { figures }: Glyph): void {
  for (const figure of figures) {
    context.save();
    drawFigure(context, figure);
    context.restore();
  }
}

/** A square with the glyph at its centre, at `ratio` pixels to the CSS pixel. */
export function spriteOf(glyph: Glyph, ratio: number): OffscreenCanvas {
  const half = Math.ceil(glyph.radius * ratio) + 1;
  const sprite = new OffscreenCanvas(2 * half, 2 * half);
  const context = sprite.getContext('2d', { willReadFrequently: true })!;

  context.setTransform(ratio, 0, 0, ratio, half, half);
  drawGlyph(context, glyph);

  return sprite;
}
