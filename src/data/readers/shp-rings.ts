import Flatbush from 'flatbush';

/** A large ring is searched in runs of this many edges, so that its holes do not each walk it all. */
const RUN_EDGES = 64;

/** The vertices of a shape, by their number in it. */
export interface Points {
  x(vertex: number): number;
  y(vertex: number): number;
}

/** The vertices from `first` up to `end`. */
export type Path = [first: number, end: number];

function indexOf({ x, y }: Points, paths: Path[]): Flatbush {
  const index = new Flatbush(paths.length);

  for (const [first, end] of paths) {
    let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];

    for (let vertex = first; vertex < end; vertex++) {
      west = Math.min(west, x(vertex));
      east = Math.max(east, x(vertex));
      south = Math.min(south, y(vertex));
      north = Math.max(north, y(vertex));
    }
    index.add(west, south, east, north);
  }
  index.finish();

  return index;
}

class Ring {
  /** Twice the area; positive if the ring runs clockwise. */
  readonly area: number = 0;
  readonly holes: Path[] = [];
  private runs?: { paths: Path[]; index: Flatbush };

  constructor(
    readonly path: Path,
    private readonly points: Points,
  ) {
    const { x, y } = points;
    const [first, end] = path;

    for (let at = first, before = end - 1; at < end; before = at++) {
      this.area += (x(at) - x(before)) * (y(at) + y(before) - 2 * y(first));
    }
  }

  contains(east: number, north: number): boolean {
    const { x, y } = this.points;
    let isInside = false;

    for (const [first, end] of this.pathsBeyond(east, north)) {
      for (let at = first + 1; at < end; at++) {
        const [from, to] = [y(at - 1), y(at)];
        if (from > north === to > north) continue;

        const crossing = x(at - 1) + ((x(at) - x(at - 1)) * (north - from)) / (to - from);
        if (crossing > east) isInside = !isInside;
      }
    }

    return isInside;
  }

  /** The stretches that a ray to the east may cross. */
  private pathsBeyond(east: number, north: number): Path[] {
    const [first, end] = this.path;
    if (end - first <= RUN_EDGES) return [this.path];

    if (!this.runs) {
      const paths: Path[] = [];

      for (let at = first; at < end - 1; at += RUN_EDGES) {
        paths.push([at, Math.min(at + RUN_EDGES + 1, end)]);
      }
      this.runs = { paths, index: indexOf(this.points, paths) };
    }

    const { paths, index } = this.runs;

    return index.search(east, north, Infinity, north).map((run) => paths[run]!);
  }
}

/**
 * Sorts the rings of a shape into polygons, each an outline and its holes. A shapefile lists them
 * in any order, outlines clockwise. A hole that lies in no outline is one, written the wrong way.
 */
export function polygonsOf(paths: Path[], points: Points): Path[][] {
  if (paths.length === 1) return [paths];

  const rings = paths.map((path) => new Ring(path, points));
  const outlines = rings.filter(({ area }) => area > 0);
  const holes = rings.filter(({ area }) => !(area > 0));
  // With no outline at all, the writer wound its rings as GeoJSON does, and wrote no holes.
  if (outlines.length === 0 || holes.length === 0) return paths.map((path) => [path]);

  const index = indexOf(
    points,
    outlines.map(({ path }) => path),
  );
  const strays = holes.filter((hole) => {
    // A hole may touch its outline at a vertex, but not along an edge.
    const [first, end] = hole.path;
    const second = Math.min(first + 1, end - 1);
    const east = (points.x(first) + points.x(second)) / 2;
    const north = (points.y(first) + points.y(second)) / 2;
    const owner = index
      .search(east, north, east, north)
      .map((outline) => outlines[outline]!)
      .filter(({ area }) => area >= -hole.area)
      .sort((a, b) => a.area - b.area)
      .find((outline) => outline.contains(east, north));

    return !owner?.holes.push(hole.path);
  });

  return [...outlines, ...strays].map(({ path, holes }) => [path, ...holes]);
}
