import type { Geometry } from 'geojson';
import { bufferBy } from '../clipping/buffer.ts';
import { geometryOfPieces, noPieces, piecesOfGeometry } from '../clipping/pieces.ts';
import { polygonsOf } from '../clipping/polygons.ts';

/**
 * The ground within a geodesic distance of a geometry in degrees, or an empty collection. A negative
 * distance shrinks polygons, and zero mends them. The caller keeps it within `MAX_BUFFER_METERS`.
 */
export function buffer(geometry: Geometry, meters: number, quarterSegments?: number): Geometry {
  const pieces = piecesOfGeometry(geometry);
  const polygons =
    meters === 0 ? pieces.polygons : polygonsOf(bufferBy(meters, quarterSegments)(pieces));

  return geometryOfPieces({ ...noPieces(), polygons });
}
