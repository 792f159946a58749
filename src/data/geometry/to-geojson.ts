import type { Geometry, Position } from 'geojson';
import { LINE, POINT, type ShapeArrays } from './shapes.ts';

const TYPE_NAMES = ['Point', 'LineString', 'Polygon'];

function range(starts: Uint32Array, owner: number): number[] {
  const first = starts[owner]!;

  return Array.from({ length: starts[owner + 1]! - first }, (_, offset) => first + offset);
}

function positionOf({ longitudes, latitudes, heights }: ShapeArrays, vertex: number): Position {
  const position = [longitudes[vertex]!, latitudes[vertex]!];
  const height = heights[vertex] ?? NaN;

  return Number.isNaN(height) ? position : [...position, height];
}

function coordinatesOf(arrays: ShapeArrays, part: number) {
  const kind = arrays.partKinds[part];
  const rings = range(arrays.ringStart, part).map((ring) =>
    range(arrays.vertexStart, ring).map((vertex) => positionOf(arrays, vertex)),
  );

  if (kind === POINT) return rings[0]![0];

  return kind === LINE ? rings[0] : rings;
}

/** A feature's geometry as it was read. */
export function geometryOf(arrays: ShapeArrays, feature: number): Geometry | null {
  const verbatim = arrays.verbatim.get(feature);
  if (verbatim) return verbatim;

  const parts = range(arrays.partStart, feature);
  if (parts.length === 0) return null;

  const type = TYPE_NAMES[arrays.partKinds[parts[0]!]!]!;
  const coordinates = parts.map((part) => coordinatesOf(arrays, part));

  return (
    arrays.isMulti[feature]
      ? { type: `Multi${type}`, coordinates }
      : { type, coordinates: coordinates[0] }
  ) as Geometry;
}
