/** Drawings as GeoJSON with simplestyle, and back. */
import type { Feature, Geometry, Position as Coordinates } from 'geojson';
import { AI_SOURCE } from '../citation.ts';
import type { Position } from '../data/contract.ts';
import type { Drawing, Kind, StoredDrawing } from './drawing.ts';

const STROKE_WIDTH = 3;
const FILL_OPACITY = 0.2;

/** What a feature says of itself. None of it has been checked. */
export type Outline = Pick<Drawing, 'kind' | 'points'> & Partial<StoredDrawing>;

export const coordinatesOf = (points: readonly Position[]) =>
  points.map(({ longitude, latitude }) => [longitude, latitude]);

function geometryOf({ kind, points }: Drawing): Geometry {
  const coordinates = coordinatesOf(points);
  if (kind === 'point' || kind === 'text') return { type: 'Point', coordinates: coordinates[0]! };

  return kind === 'polygon'
    ? { type: 'Polygon', coordinates: [[...coordinates, coordinates[0]!]] }
    : { type: 'LineString', coordinates };
}

function styleOf({ kind, color }: Drawing) {
  if (kind === 'point') return { 'marker-color': color };
  if (kind === 'text') return { 'marker-color': color, 'marker-symbol': 'text' };

  const fill = kind === 'polygon' && { fill: color, 'fill-opacity': FILL_OPACITY };

  return { stroke: color, 'stroke-width': STROKE_WIDTH, ...fill };
}

export function featureOf(drawing: Drawing): Feature {
  const { id, name, kind, created, generatedAt } = drawing;
  const stamp = generatedAt && { aiGenerated: true, dataSource: AI_SOURCE, generatedAt };

  return {
    type: 'Feature',
    geometry: geometryOf(drawing),
    properties: { name, kind, created, id, ...stamp, ...styleOf(drawing) },
  };
}

/** A geometry's single parts. Undefined stands for one with a hole, which a drawing cannot have. */
function partsOf(geometry: Geometry | null): ([Kind, Coordinates[]] | undefined)[] {
  const area = (rings: Coordinates[][]): [Kind, Coordinates[]] | undefined =>
    rings.length === 1 ? ['polygon', rings[0]!] : undefined;

  switch (geometry?.type) {
    case 'Point':
      return [['point', [geometry.coordinates]]];
    case 'MultiPoint':
      return geometry.coordinates.map((point) => ['point', [point]]);
    case 'LineString':
      return [['line', geometry.coordinates]];
    case 'MultiLineString':
      return geometry.coordinates.map((line) => ['line', line]);
    case 'Polygon':
      return [area(geometry.coordinates)];
    case 'MultiPolygon':
      return geometry.coordinates.map(area);
    case 'GeometryCollection':
      return geometry.geometries.flatMap(partsOf);
    default:
      return [undefined];
  }
}

/** One for each part of a feature; undefined for a part that cannot be a drawing. */
export function outlinesOf({ geometry, properties }: Feature): (Outline | undefined)[] {
  const text = (field: string) => {
    const value: unknown = properties?.[field];

    return ['string', 'number'].includes(typeof value) ? String(value) || undefined : undefined;
  };
  const refined: Partial<Record<string, Kind>> = { 'point text': 'text', 'line route': 'route' };

  return partsOf(geometry).map(
    (part) =>
      part && {
        kind: refined[`${part[0]} ${text('kind')}`] ?? part[0],
        points: part[1].map(([longitude, latitude]) => ({
          latitude: latitude!,
          longitude: longitude!,
        })),
        name: text('name') ?? text('名称') ?? text('title'),
        color: text('marker-color') ?? text('stroke') ?? text('fill'),
        created: text('created'),
        generatedAt: text('generatedAt'),
      },
  );
}
