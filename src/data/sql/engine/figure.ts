import type { Geometry, Position } from 'geojson';
import type { Box } from '../../geometry/box.ts';
import type { ShapeArrays } from '../../geometry/shapes.ts';
import { geometryOf } from '../../geometry/to-geojson.ts';

/** A geometry inside a query. A feature's is built only if its box does not settle the matter. */
export interface Figure {
  readonly geometry: Geometry;
  /** Inside out if the geometry is empty. */
  readonly box: Box;
  /** It comes from a file, and so is in longitude and latitude whatever the file's own system. */
  readonly isOfFile: boolean;
}

export function positionsOf(geometry: Geometry): Position[] {
  if (geometry.type === 'GeometryCollection') return geometry.geometries.flatMap(positionsOf);
  if (geometry.type === 'Point')
    return geometry.coordinates.length > 0 ? [geometry.coordinates] : [];
  if (geometry.type === 'MultiPolygon') return geometry.coordinates.flat(2);

  return geometry.type === 'Polygon' || geometry.type === 'MultiLineString'
    ? geometry.coordinates.flat()
    : geometry.coordinates;
}

const emptyBox = (): Box => ({ minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity });

function extend(box: Box, x: number, y: number): void {
  box.minX = Math.min(box.minX, x);
  box.minY = Math.min(box.minY, y);
  box.maxX = Math.max(box.maxX, x);
  box.maxY = Math.max(box.maxY, y);
}

export function figureOf(geometry: Geometry, isOfFile = false): Figure {
  const box = emptyBox();

  for (const [x, y] of positionsOf(geometry)) extend(box, x!, y!);

  return { geometry, box, isOfFile };
}

class FeatureFigure implements Figure {
  readonly box = emptyBox();
  readonly isOfFile = true;
  private built?: Geometry;

  constructor(
    private readonly arrays: ShapeArrays,
    private readonly feature: number,
  ) {
    const { partStart, partBoxes } = arrays;

    for (let at = partStart[feature]! * 4; at < partStart[feature + 1]! * 4; at += 2) {
      extend(this.box, partBoxes[at]!, partBoxes[at + 1]!);
    }
  }

  get geometry(): Geometry {
    return (this.built ??= geometryOf(this.arrays, this.feature)!);
  }
}

export function figureOfFeature(arrays: ShapeArrays, feature: number): Figure {
  const verbatim = arrays.verbatim.get(feature);

  return verbatim ? figureOf(verbatim, true) : new FeatureFigure(arrays, feature);
}
