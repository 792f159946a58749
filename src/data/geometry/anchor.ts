import { wrapLongitude } from '../../ellipsoid.ts';
import type { Position } from '../contract.ts';
import { TURN } from './antimeridian.ts';
import type { Box } from './box.ts';
import { crossings } from './interior.ts';
import { latitudeAt, mercatorY } from './mercator.ts';
import { Path, type Frame } from './path.ts';
import { LINE, POINT, POLYGON, type Shapes } from './shapes.ts';

/** Where a polygon is cut in search of room, as shares of its height. */
const CUTS = [0.5, 0.4, 0.6, 0.3, 0.7, 0.15, 0.85, 0.03, 0.97];
/** Keeps longitudes, and gives y the same scale. */
const CONFORMAL: Frame = { scaleX: 1, offsetX: 0, scaleY: TURN, offsetY: 0 };

const path = new Path();

function position(longitude: number, latitude: number): Position {
  return { latitude, longitude: wrapLongitude(longitude) };
}

function firstVertex({ arrays }: Shapes, part: number): Position {
  const vertex = arrays.vertexStart[arrays.ringStart[part]!]!;

  return position(arrays.longitudes[vertex]!, arrays.latitudes[vertex]!);
}

/** The middle of a wide stretch of the inside, near the middle of the polygon's height. */
function insidePolygon(shapes: Shapes, part: number, view: Box): Position | null {
  const box = shapes.partBox(part);
  const top = mercatorY(Math.min(box.maxY, view.maxY));
  const bottom = mercatorY(Math.max(box.minY, view.minY));
  const ys = shapes.mercatorYsOf(part);
  let best: Position | null = null;
  let bestRoom = 0;

  for (const share of CUTS) {
    const y = top + share * (bottom - top);
    const xs = crossings(shapes, part, ys, y);

    for (let at = 0; at < xs.length; at += 2) {
      const west = Math.max(xs[at]!, view.minX);
      const east = Math.min(xs[at + 1]!, view.maxX);
      const room = (east - west) * Math.min(share, 1 - share);
      if (room <= bestRoom) continue;

      bestRoom = room;
      best = position((west + east) / 2, latitudeAt(y));
    }
  }

  return best;
}

/** The point halfway along what is in view of a line. */
function alongLine(shapes: Shapes, part: number, view: Box): Position | null {
  const box = { ...view, minY: mercatorY(view.maxY) * TURN, maxY: mercatorY(view.minY) * TURN };

  path.trace(shapes, shapes.arrays.ringStart[part]!, CONFORMAL).clip(box, false);

  const xs = path.xs.view();
  const ys = path.ys.view();
  const lengths = xs.subarray(1).map((x, from) => {
    const y = ys[from + 1]!;
    const isClippedAway =
      (x === xs[from] && (x === box.minX || x === box.maxX)) ||
      (y === ys[from] && (y === box.minY || y === box.maxY));

    return isClippedAway ? 0 : Math.hypot(x - xs[from]!, y - ys[from]!);
  });

  let remaining = lengths.reduce((sum, length) => sum + length, 0) / 2;
  for (const [from, length] of lengths.entries()) {
    if (length > 0 && remaining <= length) {
      const between = (values: Float64Array) =>
        values[from]! + (remaining / length) * (values[from + 1]! - values[from]!);

      return position(between(xs), latitudeAt(between(ys) / TURN));
    }
    remaining -= length;
  }

  return null;
}

/** A position on a part and inside a box that its bounds meet, if one is found. */
export function anchorInView(shapes: Shapes, part: number, view: Box): Position | null {
  const kind = shapes.arrays.partKinds[part];
  if (kind === POINT) return firstVertex(shapes, part);

  return kind === LINE ? alongLine(shapes, part, view) : insidePolygon(shapes, part, view);
}

/** How much of a view a part's bounds take up, in degrees of width plus height. */
export function prominence({ arrays }: Shapes, part: number, view: Box): number {
  const boxes = arrays.partBoxes;
  const at = part * 4;
  const width = Math.min(boxes[at + 2]!, view.maxX) - Math.max(boxes[at]!, view.minX);
  const height = Math.min(boxes[at + 3]!, view.maxY) - Math.max(boxes[at + 1]!, view.minY);

  return arrays.partKinds[part] === POLYGON ? 2 * Math.sqrt(width * height) : width + height;
}

const EVERYWHERE: Box = { minX: -Infinity, minY: -Infinity, maxX: Infinity, maxY: Infinity };

export function largestPart(shapes: Shapes, feature: number): number {
  const { partStart } = shapes.arrays;
  let largest = partStart[feature]!;

  for (let part = largest + 1; part < partStart[feature + 1]!; part++) {
    if (prominence(shapes, part, EVERYWHERE) > prominence(shapes, largest, EVERYWHERE)) {
      largest = part;
    }
  }

  return largest;
}

/** A position on the largest part of a placed feature. */
export function anchorOf(shapes: Shapes, feature: number): Position {
  const largest = largestPart(shapes, feature);

  return anchorInView(shapes, largest, EVERYWHERE) ?? firstVertex(shapes, largest);
}
