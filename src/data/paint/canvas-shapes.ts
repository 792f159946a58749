import { boxAround, encloses, type Box } from '../geometry/box.ts';
import { Path, type Frame } from '../geometry/path.ts';
import { LINE, POLYGON, type Shapes } from '../geometry/shapes.ts';
import { cssOf, type Color } from '../style/color.ts';
import type { Ink } from '../style/looks.ts';
import type { Pixels } from './pixels.ts';
import { radiusOf } from './specks.ts';
import { TILE_PIXELS } from './tile.ts';

/** Vertices closer together than this, in pixels, add nothing to the picture. */
const TOLERANCE = 0.5;
/** Keeps the edges that clipping makes, and their antialiasing, out of the tile. */
const CLIP_MARGIN = 2;

/** A part that is large enough to need a canvas. */
export interface LargePart {
  part: number;
  ink: Ink;
  frame: Frame;
  /** In the tile's pixels. */
  box: Box;
}

const cssByColor = new WeakMap<Color, string>();

function css(color: Color): string {
  if (!cssByColor.has(color)) cssByColor.set(color, cssOf(color));

  return cssByColor.get(color)!;
}

/** Paints lines and polygons on a canvas. */
export class CanvasShapes {
  private readonly path = new Path();
  /** Kept off the GPU, because every tile is read back. */
  private readonly context = new OffscreenCanvas(TILE_PIXELS, TILE_PIXELS).getContext('2d', {
    willReadFrequently: true,
  })!;

  /** Paints the parts in order. Null if none reaches the tile. */
  paint(shapes: Shapes, parts: LargePart[]): Pixels | null {
    const { context } = this;
    const { partKinds, partFeatures } = shapes.arrays;
    let current: Ink | undefined;
    let isBlank = true;

    context.reset();
    context.lineCap = context.lineJoin = 'round';

    for (const [place, large] of parts.entries()) {
      const { part, ink } = large;
      const next = parts[place + 1]?.part ?? -1;

      if (this.trace(shapes, large)) isBlank = false;
      // One stroke for all of a feature's lines, or a translucent one darkens where they meet.
      const isContinued =
        partKinds[part] === LINE &&
        partKinds[next] === LINE &&
        partFeatures[next] === partFeatures[part];
      if (isContinued) continue;

      if (ink !== current) this.dip((current = ink));
      if (ink.fill.a > 0) context.fill('evenodd');
      if (ink.width > 0) context.stroke();
      context.beginPath();
    }

    return isBlank ? null : context.getImageData(0, 0, TILE_PIXELS, TILE_PIXELS).data;
  }

  private dip(ink: Ink): void {
    this.context.fillStyle = css(ink.fill);
    this.context.strokeStyle = css(ink.stroke);
    this.context.lineWidth = 2 * radiusOf(ink);
  }

  /** Adds a part to the canvas's path. False if nothing of it is near the tile. */
  private trace(shapes: Shapes, { part, ink, frame, box }: LargePart): boolean {
    const { context, path } = this;
    const { ringStart, partKinds } = shapes.arrays;
    const isClosed = partKinds[part] === POLYGON;
    const middle = TILE_PIXELS / 2;
    const near = boxAround(middle, middle, middle + radiusOf(ink) + CLIP_MARGIN);
    let isNear = false;

    for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
      path.trace(shapes, ring, frame, TOLERANCE);
      // A canvas works in single precision, which cannot place a far vertex at deep zoom.
      if (!encloses(near, box)) path.clip(near, isClosed);
      if (path.length === 0) continue;

      const xs = path.xs.values;
      const ys = path.ys.values;
      context.moveTo(xs[0]!, ys[0]!);
      for (let at = 1; at < path.length; at++) context.lineTo(xs[at]!, ys[at]!);
      isNear = true;
    }

    return isNear;
  }
}
