import Flatbush from 'flatbush';
import { gap, TOLERANCE, touchAt, type Path, type Point } from './grid.ts';

/** Up to so many vertices, trying each is quicker than indexing them. */
const FEW_VERTICES = 32;

export interface Network {
  vertices: Point[];
  /** Each path, as places in `vertices`. */
  routes: number[][];
}

/** Gives the places of the vertices that may touch an edge. */
function finderOf(vertices: Point[]): (from: Point, to: Point) => number[] {
  if (vertices.length <= FEW_VERTICES) {
    const all = [...vertices.keys()];

    return () => all;
  }

  const index = new Flatbush(vertices.length);

  for (const { x, y } of vertices) index.add(x, y);
  index.finish();

  return (from, to) =>
    index.search(
      Math.min(from.x, to.x) - TOLERANCE,
      Math.min(from.y, to.y) - TOLERANCE,
      Math.max(from.x, to.x) + TOLERANCE,
      Math.max(from.y, to.y) + TOLERANCE,
    );
}

/**
 * Makes paths share a vertex wherever one's vertex touches another, or itself. The route of a ring
 * ends where it began. Undefined if nothing touches.
 */
export function noded(paths: Path[], areRings: boolean): Network | undefined {
  const vertices = paths.flat();
  const near = finderOf(vertices);
  /** Vertices that touch are one, and lead to the first of them. */
  const leaders = new Map<number, number>();
  /** By the vertex at which an edge starts. */
  const stops = new Map<number, { vertex: number; share: number }[]>();

  function leaderOf(vertex: number): number {
    let leader = vertex;
    while (leaders.has(leader)) leader = leaders.get(leader)!;

    return leader;
  }

  function merge(one: number, other: number) {
    const [a, b] = [leaderOf(one), leaderOf(other)];

    if (a !== b) leaders.set(Math.max(a, b), Math.min(a, b));
  }

  function examine(start: number, end: number) {
    const from = vertices[start]!;
    const to = vertices[end]!;

    for (const vertex of near(from, to)) {
      const point = vertices[vertex]!;
      const share = vertex === start || vertex === end ? undefined : touchAt(from, to, point);
      if (share === undefined) continue;

      if (gap(point, from) <= TOLERANCE) merge(vertex, start);
      else if (gap(point, to) <= TOLERANCE) merge(vertex, end);
      else if (stops.has(start)) stops.get(start)!.push({ vertex, share });
      else stops.set(start, [{ vertex, share }]);
    }
  }

  let count = 0;
  const routes = paths.map((path) => path.map(() => count++));

  for (const route of routes) {
    if (areRings) route.push(route[0]!);
    for (let to = 1; to < route.length; to++) examine(route[to - 1]!, route[to]!);
  }
  if (leaders.size + stops.size === 0) return undefined;

  function withStops(route: number[]): number[] {
    const whole: number[] = [];
    const visit = (vertex: number) => vertex === whole.at(-1) || whole.push(vertex);

    route.forEach((start, at) => {
      const onEdge = at < route.length - 1 ? stops.get(start) : undefined;

      visit(leaderOf(start));
      onEdge?.sort((a, b) => a.share - b.share).forEach(({ vertex }) => visit(leaderOf(vertex)));
    });

    return whole;
  }

  return { vertices, routes: routes.map(withStops) };
}
