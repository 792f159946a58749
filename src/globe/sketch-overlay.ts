import type { Position } from '../data/contract.ts';
import type { Sketch } from '../layers/view.ts';
import { Cartesian3, type Scene } from './cesium.ts';

const COLOR = '#0b5cad';
const FILL = 'rgb(11 92 173 / 0.18)';
/** A white edge keeps the line in sight on any ground. */
const PENS = [
  ['#fff', 6],
  [COLOR, 3],
] as const;
const DOT_RADIUS = 3;
const RING_RADIUS = 12;
/** In metres. Nothing nearer to the camera can be projected. */
const NEAREST = 1;

/** Positive on the side of a plane that can be seen. */
type Side = (point: Cartesian3) => number;

const toCartesian = ({ longitude, latitude }: Position) =>
  Cartesian3.fromDegrees(longitude, latitude);

/** The runs of a line that lie on the seen side. */
function clip(line: Cartesian3[], side: Side): Cartesian3[][] {
  const runs: Cartesian3[][] = [[]];

  line.forEach((point, at) => {
    const before = line[at - 1] ?? point;
    const [from, to] = [side(before), side(point)];

    if (from > 0 !== to > 0) {
      if (to > 0) runs.push([]);
      runs.at(-1)!.push(Cartesian3.lerp(before, point, from / (from - to), new Cartesian3()));
    }
    if (to > 0) runs.at(-1)!.push(point);
  });

  return runs;
}

/** What the user is drawing, on a 2D canvas that is over the globe only while there is some. */
export class SketchOverlay {
  readonly canvas = Object.assign(document.createElement('canvas'), { hidden: true });
  private shown?: { sketch: Sketch; points: Cartesian3[]; path: Cartesian3[] };

  constructor(private readonly scene: Scene) {}

  show(sketch?: Sketch): void {
    if (sketch === this.shown?.sketch) return;

    this.shown = sketch && {
      sketch,
      points: sketch.points.map(toCartesian),
      path: sketch.path.map(toCartesian),
    };
    this.canvas.hidden = !sketch;
    if (sketch) this.scene.canvas.parentElement?.append(this.canvas);
    else this.canvas.remove();
    this.draw();
  }

  draw(): void {
    const { canvas, shown } = this;
    if (!shown) return;

    const { width, height, clientWidth } = this.scene.canvas;
    const context = Object.assign(canvas, { width, height }).getContext('2d')!;
    const sides = this.sides();
    const seen = (lines: Cartesian3[][], side: Side) => lines.flatMap((line) => clip(line, side));
    const outline = this.trace(sides.reduce(seen, [shown.path]));

    for (const point of shown.points.filter((one) => sides.every((side) => side(one) > 0))) {
      const { x, y } = this.project(point);

      for (const radius of point === shown.points.at(-1)
        ? [DOT_RADIUS, RING_RADIUS]
        : [DOT_RADIUS]) {
        outline.moveTo(x + radius, y);
        outline.arc(x, y, radius, 0, 2 * Math.PI);
      }
    }

    context.scale(width / clientWidth, width / clientWidth);
    if (shown.sketch.isClosed) {
      const ring = sides.reduce(
        (line, side) => clip([...line, ...line.slice(0, 1)], side).flat(),
        shown.path,
      );

      context.fillStyle = FILL;
      context.fill(this.trace([ring]), 'evenodd');
    }
    for (const [strokeStyle, lineWidth] of PENS) {
      Object.assign(context, { strokeStyle, lineWidth, lineJoin: 'round' }).stroke(outline);
    }
  }

  /** This side of the horizon, and in front of the camera. */
  private sides(): Side[] {
    const { camera, ellipsoid } = this.scene;
    const { positionWC: eye, directionWC: ahead } = camera;
    const horizon = Cartesian3.multiplyComponents(eye, ellipsoid.oneOverRadiiSquared, eye.clone());

    return [
      (point) => Cartesian3.dot(point, horizon) - 1,
      (point) => Cartesian3.dot(point, ahead) - Cartesian3.dot(eye, ahead) - NEAREST,
    ];
  }

  /** A path passes over a position that is not a number. */
  private project(point: Cartesian3) {
    return this.scene.cartesianToCanvasCoordinates(point) ?? { x: NaN, y: NaN };
  }

  private trace(lines: Cartesian3[][]): Path2D {
    const path = new Path2D();

    for (const line of lines) {
      line.forEach((point, at) => {
        const { x, y } = this.project(point);

        path[at === 0 ? 'moveTo' : 'lineTo'](x, y);
      });
    }

    return path;
  }
}
