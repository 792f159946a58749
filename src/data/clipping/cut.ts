import { difference, intersection } from '../../clipper.ts';
import { onGrid, SEAM, type Point, type Polygon, type Ring } from './grid.ts';
import { cutLine } from './lines.ts';
import type { Pieces } from './pieces.ts';
import { polygonsOf } from './polygons.ts';
import { holdsBox, Region } from './region.ts';

/** A large polygon is indexed once, however many regions cut it. */
const regions = new WeakMap<Polygon, Region>();

/** Gives the polygon itself if all of it stays. */
function cutPolygon(polygon: Polygon, region: Region, keepsInside: boolean): Ring[] {
  if (!regions.has(polygon)) regions.set(polygon, new Region(polygon));

  const own = regions.get(polygon)!;
  const cutter = region.near(own.box);
  const isHeld = holdsBox(cutter, own.box);
  if (isHeld !== undefined) return isHeld === keepsInside ? polygon : [];

  // Each side is right within the other's box, and what they have in common lies in both boxes.
  return keepsInside ? intersection(own.near(region.box), cutter) : difference(polygon, cutter);
}

function cutPolygons(polygons: Polygon[], region: Region, keepsInside: boolean): Polygon[] {
  const kept = polygons.map((polygon) => cutPolygon(polygon, region, keepsInside));
  const isAnyCut = kept.some((rings, at) => rings.length > 0 && rings !== polygons[at]);

  // Together, since pieces of two polygons may touch.
  return isAnyCut ? polygonsOf(kept.flat()) : kept.filter(({ length }) => length > 0);
}

/** A point on the antimeridian has two longitudes. */
const covers = (region: Region, { x, y }: Point) =>
  region.covers({ x, y }) || (Math.abs(x) === SEAM && region.covers({ x: -x, y }));

/**
 * What lies inside a region, or else outside it. Points and lines on its border are inside. A piece
 * keeps its dimension, so a polygon that only touches the region leaves no line.
 */
export function cut(
  { points, lines, polygons }: Pieces,
  region: Region,
  keepsInside: boolean,
): Pieces {
  return {
    points: points.filter(([x, y]) => covers(region, onGrid(x!, y!)) === keepsInside),
    lines: lines.flatMap((line) => cutLine(line, region, keepsInside)),
    polygons: cutPolygons(polygons, region, keepsInside),
  };
}
