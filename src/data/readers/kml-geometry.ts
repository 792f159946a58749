import type { Geometry, Position } from 'geojson';
import { childOf, childrenOf, textIn, type Element } from './xml.ts';

/** NaN for what is missing, which `Number` would make 0. */
export const coordinateOf = (text = '') => (text.trim() === '' ? NaN : Number(text));

function positionOf(parts: string[]): Position {
  const position = [coordinateOf(parts[0]), coordinateOf(parts[1])];
  const height = coordinateOf(parts[2]);

  // More than three numbers are several positions run together.
  if (parts[3]) return [NaN, NaN];

  return Number.isNaN(height) ? position : [...position, height];
}

/** Spaces part the positions, but people also put them after commas. */
function positionsIn(element?: Element): Position[] {
  const text = textIn(element, 'coordinates');
  if (!text) return [];

  const spaced = text.replace(/\s{2,}|[^\S ]/g, ' ');
  const tuples = spaced.replace(/ ?, | ,/g, ',').split(' ');

  return tuples.map((tuple) => positionOf(tuple.split(',')));
}

function polygonOf(element: Element): Position[][] {
  return ['outerBoundaryIs', 'innerBoundaryIs']
    .flatMap((name) => childrenOf(element, name))
    .flatMap((boundary) => childrenOf(boundary, 'LinearRing'))
    .map(positionsIn);
}

/** A path of one position has no length to draw. */
export function pathOf(positions: Position[]): Geometry {
  return positions.length === 1
    ? { type: 'Point', coordinates: positions[0]! }
    : { type: 'LineString', coordinates: positions };
}

/** One geometry of several: a Multi… one if all are of a kind. */
export function combined(parts: Geometry[]): Geometry | null {
  const [first] = parts;
  if (!first || parts.length === 1) return first ?? null;
  if (parts.some(({ type }) => type !== first.type)) {
    return { type: 'GeometryCollection', geometries: parts };
  }

  const coordinates = parts.map((part) => 'coordinates' in part && part.coordinates);

  return { type: `Multi${first.type}`, coordinates } as Geometry;
}

/** The points, lines and polygons in an element. A 3D model stands as a point. */
export function partsOf(element: Element): Geometry[] {
  switch (element.name) {
    case 'Point':
      return [{ type: 'Point', coordinates: positionsIn(element)[0] ?? [] }];
    case 'LineString':
    case 'LinearRing':
      return [{ type: 'LineString', coordinates: positionsIn(element) }];
    case 'Polygon':
      return [{ type: 'Polygon', coordinates: polygonOf(element) }];
    case 'Track': {
      // An empty one stands for a moment at which the position is not known.
      const texts = childrenOf(element, 'coord').map(({ text }) => text.trim());

      return [pathOf(texts.filter(Boolean).map((text) => positionOf(text.split(/[\s,]+/))))];
    }
    case 'Model': {
      const location = childOf(element, 'Location');
      const parts = ['longitude', 'latitude', 'altitude'].map(
        (name) => textIn(location, name) ?? '',
      );

      return [{ type: 'Point', coordinates: positionOf(parts) }];
    }
    case 'Placemark':
    case 'MultiGeometry':
    case 'MultiTrack':
      return element.children.flatMap(partsOf);
    default:
      return [];
  }
}
