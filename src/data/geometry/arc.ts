import type { Pen } from './outline.ts';

const TURN = 2 * Math.PI;
/** At 4° a chord strays from its arc by 0.06% of the radius. */
const MAX_STEP = TURN / 90;
/** Three points whose angle has a smaller sine than this lie on a line. */
const STRAIGHT = 1e-9;

export type Point3 = [x: number, y: number, z: number];

/** Undefined if the points lie on a line. An arc that ends where it began is a whole circle. */
function circleThrough([x, y]: Point3, middle: Point3, end: Point3) {
  const [ax, ay, bx, by] = [middle[0] - x, middle[1] - y, end[0] - x, end[1] - y];
  if (bx === 0 && by === 0) return { x: x + ax / 2, y: y + ay / 2, direction: 1 };

  const cross = ax * by - ay * bx;
  const [a, b] = [ax * ax + ay * ay, bx * bx + by * by];
  if (!(Math.abs(cross) > STRAIGHT * Math.sqrt(a * b))) return undefined;

  return {
    x: x + (a * by - b * ay) / (2 * cross),
    y: y + (b * ax - a * bx) / (2 * cross),
    direction: Math.sign(cross),
  };
}

/** Draws the circular arc through three points as short chords, all but its first vertex. */
export function traceArc(pen: Pen, start: Point3, middle: Point3, end: Point3): void {
  const circle = circleThrough(start, middle, end);

  for (const [from, to] of [[start, middle] as const, [middle, end] as const]) {
    if (circle) {
      const { x, y, direction } = circle;
      const radius = Math.hypot(from[0] - x, from[1] - y);
      const first = Math.atan2(from[1] - y, from[0] - x);
      const sweep = (direction * (Math.atan2(to[1] - y, to[0] - x) - first) + TURN) % TURN;
      const steps = Math.ceil(sweep / MAX_STEP);

      for (let step = 1; step < steps; step++) {
        const angle = first + (direction * sweep * step) / steps;
        const z = from[2] + ((to[2] - from[2]) * step) / steps;

        pen.vertex(x + radius * Math.cos(angle), y + radius * Math.sin(angle), z);
      }
    }
    pen.vertex(...to);
  }
}
