/** Distances along a path, measured from its start, so that dashes and marks meet across tiles. */
import type { Box } from '../geometry/box.ts';
import type { Path } from '../geometry/path.ts';
import type { Marks } from '../style/ink.ts';

/** At a sharp corner, an offset line comes no farther from its vertex than this many offsets. */
const MAX_MITER = 2;

export interface Place {
  x: number;
  y: number;
  /** Of the path there, in radians. */
  angle: number;
}

/** The piece of one edge that lies in a box. */
export interface Stretch extends Place {
  /** From the start of the path. */
  distance: number;
  length: number;
  /** It begins where the one before it ended. */
  isJoined: boolean;
}

/** Liang and Barsky's clipping, of each edge. */
export function* stretchesIn(path: Path, box: Box): Generator<Stretch> {
  const xs = path.xs.values;
  const ys = path.ys.values;
  let distance = 0;
  let isJoined = false;

  for (let at = 1; at < path.length; at++) {
    const [x, y] = [xs[at - 1]!, ys[at - 1]!];
    const [across, down] = [xs[at]! - x, ys[at]! - y];
    const length = Math.hypot(across, down);
    if (length === 0) continue;

    const [left, right] = [(box.minX - x) / across, (box.maxX - x) / across];
    const [top, bottom] = [(box.minY - y) / down, (box.maxY - y) / down];
    const from = Math.max(0, Math.min(left, right), Math.min(top, bottom));
    const to = Math.min(1, Math.max(left, right), Math.max(top, bottom));

    if (from < to) {
      yield {
        x: x + from * across,
        y: y + from * down,
        angle: Math.atan2(down, across),
        distance: distance + from * length,
        length: (to - from) * length,
        isJoined,
      };
    }
    isJoined = from < to && to === 1;
    distance += length;
  }
}

export function placeOn({ x, y, angle }: Place, along: number): Place {
  return { x: x + along * Math.cos(angle), y: y + along * Math.sin(angle), angle };
}

function lengthOf({ xs, ys, length }: Path): number {
  let sum = 0;

  for (let at = 1; at < length; at++) {
    sum += Math.hypot(xs.values[at]! - xs.values[at - 1]!, ys.values[at]! - ys.values[at - 1]!);
  }

  return sum;
}

/** Where a path's marks fall within a box. `ratio` is the path's units to the CSS pixel. */
export function* placesOn(path: Path, box: Box, marks: Marks, ratio: number): Generator<Place> {
  const total = lengthOf(path);
  const { at } = marks;
  const step = typeof at === 'number' ? at * ratio : Infinity;
  const start = at === 'last' ? total : at === 'middle' ? total / 2 : (marks.start ?? 0) * ratio;
  const slack = total * 1e-9;

  for (const stretch of stretchesIn(path, box)) {
    const { distance, length } = stretch;
    const isLast = distance + length >= total - slack;
    const end = distance + length + (isLast ? slack : 0);

    if (at === 'vertices') {
      // One that the box's edge made is out of sight.
      yield stretch;
      if (isLast) yield placeOn(stretch, length);
      continue;
    }

    const skipped = distance > start ? Math.ceil((distance - start) / step) * step : 0;
    // With a single mark that is behind us, `skipped` is NaN, and so nothing is given.
    for (let next = start + skipped; next < end; next += step) {
      yield placeOn(stretch, next - distance);
    }
  }
}

/** Positive for a ring whose inside is on its right, with y running down. */
export function windingOf({ xs, ys, length }: Path): number {
  let twice = 0;

  for (let at = 1; at < length; at++) {
    twice += (xs.values[at - 1]! - xs.values[at]!) * (ys.values[at]! + ys.values[at - 1]!);
  }

  return Math.sign(twice);
}

/** Moves a path to its right. */
export function shift(path: Path, offset: number, isClosed: boolean): void {
  const xs = path.xs.values;
  const ys = path.ys.values;
  const angles = Array.from({ length: path.length - 1 }, (_, at) =>
    Math.atan2(ys[at + 1]! - ys[at]!, xs[at + 1]! - xs[at]!),
  );
  if (angles.length === 0) return;

  for (let at = 0; at < path.length; at++) {
    const before = angles[at - 1] ?? angles.at(isClosed ? -1 : 0)!;
    const after = angles[at] ?? angles.at(isClosed ? 0 : -1)!;
    const turn = Math.atan2(Math.sin(after - before), Math.cos(after - before));
    const reach = offset * Math.min(1 / Math.cos(turn / 2), MAX_MITER);

    xs[at]! -= reach * Math.sin(before + turn / 2);
    ys[at]! += reach * Math.cos(before + turn / 2);
  }
}
