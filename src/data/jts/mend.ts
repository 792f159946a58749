import type { Geometry } from 'geojson';
import { geometryOfPieces, piecesOfGeometry } from '../clipping/pieces.ts';

/** A geometry in degrees as JTS can take it: its polygons are valid, and cover what the map paints. */
export const mended = (geometry: Geometry) => geometryOfPieces(piecesOfGeometry(geometry));
