/** Cuts and merges lines. Clipper cuts lines too, but keeps one along a border only on some sides. */
import { boxOf, extentOf, gap, partWay, SEAM, side, TOLERANCE, TOP, touchAt } from './grid.ts';
import type { Path, Point } from './grid.ts';
import { noded } from './noding.ts';
import { holdsBox, type Region } from './region.ts';

/** A shorter piece is what rounding leaves where a line only touches a border. */
const LEAST_PIECE = 2 * TOLERANCE;

/** Joins the edges that follow one another. */
class Runs {
  readonly lines: Path[] = [];

  add(from: Point, to: Point) {
    const line = this.lines.at(-1);

    if (line?.at(-1) === from) line.push(to);
    else this.lines.push([from, to]);
  }
}

/** Where an edge meets the border, in order, and then its end. */
function stopsOn(from: Point, to: Point, region: Region): Point[] {
  const shares: number[] = [];

  for (const ring of region.near(boxOf([from, to]))) {
    ring.forEach((b, at) => {
      const a = ring.at(at - 1)!;
      const touch = touchAt(from, to, b);
      const [before, after] = [side(a, b, from), side(a, b, to)];

      if (touch !== undefined) shares.push(touch);
      if (before * after < 0 && side(from, to, a) * side(from, to, b) < 0) {
        shares.push(before / (before - after));
      }
    });
  }

  const stops: Point[] = [];

  for (const share of shares.sort((a, b) => a - b)) {
    const stop = partWay(from, to, share);

    if (Math.min(gap(stops.at(-1) ?? from, stop), gap(stop, to)) > LEAST_PIECE) stops.push(stop);
  }

  return [...stops, to];
}

/** The pieces of a line that are inside the region, its border included, or else the others. */
export function cutLine(line: Path, region: Region, keepsInside: boolean): Path[] {
  const box = boxOf(line);
  const isHeld = holdsBox(region.near(box), box);
  if (isHeld !== undefined) return isHeld === keepsInside ? [line] : [];

  const runs = new Runs();
  const least = Math.min(LEAST_PIECE, extentOf(line));
  let from = line[0]!;

  for (const end of line.slice(1)) {
    for (const to of stopsOn(from, end, region)) {
      if (region.covers(partWay(from, to, 0.5)) === keepsInside) runs.add(from, to);
      from = to;
    }
  }

  return runs.lines.filter((piece) => extentOf(piece) >= least);
}

/** Leaves out each edge that an earlier one repeats, in either direction. */
function distinct(lines: Path[]): Path[] {
  const seen = new Set<string>();
  const runs = new Runs();

  for (const line of lines) {
    line.slice(1).forEach((to, at) => {
      const from = line[at]!;
      const [a, b] = (from.x - to.x || from.y - to.y) < 0 ? [from, to] : [to, from];
      const key = `${a.x} ${a.y} ${b.x - a.x} ${b.y - a.y}`;

      if (!seen.has(key)) runs.add(from, to);
      seen.add(key);
    });
  }

  return runs.lines;
}

/** The same lines, with each stretch that they share kept once. */
export function mergedLines(lines: Path[]): Path[] {
  // Noding takes the square of the number of routes along a road, so exact repeats go first.
  const fewer = distinct(lines);
  const network = noded(fewer, false);

  return network
    ? distinct(network.routes.map((route) => route.map((at) => network.vertices[at]!)))
    : fewer;
}

/** A line that runs on past the antimeridian, cut there. */
export function wrappedLine(line: Path): Path[] {
  if (line.every(({ x }) => Math.abs(x) <= SEAM)) return [line];

  const turn = 2 * SEAM;
  const copyOf = (x: number) => Math.floor((x + SEAM) / turn);
  const moved = ({ x, y }: Point, copy: number) => ({ x: x - copy * turn, y });
  let copy = copyOf(line[0]!.x);
  const pieces = [[moved(line[0]!, copy)]];

  line.slice(1).forEach((to, at) => {
    const from = line[at]!;

    while (copy !== copyOf(to.x)) {
      const way = Math.sign(to.x - from.x);
      const x = copy * turn + way * SEAM;
      const { y } = partWay(from, to, (x - from.x) / (to.x - from.x));

      pieces.at(-1)!.push({ x: way * SEAM, y });
      pieces.push([{ x: -way * SEAM, y }]);
      copy += way;
    }
    pieces.at(-1)!.push(moved(to, copy));
  });

  return pieces.filter((piece) => extentOf(piece) > 0);
}

/** The borders of ground on the globe: no edge along a pole, nor where it goes on over the antimeridian. */
export function bordersOf(rings: Path[]): Path[] {
  const runs = new Runs();
  const onSeam: number[] = [];

  for (const ring of rings) {
    ring.forEach((to, at) => {
      const from = ring.at(at - 1)!;

      if (from.x === to.x && Math.abs(to.x) === SEAM) onSeam.push(from.y, to.y);
      else if (from.y !== to.y || Math.abs(to.y) !== TOP) runs.add(from, to);
    });
  }

  // In order, the ends pair up into the stretches that have ground on one side only.
  onSeam.sort((a, b) => a - b);
  for (let at = 0; at < onSeam.length; at += 2) {
    const [from, to] = [onSeam[at]!, onSeam[at + 1]!];

    if (to - from > LEAST_PIECE) runs.add({ x: SEAM, y: from }, { x: SEAM, y: to });
  }

  return runs.lines;
}
