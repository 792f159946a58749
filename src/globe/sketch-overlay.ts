import type { Position } from '../data/contract.ts';
import type { Ground } from '../layers/ground.ts';
import type { Handle, Sketch } from '../layers/view.ts';
import { Cartesian3, type Scene } from './cesium.ts';
import { clip, inSteps, sidesOf, type Side } from './sketch-lines.ts';

const COLOR = '#0b5cad';
const FILL_OPACITY = 0.18;
/** A white edge keeps the line in sight on any ground. */
const WIDTH = { edge: 6, line: 3 };
const RADIUS = { dot: 3, middle: 4, handle: 6, ring: 12 };
/** In pixels. On a shorter leg, a handle in the middle would be in the way of those at its ends. */
const SHORTEST_LEG = 60;
/** In pixels. Of points closer than this, only one is a handle, or a corner of the line. */
const SPACING = { handle: 12, line: 1 };
const DASH = [6, 6];

interface Pixel {
  x: number;
  y: number;
}

type Placed = Pixel & { handle: Handle };

const gap = (a: Pixel, b: Pixel) => Math.hypot(a.x - b.x, a.y - b.y);

/** Without those that crowd the one before. Thousands of overlapping shapes take a second to paint. */
function spaced<One extends Pixel>(all: One[], least: number): One[] {
  let latest: Pixel | undefined;

  return all.filter((one, at) => {
    const isCrowding = latest && at < all.length - 1 && gap(latest, one) < least;

    return !isCrowding && (latest = one);
  });
}

function circles(centers: Pixel[], radius: number, path = new Path2D()): Path2D {
  for (const { x, y } of centers) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
  }

  return path;
}

/** What the user is drawing, on a 2D canvas that is over the globe only while there is some. */
export class SketchOverlay {
  readonly canvas = Object.assign(document.createElement('canvas'), { hidden: true });
  private shown?: { sketch: Sketch; path: Position[] };
  private handles: Placed[] = [];
  private pointer?: Pixel;

  constructor(
    private readonly scene: Scene,
    private readonly ground: Ground,
  ) {}

  show(sketch?: Sketch): void {
    if (sketch === this.shown?.sketch) return;

    this.shown = sketch && { sketch, path: inSteps(sketch.path) };
    this.canvas.hidden = !sketch;
    if (sketch) this.scene.canvas.parentElement?.append(this.canvas);
    else this.canvas.remove();
    this.draw();
  }

  /** Where the mouse is, which a line that goes on leads to. */
  lead(pointer?: Pixel): void {
    this.pointer = pointer;
    if (this.shown?.sketch.goesOn) this.draw();
  }

  /** The nearest within reach of a point of the canvas; of two in one place, the later. */
  handleAt(x: number, y: number, reach: number): Placed | undefined {
    const near = this.handles.filter((one) => gap(one, { x, y }) <= reach).reverse();

    return near.sort((a, b) => gap(a, { x, y }) - gap(b, { x, y }))[0];
  }

  draw(): void {
    const { canvas, shown } = this;

    this.handles = [];
    if (!shown) return;

    const { points, middles = [], ringed = points.length - 1, isClosed, canDrag } = shown.sketch;
    const { color = COLOR } = shown.sketch;
    const { width, height, clientWidth } = this.scene.canvas;
    const context = Object.assign(canvas, { width, height }).getContext('2d')!;
    const sides = sidesOf(this.scene);
    const seen = (lines: Cartesian3[][], side: Side) => lines.flatMap((line) => clip(line, side));
    const path = shown.path.map((place) => this.onGround(place));
    const outline = this.trace(sides.reduce(seen, [path]));
    const dots = points.map((place) => this.pixelOf(place, sides));

    context.scale(width / clientWidth, width / clientWidth);
    if (isClosed) {
      const ring = sides.reduce(
        (line, side) => clip([...line, ...line.slice(0, 1)], side).flat(),
        path,
      );

      Object.assign(context, { fillStyle: color, globalAlpha: FILL_OPACITY });
      context.fill(this.trace([ring]), 'evenodd');
      context.globalAlpha = 1;
    }
    if (shown.sketch.goesOn) this.drawLead(context, dots.at(-1));

    circles(
      dots.slice(ringed, ringed + 1).filter((dot) => !!dot),
      RADIUS.ring,
      outline,
    );
    if (!canDrag)
      circles(
        dots.filter((dot) => !!dot),
        RADIUS.dot,
        outline,
      );
    context.lineJoin = 'round';
    Object.assign(context, { strokeStyle: '#fff', lineWidth: WIDTH.edge }).stroke(outline);
    Object.assign(context, { strokeStyle: color, lineWidth: WIDTH.line }).stroke(outline);
    if (!canDrag) return;

    const halfways = middles.map((place, at) => {
      const [from, to] = [dots[at], dots[(at + 1) % dots.length]];

      return from && to && gap(from, to) < SHORTEST_LEG ? undefined : this.pixelOf(place, sides);
    });

    this.drawHandles(context, halfways, true);
    this.drawHandles(context, dots, false);
  }

  private drawHandles(
    context: CanvasRenderingContext2D,
    pixels: (Pixel | undefined)[],
    isMiddle: boolean,
  ) {
    const { clientWidth, clientHeight } = this.scene.canvas;
    const all = pixels.flatMap((pixel, index) =>
      pixel ? { x: pixel.x, y: pixel.y, handle: { index, isMiddle } } : [],
    );
    const seen = all.filter(
      ({ x, y }) => x >= 0 && y >= 0 && x <= clientWidth && y <= clientHeight,
    );
    const current = seen.filter(({ handle }) => handle.index === this.shown!.sketch.ringed);
    const placed = [...new Set([...spaced(seen, SPACING.handle), ...current])];
    const path = circles(placed, isMiddle ? RADIUS.middle : RADIUS.handle);

    Object.assign(context, { fillStyle: '#fff', strokeStyle: COLOR, lineWidth: isMiddle ? 1 : 2 });
    context.fill(path);
    context.stroke(path);
    this.handles.push(...placed);
  }

  private drawLead(context: CanvasRenderingContext2D, from?: Pixel) {
    const { pointer } = this;
    if (!from || !pointer) return;

    context.setLineDash(DASH);
    Object.assign(context, { strokeStyle: COLOR, lineWidth: 2 }).stroke(
      new Path2D(`M${from.x} ${from.y}L${pointer.x} ${pointer.y}`),
    );
    context.setLineDash([]);
  }

  private onGround(place: Position): Cartesian3 {
    return Cartesian3.fromDegrees(place.longitude, place.latitude, this.ground.knownHeight(place));
  }

  private pixelOf(place: Position, sides: Side[]): Pixel | undefined {
    const point = this.onGround(place);

    return sides.every((side) => side(point) > 0) ? this.project(point) : undefined;
  }

  /** A path passes over a position that is not a number. */
  private project(point: Cartesian3): Pixel {
    return this.scene.cartesianToCanvasCoordinates(point) ?? { x: NaN, y: NaN };
  }

  private trace(lines: Cartesian3[][]): Path2D {
    const path = new Path2D();

    for (const line of lines) {
      const pixels = line.map((point) => this.project(point));

      spaced(pixels, SPACING.line).forEach(({ x, y }, at) => path[at ? 'lineTo' : 'moveTo'](x, y));
    }

    return path;
  }
}
