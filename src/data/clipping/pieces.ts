/** A feature's geometry on the grid: valid, and within -180° to 180°. */
import type { Geometry, Position } from 'geojson';
import { painted } from '../../clipper.ts';
import { ShapesBuilder } from '../geometry/builder.ts';
import { total } from '../geometry/measures.ts';
import { collect } from '../geometry/members.ts';
import { LINE, POINT, type ShapeArrays } from '../geometry/shapes.ts';
import { boxOf, closed, edgeMeets, extentOf, onGrid, positionOf } from './grid.ts';
import { side, signedArea, TOLERANCE } from './grid.ts';
import type { Path, Polygon, Ring } from './grid.ts';
import { wrappedLine } from './lines.ts';
import { polygonsOf } from './polygons.ts';
import { indexOf } from './region.ts';
import { patchOf, unite, wrapped } from './unions.ts';

/** Up to so many vertices, trying each pair of edges is quicker than a sweep. */
const SMALL_RING = 40;

export interface Pieces {
  /** As they were read: a point is never moved, so it needs no grid. */
  points: Position[];
  lines: Path[];
  /** They do not overlap. */
  polygons: Polygon[];
}

/** `mended`: its rings were no valid polygon. `collapsed`: one of its polygons has no area. */
export type Flaw = 'mended' | 'collapsed';

export const noPieces = (): Pieces => ({ points: [], lines: [], polygons: [] });

export const isEmpty = ({ points, lines, polygons }: Pieces) =>
  points.length + lines.length + polygons.length === 0;

function pathsOf({ longitudes, latitudes, ringStart, vertexStart }: ShapeArrays, part: number) {
  const paths: Path[] = [];

  for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
    const path: Path = [];

    for (let vertex = vertexStart[ring]!; vertex < vertexStart[ring + 1]!; vertex++) {
      path.push(onGrid(longitudes[vertex]!, latitudes[vertex]!));
    }
    paths.push(path);
  }

  return paths;
}

/** True only of a ring that neither crosses nor touches itself. */
function isSmallAndSimple(ring: Ring): boolean {
  if (ring.length > SMALL_RING || signedArea(ring) === 0) return false;

  return ring.every((b, at) => {
    const a = ring.at(at - 1)!;
    const box = boxOf([a, b]);

    for (let other = at + 2; other < ring.length - (at === 0 ? 1 : 0); other++) {
      const [c, d] = [ring[other - 1]!, ring[other]!];
      if (!edgeMeets(c, d, box)) continue;
      if (side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) <= 0) return false;
    }

    return true;
  });
}

const netArea = (rings: Ring[]) => total(rings.map(signedArea));

/** Whether two sets of rings differ in area by more than rounding explains. */
const differ = (given: Ring[], made: Polygon[]) =>
  Math.abs(netArea(given) - netArea(made.flat())) > TOLERANCE * total(given.map(extentOf));

function polygonsOfPart(paths: Path[], note: (flaw: Flaw) => void): Polygon[] {
  const rings = paths.map((path, at) => {
    const ring = path.slice(0, -1);

    return signedArea(ring) > 0 === (at === 0) ? ring : ring.reverse();
  });
  const isPlain = rings.length === 1 && isSmallAndSimple(rings[0]!);
  const polygons = isPlain ? [rings] : polygonsOf(painted(rings));

  if (polygons.length === 0) note('collapsed');
  else if (polygons.length > 1 || polygons[0]!.length !== rings.length) note('mended');
  else if (!isPlain && differ(rings, polygons)) note('mended');

  const cut = wrapped(polygons.flat());

  return cut ? polygonsOf(cut) : polygons;
}

/** The ground that polygons cover. One whose box meets no other's stays as it is. */
export function dissolved(polygons: Polygon[]): Polygon[] {
  if (polygons.length < 2) return polygons;

  const boxes = polygons.map(([outline]) => boxOf(outline!));
  const search = indexOf(boxes);
  const alone: Polygon[] = [];
  const crowded: Polygon[] = [];

  polygons.forEach((polygon, at) =>
    (search(boxes[at]!).length > 1 ? crowded : alone).push(polygon),
  );

  return alone.concat(polygonsOf(unite(crowded.map(patchOf))));
}

export function piecesOf(arrays: ShapeArrays, feature: number, note: (flaw: Flaw) => void): Pieces {
  const { partStart, partKinds, ringStart, vertexStart, longitudes, latitudes, heights } = arrays;
  const { points, lines, polygons: parts } = noPieces();

  for (let part = partStart[feature]!; part < partStart[feature + 1]!; part++) {
    if (partKinds[part] === POINT) {
      const vertex = vertexStart[ringStart[part]!]!;
      const height = heights[vertex] ?? NaN;

      points.push([longitudes[vertex]!, latitudes[vertex]!, ...(isNaN(height) ? [] : [height])]);
    } else if (partKinds[part] === LINE) {
      for (const line of wrappedLine(pathsOf(arrays, part)[0]!)) lines.push(line);
    } else {
      for (const polygon of polygonsOfPart(pathsOf(arrays, part), note)) parts.push(polygon);
    }
  }

  const polygons = dissolved(parts);

  if (parts.length > 1 && differ(parts.flat(), polygons)) note('mended');

  return { points, lines, polygons };
}

export function piecesOfGeometry(geometry: Geometry): Pieces {
  const builder = new ShapesBuilder();

  builder.add(geometry);

  return piecesOf(builder.finish().arrays, 0, () => {});
}

/** With no pieces, an empty collection. */
export function geometryOfPieces({ points, lines, polygons }: Pieces): Geometry {
  const parts = [
    ...polygons.map((rings): Geometry => {
      return { type: 'Polygon', coordinates: rings.map((ring) => closed(ring).map(positionOf)) };
    }),
    ...lines.map((line): Geometry => ({ type: 'LineString', coordinates: line.map(positionOf) })),
    ...points.map((coordinates): Geometry => ({ type: 'Point', coordinates })),
  ];

  return parts.length === 1 ? parts[0]! : collect(parts);
}
