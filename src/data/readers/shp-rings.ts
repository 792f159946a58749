import Flatbush from 'flatbush';
import type { Geometry, Position } from 'geojson';

/** A large ring is searched in runs of this many edges, so that its holes do not each walk it all. */
const RUN_EDGES = 64;

type Path = [x: number, y: number][];

function indexOf(paths: Path[]): Flatbush {
  const index = new Flatbush(paths.length);

  for (const path of paths) {
    let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];

    for (const [x, y] of path) {
      west = Math.min(west, x);
      east = Math.max(east, x);
      south = Math.min(south, y);
      north = Math.max(north, y);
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

  constructor(readonly path: Path) {
    let before = path.at(-1)!;

    for (const point of path) {
      this.area += (point[0] - before[0]) * (point[1] + before[1] - 2 * path[0]![1]);
      before = point;
    }
  }

  contains(east: number, north: number): boolean {
    let isInside = false;

    for (const path of this.pathsBeyond(east, north)) {
      for (let at = 1; at < path.length; at++) {
        const [[fromX, fromY], [toX, toY]] = [path[at - 1]!, path[at]!];
        if (fromY > north === toY > north) continue;

        const crossing = fromX + ((toX - fromX) * (north - fromY)) / (toY - fromY);
        if (crossing > east) isInside = !isInside;
      }
    }

    return isInside;
  }

  /** The stretches that a ray to the east may cross. */
  private pathsBeyond(east: number, north: number): Path[] {
    const { path } = this;
    if (path.length <= RUN_EDGES) return [path];

    if (!this.runs) {
      const paths: Path[] = [];

      for (let at = 0; at < path.length - 1; at += RUN_EDGES)
        paths.push(path.slice(at, at + RUN_EDGES + 1));
      this.runs = { paths, index: indexOf(paths) };
    }

    const { paths, index } = this.runs;

    return index.search(east, north, Infinity, north).map((run) => paths[run]!);
  }
}

function sorted(paths: Path[]): Path[][] {
  const rings = paths.map((path) => new Ring(path));
  const outlines = rings.filter(({ area }) => area > 0);
  const holes = rings.filter(({ area }) => !(area > 0));
  // With no outline at all, the writer wound its rings as GeoJSON does, and wrote no holes.
  if (outlines.length === 0 || holes.length === 0) return paths.map((path) => [path]);

  const index = indexOf(outlines.map(({ path }) => path));
  const strays = holes.filter((hole) => {
    // A hole may touch its outline at a vertex, but not along an edge.
    const [first, second = first!] = hole.path;
    const east = (first![0] + second[0]) / 2;
    const north = (first![1] + second[1]) / 2;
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

/**
 * Sorts the rings of a shape into polygons, each an outline and its holes. A shapefile lists them
 * in any order, outlines clockwise. A hole that lies in no outline is one, written the wrong way.
 */
export function polygonsOf(rings: Position[][]): Geometry {
  const polygons = rings.length === 1 ? [rings] : sorted(rings as Path[]);

  return polygons.length === 1
    ? { type: 'Polygon', coordinates: polygons[0]! }
    : { type: 'MultiPolygon', coordinates: polygons };
}
