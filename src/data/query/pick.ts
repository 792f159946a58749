import type { FeatureRef, Position } from '../contract.ts';
import { TURN } from '../geometry/antimeridian.ts';
import { isInside } from '../geometry/interior.ts';
import { EQUATOR_METERS, latitudeAt, mercatorY, RADIANS_PER_DEGREE } from '../geometry/mercator.ts';
import { Path, type Frame } from '../geometry/path.ts';
import { POLYGON, type Shapes } from '../geometry/shapes.ts';
import { reachOf } from '../style/ink.ts';
import { looksOf, paintedInks, type Layer, type Looks } from '../style/looks.ts';

/** How far a click may miss, in px. */
const TOLERANCE = 5;

const path = new Path();

/** The distance from a frame's origin to the nearest edge or vertex of a part. */
function gapTo(shapes: Shapes, part: number, frame: Frame): number {
  const { ringStart } = shapes.arrays;
  let least = Infinity;

  for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
    least = Math.min(least, path.trace(shapes, ring, frame).distanceTo(0, 0));
  }

  return least;
}

interface Hit {
  index: number;
  /** How far the position is from the paint, in px. */
  miss: number;
  isPolygon: boolean;
}

/** A layer's features at or near a position, from the top down. */
function hitsIn(shapes: Shapes, looks: Looks, at: Position, worldPixels: number): Hit[] {
  const { longitude, latitude } = at;
  const { partKinds, partFeatures } = shapes.arrays;
  const y = mercatorY(latitude);
  const reach = (looks.reach + TOLERANCE) / worldPixels;
  const hits: Hit[] = [];
  const box = {
    minX: longitude - Math.min(reach, 1) * TURN,
    maxX: longitude + Math.min(reach, 1) * TURN,
    minY: latitudeAt(y + reach),
    maxY: latitudeAt(y - reach),
  };

  for (const { shift, parts } of shapes.partsIn(box)) {
    const x = longitude - shift;
    const scaleX = worldPixels / TURN;
    const frame = { scaleX, offsetX: -x * scaleX, scaleY: worldPixels, offsetY: -y * worldPixels };

    for (const part of parts) {
      const index = partFeatures[part]!;
      const inks = paintedInks(looks, index, partKinds[part]!);
      if (inks.length === 0) continue;

      const isPolygon = partKinds[part] === POLYGON;
      const isFilled = inks.some(({ fill, marks }) => fill.a > 0 || marks?.at === 'inside');
      const isCovered = isFilled && isInside(shapes, part, shapes.mercatorYs, x, y);
      const painted = Math.max(...inks.map(reachOf));
      const miss = isCovered ? 0 : Math.max(gapTo(shapes, part, frame) - painted, 0);
      if (miss <= TOLERANCE) hits.push({ index, miss, isPolygon });
    }
  }

  return hits.sort((a, b) => b.index - a.index);
}

/**
 * The topmost feature painted at a position. Lines and dots are hard to hit, so a near miss of one
 * beats a polygon under it. A near miss of a polygon counts only where nothing is hit.
 */
export function pick(layers: Layer[], at: Position, metersPerPixel: number): FeatureRef | null {
  const worldPixels =
    (EQUATOR_METERS * Math.cos(at.latitude * RADIANS_PER_DEGREE)) / metersPerPixel;
  const hits = layers.flatMap((layer) =>
    hitsIn(layer.dataset.shapes, looksOf(layer, metersPerPixel), at, worldPixels).map((hit) => ({
      ...hit,
      key: layer.key,
    })),
  );

  const top = hits.find(({ miss }) => miss === 0);
  const above = top ? hits.slice(0, hits.indexOf(top)).filter((hit) => !hit.isPolygon) : hits;
  const best = top && !top.isPolygon ? top : (above.sort((a, b) => a.miss - b.miss)[0] ?? top);

  return best ? { key: best.key, index: best.index } : null;
}
