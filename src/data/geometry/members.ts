/** Takes GeoJSON geometries apart. */
import type { Geometry, LineString, Point, Polygon, Position } from 'geojson';

type Simple = Point | LineString | Polygon;

/** The members of a collection or a Multi… geometry; any other is its own only member. */
export function membersOf(geometry: Geometry): Geometry[] {
  if (geometry.type === 'GeometryCollection') return geometry.geometries;
  if (!geometry.type.startsWith('Multi')) return [geometry];

  const type = geometry.type.slice('Multi'.length);

  return geometry.coordinates.map((coordinates) => ({ type, coordinates }) as Simple);
}

export function partsOf(geometry: Geometry): Simple[] {
  return geometry.type === 'GeometryCollection'
    ? geometry.geometries.flatMap(partsOf)
    : (membersOf(geometry) as Simple[]);
}

export const linesOf = (geometry: Geometry) =>
  partsOf(geometry).flatMap((part) => (part.type === 'LineString' ? [part.coordinates] : []));

export const polygonsOf = (geometry: Geometry) =>
  partsOf(geometry).flatMap((part) => (part.type === 'Polygon' ? [part.coordinates] : []));

export function collect(geometries: Geometry[]): Geometry {
  const type = geometries[0]?.type ?? '';
  const isUniform =
    /^(Point|LineString|Polygon)$/.test(type) && geometries.every((member) => member.type === type);
  if (!isUniform) return { type: 'GeometryCollection', geometries };

  return {
    type: `Multi${type}`,
    coordinates: (geometries as Simple[]).map(({ coordinates }) => coordinates),
  } as Geometry;
}

/** The same geometry with each x and y changed. */
export function moved(geometry: Geometry, move: (x: number, y: number) => Position): Geometry {
  if (geometry.type === 'GeometryCollection') {
    return {
      type: geometry.type,
      geometries: geometry.geometries.map((member) => moved(member, move)),
    };
  }

  const change = (list: unknown[]): unknown[] =>
    typeof list[0] === 'number'
      ? [...move(list[0], list[1] as number), ...list.slice(2)]
      : (list as unknown[][]).map(change);

  return { type: geometry.type, coordinates: change(geometry.coordinates) } as Geometry;
}
