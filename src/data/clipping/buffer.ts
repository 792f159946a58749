import simplify from 'simplify-js';
import { difference, union } from '../../clipper.ts';
import { closed, onGrid, SEAM, TOP, vertexCount } from './grid.ts';
import type { Path, Point, Polygon, Ring } from './grid.ts';
import { bordersOf } from './lines.ts';
import { METERS_PER_STEP, Offset } from './offset.ts';
import type { Pieces } from './pieces.ts';
import { patchOf, unite, wrapped, type Patch } from './unions.ts';

/** The chords of such a circle fall short of it by at most 0.12%. */
export const QUARTER_SEGMENTS = 16;
/** One curve follows at most so many edges, since its inner corners can all cross each other. */
const EDGES_PER_CURVE = 24;
/** Bounds the depth and the worst time of simplifying. */
const EDGES_PER_SIMPLIFYING = 1000;

const settled = (curves: Ring[]) => wrapped(curves) ?? union(curves);
const isOnRim = ({ x, y }: Point) => Math.abs(x) === SEAM || Math.abs(y) === TOP;

/** Each starts at the vertex that ends the one before. */
function stretchesOf(path: Path, edges: number): Path[] {
  const length = Math.max(Math.ceil((path.length - 1) / edges), 1);

  return Array.from({ length }, (_, at) => path.slice(at * edges, (at + 1) * edges + 1));
}

/** Gives the ground within a distance of some pieces. A negative one keeps what is that deep in polygons. */
export function bufferBy(meters: number, quarterSegments = QUARTER_SEGMENTS) {
  const signed = new Offset(meters, quarterSegments);
  const outward = new Offset(Math.abs(meters), quarterSegments);

  function disc(centre: Point): Ring[] {
    const circle = [outward.circle(centre)];

    return wrapped(circle) ?? circle;
  }

  /** A line is a ring that goes there and back. */
  const sleeve = (line: Path) =>
    line.length > 1
      ? settled([outward.around([...line, ...line.slice(1, -1).reverse()])])
      : disc(line[0]!);

  const sleeves = (lines: Path[]): Patch[] =>
    lines
      .flatMap((line) => stretchesOf(line, EDGES_PER_SIMPLIFYING))
      .map((line) => outward.divided(simplify(line, outward.slack / METERS_PER_STEP, true)))
      .flatMap((line) => stretchesOf(line, EDGES_PER_CURVE))
      .map((line) => ({ ...line[0]!, rings: () => sleeve(line) }));

  /** The quick way, for a polygon of few vertices: one curve for each ring. */
  function resized(polygon: Polygon): Ring[] | undefined {
    const isSmall = (rings: Ring[]) => vertexCount(rings) <= 2 * EDGES_PER_CURVE;
    if (!isSmall(polygon) || polygon[0]!.some(isOnRim)) return undefined;

    const rings = polygon.map((ring) => signed.divided(closed(ring)).slice(1));

    return isSmall(rings) ? settled(rings.map((ring) => signed.around(ring))) : undefined;
  }

  return ({ points, lines, polygons }: Pieces): Ring[] => {
    const done: Patch[] = [];
    const large: Ring[] = [];

    for (const polygon of polygons) {
      const rings = resized(polygon);

      if (rings) done.push(patchOf(rings));
      else for (const ring of polygon) large.push(ring);
    }

    const rim = sleeves(bordersOf(large));
    if (meters < 0) {
      return unite(large.length > 0 ? [...done, patchOf(difference(large, unite(rim)))] : done);
    }

    const discs = points.map(([longitude, latitude]): Patch => {
      const centre = onGrid(longitude!, latitude!);

      return { ...centre, rings: () => disc(centre) };
    });
    const rings = unite([...done, ...rim, ...sleeves(lines), ...discs]);

    return large.length > 0 ? union(rings.concat(large)) : rings;
  };
}
