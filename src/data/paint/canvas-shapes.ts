import { spriteOf, type Glyph } from '../../glyph.ts';
import { boxAround, encloses, type Box } from '../geometry/box.ts';
import { Path, type Frame } from '../geometry/path.ts';
import { LINE, POLYGON, type Shapes } from '../geometry/shapes.ts';
import { cssOf, type Color } from '../style/color.ts';
import { reachOf, type Ink } from '../style/ink.ts';
import { placeOn, placesOn, shift, stretchesIn, windingOf, type Place } from './along.ts';
import { fillOf } from './pattern.ts';
import type { Pixels } from './pixels.ts';
import { radiusOf } from './specks.ts';
import { PIXELS_PER_CSS_PIXEL, TILE_PIXELS, type Tile } from './tile.ts';

/** Vertices closer together than this, in pixels, add nothing to the picture. */
const TOLERANCE = 0.5;
/** Keeps the edges that clipping makes, and their antialiasing, out of the tile. */
const CLIP_MARGIN = 2;
/** Qt's, which QGIS draws with. */
const MITER_LIMIT = 2;

/** One ink of a part that needs a canvas. */
export interface LargePart {
  part: number;
  ink: Ink;
  /** The ink's place among the part's. */
  layer: number;
  frame: Frame;
  /** In the tile's pixels. */
  box: Box;
}

const cssByColor = new WeakMap<Color, string>();

function css(color: Color): string {
  if (!cssByColor.has(color)) cssByColor.set(color, cssOf(color));

  return cssByColor.get(color)!;
}

const sprites = new WeakMap<Glyph, OffscreenCanvas>();

/** The tile, and the room around it from which an ink reaches in. */
function nearTile(ink: Ink): Box {
  const middle = TILE_PIXELS / 2;

  return boxAround(middle, middle, middle + reachOf(ink) * PIXELS_PER_CSS_PIXEL + CLIP_MARGIN);
}

/** Paints lines and polygons on a canvas. */
export class CanvasShapes {
  private readonly path = new Path();
  /** Kept off the GPU, because every tile is read back. */
  private readonly context = new OffscreenCanvas(TILE_PIXELS, TILE_PIXELS).getContext('2d', {
    willReadFrequently: true,
  })!;
  private isBlank = true;

  /** Paints level by level, and in each the features in order. Null if none reaches the tile. */
  paint(shapes: Shapes, parts: LargePart[], tile: Tile): Pixels | null {
    const { context } = this;
    const { partKinds, partFeatures } = shapes.arrays;
    let current: Ink | undefined;

    parts.sort(
      (a, b) =>
        (a.ink.level ?? 0) - (b.ink.level ?? 0) ||
        partFeatures[a.part]! - partFeatures[b.part]! ||
        a.layer - b.layer ||
        a.part - b.part,
    );
    context.reset();
    this.isBlank = true;

    for (const [place, large] of parts.entries()) {
      const { part, ink } = large;
      const next = parts[place + 1];

      if (ink !== current) this.dip((current = ink), tile);
      if (ink.marks || ink.dash || ink.offset) {
        this.decorate(shapes, large);
        continue;
      }

      this.trace(shapes, large);
      // One stroke for all of a feature's lines, or a translucent one darkens where they meet.
      const isContinued =
        next?.ink === ink &&
        partKinds[part] === LINE &&
        partFeatures[next.part] === partFeatures[part];
      if (isContinued) continue;

      if (ink.fill.a > 0) context.fill('evenodd');
      if (ink.width > 0) context.stroke();
      context.beginPath();
    }

    return this.isBlank ? null : context.getImageData(0, 0, TILE_PIXELS, TILE_PIXELS).data;
  }

  private dip(ink: Ink, tile: Tile): void {
    const { context } = this;

    context.fillStyle = ink.pattern ? fillOf(context, ink.pattern, tile) : css(ink.fill);
    context.strokeStyle = css(ink.stroke);
    context.lineWidth = 2 * radiusOf(ink);
    context.lineCap = ink.cap ?? 'round';
    context.lineJoin = ink.join ?? 'round';
    context.miterLimit = MITER_LIMIT;
    context.setLineDash(ink.dash?.map((length) => length * PIXELS_PER_CSS_PIXEL) ?? []);
  }

  /** Adds what is near the tile of a part to the canvas's path. */
  private trace(shapes: Shapes, { part, ink, frame, box }: LargePart): void {
    const { context, path } = this;
    const { ringStart, partKinds } = shapes.arrays;
    const isClosed = partKinds[part] === POLYGON;
    const near = nearTile(ink);

    for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
      path.trace(shapes, ring, frame, TOLERANCE);
      // A canvas works in single precision, which cannot place a far vertex at deep zoom.
      if (!encloses(near, box)) path.clip(near, isClosed);
      if (path.length === 0) continue;

      const xs = path.xs.values;
      const ys = path.ys.values;
      context.moveTo(xs[0]!, ys[0]!);
      for (let at = 1; at < path.length; at++) context.lineTo(xs[at]!, ys[at]!);
      if (isClosed && ink.cap) context.closePath();
      this.isBlank = false;
    }
  }

  /** Paints an ink that depends on the distance along each ring. Such an ink has no fill. */
  private decorate(shapes: Shapes, { part, ink, frame }: LargePart): void {
    const { path } = this;
    const { ringStart, partKinds } = shapes.arrays;
    const { marks, offset } = ink;
    const isClosed = partKinds[part] === POLYGON;
    const near = nearTile(ink);

    for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
      path.trace(shapes, ring, frame, TOLERANCE);
      if (offset) {
        const side = isClosed ? windingOf(path) * (ring === ringStart[part] ? 1 : -1) : 1;

        shift(path, side * offset * PIXELS_PER_CSS_PIXEL, isClosed);
      }

      if (!marks) this.strokeRuns(near);
      else {
        for (const place of placesOn(path, near, marks, PIXELS_PER_CSS_PIXEL)) {
          this.mark(marks.glyph, marks.turns ? place : { ...place, angle: 0 });
        }
      }
    }
  }

  /** Strokes each run of the path through a box, with its dashes where the whole path has them. */
  private strokeRuns(near: Box): void {
    const { context } = this;
    const period = context.getLineDash().reduce((sum, length) => sum + length, 0);

    for (const stretch of stretchesIn(this.path, near)) {
      const end = placeOn(stretch, stretch.length);

      if (!stretch.isJoined) {
        context.stroke();
        context.beginPath();
        context.lineDashOffset = stretch.distance % period || 0;
        context.moveTo(stretch.x, stretch.y);
      }
      context.lineTo(end.x, end.y);
      this.isBlank = false;
    }
    context.stroke();
    context.beginPath();
  }

  private mark(glyph: Glyph, { x, y, angle }: Place): void {
    const { context } = this;
    if (!sprites.has(glyph)) sprites.set(glyph, spriteOf(glyph, PIXELS_PER_CSS_PIXEL));

    const sprite = sprites.get(glyph)!;

    context.translate(x, y);
    context.rotate(angle);
    context.drawImage(sprite, -sprite.width / 2, -sprite.height / 2);
    context.resetTransform();
    this.isBlank = false;
  }
}
