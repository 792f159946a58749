/** Curves at a geodesic distance from a path. No projection is involved, so none distorts them. */
import { degrees, radians } from '../../ellipsoid.ts';
import { onGrid, partWay, SEAM, STEPS_PER_DEGREE, TOP } from './grid.ts';
import type { Path, Point, Ring } from './grid.ts';
import { RADIANS_PER_STEP, scaleAt, WGS84 } from './surface.ts';

const { PI } = Math;
/** How far a curve may stray for each reason other than the chords of arcs, as a share of the distance. */
const RELATIVE_SLACK = 5e-4;
const LEAST_SLACK_METERS = 0.001;
/** Within this many radians of longitude, a series is right to 3 parts in 100,000, and 30 times as quick. */
const SERIES_REACH = 0.005;
/** One vertex rounds an outer corner as slight as this, within the slack. */
const SLIGHT_TURN = radians(2);
/** Rounding may decide which way so sharp a corner turns, so it is always taken as an outer one. */
const HAIRPIN = radians(170);

export const METERS_PER_STEP = scaleAt(TOP).north;

const shortWay = (amount: number, turn: number) => amount - turn * Math.round(amount / turn);
const inDegrees = ({ x, y }: Point) => [y / STEPS_PER_DEGREE, x / STEPS_PER_DEGREE] as const;

function along(from: Point, azimuth: number, meters: number): Point {
  const { lon2, lat2 } = WGS84.Direct(...inDegrees(from), azimuth, meters);

  return onGrid(lon2!, lat2!);
}

/** Gives the point that a geodesic reaches, by its azimuth in radians. */
function compassAt(centre: Point, meters: number): (azimuth: number) => Point {
  const { east, north } = scaleAt(centre.y);
  const [across, up] = [meters / east, meters / north];
  if (Math.abs(across) * RADIANS_PER_STEP > SERIES_REACH) {
    return (azimuth) => along(centre, degrees(azimuth), meters);
  }

  const latitude = centre.y * RADIANS_PER_STEP;
  const convergence = Math.sin(latitude) * across * RADIANS_PER_STEP;

  return (azimuth) => {
    const sine = Math.sin(azimuth);
    const cosine = Math.cos(azimuth);

    return {
      x: Math.round(centre.x + across * sine * (1 + convergence * cosine)),
      y: Math.round(centre.y + up * (cosine - (convergence * sine ** 2) / 2)),
    };
  };
}

/** At most how many metres lie between the geodesic and the line that is straight in degrees. */
function bowOf(from: Point, to: Point): number {
  const across = Math.abs(to.x - from.x);
  const nearEquator = from.y * to.y < 0 ? 0 : Math.min(Math.abs(from.y), Math.abs(to.y));
  const steps = across * Math.cos(nearEquator * RADIANS_PER_STEP) + Math.abs(to.y - from.y);

  return (steps * METERS_PER_STEP * across * RADIANS_PER_STEP) / 4;
}

/** The azimuths at which the geodesic along a short edge starts and ends. */
function courseOf(from: Point, to: Point) {
  const y = (from.y + to.y) / 2;
  const { east, north } = scaleAt(y);
  const middle = Math.atan2((to.x - from.x) * east, (to.y - from.y) * north);
  const veer = ((to.x - from.x) * RADIANS_PER_STEP * Math.sin(y * RADIANS_PER_STEP)) / 2;

  return { departure: middle - veer, arrival: middle + veer };
}

export class Offset {
  /** In metres. */
  readonly slack: number;
  private readonly arcStep: number;

  /** A positive distance lies to the right of a path: outside its ground. */
  constructor(
    private readonly meters: number,
    quarterSegments: number,
  ) {
    this.slack = Math.max(Math.abs(meters) * RELATIVE_SLACK, LEAST_SLACK_METERS);
    this.arcStep = PI / 2 / quarterSegments;
  }

  /** The same path in edges short enough to pass for geodesics, none of them of no length. */
  divided(path: Path): Path {
    const vertices = [path[0]!];

    for (const to of path) {
      const from = vertices.at(-1)!;
      const span = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) / STEPS_PER_DEGREE;
      const count = Math.ceil(Math.max(span, Math.sqrt(bowOf(from, to) / this.slack)));

      for (let part = 1; part <= count; part++) vertices.push(partWay(from, to, part / count));
    }

    return vertices;
  }

  circle(centre: Point): Ring {
    const reach = compassAt(centre, this.meters);
    const count = Math.round((2 * PI) / this.arcStep);
    const corners: Point[] = [];

    for (let at = 0; at < count; at++) corners.push(reach(-at * this.arcStep));

    return this.traced(corners, centre);
  }

  /**
   * A curve that winds once round a divided ring's ground, and once more (or less, if the distance
   * is negative) round the strip beside each edge and the fan at each outer corner.
   */
  around(ring: Ring): Ring {
    const { meters, arcStep, slack } = this;
    const way = Math.sign(meters);
    const courses = ring.map((from, at) => courseOf(from, ring[(at + 1) % ring.length]!));
    const corners: Point[] = [];

    ring.forEach((vertex, at) => {
      const reach = compassAt(vertex, meters);
      const { arrival } = courses.at(at - 1)!;
      const turn = way * shortWay(arrival - courses[at]!.departure, 2 * PI);
      const outward = turn < -HAIRPIN ? turn + 2 * PI : turn;
      const turned = (share: number) => reach(arrival + PI / 2 - way * outward * share);

      if (outward * Math.abs(meters) < -slack) {
        corners.push(turned(0), vertex, turned(1));
      } else if (outward < Math.min(arcStep, SLIGHT_TURN)) {
        corners.push(turned(0.5));
      } else {
        const count = Math.ceil(outward / arcStep);

        for (let step = 0; step <= count; step++) corners.push(turned(step / count));
      }
    });

    return this.traced(corners, ring[0]!);
  }

  /** Joins corners by geodesics, in longitudes that run on. A curve round a pole is closed there. */
  private traced(corners: Point[], origin: Point): Ring {
    const beside = ({ x }: Point, point: Point) =>
      Math.abs(point.x - x) <= SEAM
        ? point
        : { x: x + shortWay(point.x - x, 2 * SEAM), y: point.y };
    const first = beside(origin, corners[0]!);
    const curve = [first];

    const lineTo = (corner: Point) => {
      const from = curve.at(-1)!;
      const to = beside(from, corner);
      if (bowOf(from, to) <= this.slack) return void curve.push(to);

      const { azi1, s12 } = WGS84.Inverse(...inDegrees(from), ...inDegrees(to));
      if (s12! <= this.slack) return void curve.push(to);

      lineTo(along(from, azi1!, s12! / 2));
      lineTo(to);
    };

    for (let at = 1; at <= corners.length; at++) lineTo(corners[at % corners.length]!);

    const last = curve.at(-1)!;
    const pole = origin.y < 0 ? -TOP : TOP;

    if (last.x === first.x) curve.pop();
    else curve.push({ x: last.x, y: pole }, { x: first.x, y: pole });

    return curve;
  }
}
