import type { Geometry } from 'geojson';
import type { Column } from './attributes.ts';
import { featuresOf, type Dataset } from './dataset.ts';
import { geometryOf } from './geometry/to-geojson.ts';
import { freeName } from './readers/merge-tables.ts';
import { guarded } from './readers/spreadsheet-text.ts';
import { isEmpty, numberOf, textOf } from './values.ts';

/** Without it, Excel reads the file in the computer's own code page. */
const BOM = '\uFEFF';
/** A whole dataset as one string could pass the engine's limit on length. */
const ROWS_PER_PIECE = 1_000;

type Field = [name: string, values: Column];

function cellOf(value: unknown): string {
  const text = guarded(textOf(value));

  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function wktOf(geometry: Geometry): string {
  const written = (list: unknown[]): string => {
    if (list.length === 0) return 'EMPTY';
    if (!Array.isArray(list[0])) return list.slice(0, 3).join(' ');

    return `(${(list as unknown[][]).map(written).join(',')})`;
  };

  if (geometry.type === 'GeometryCollection') {
    const members = geometry.geometries.map(wktOf).join(',');

    return `GEOMETRYCOLLECTION ${members ? `(${members})` : 'EMPTY'}`;
  }

  const { type, coordinates } = geometry;
  const body = written(type === 'Point' && coordinates.length > 0 ? [coordinates] : coordinates);
  const hasHeights = /^\(+[^ ,]+ [^ ,]+ /.test(body);

  return `${type.toUpperCase()} ${hasHeights ? 'Z ' : ''}${body}`;
}

/** They come last, where the CSV reader prefers them to any coordinates among the attributes. */
function positionFields({ shapes }: Dataset, features: Uint32Array): Field[] {
  const geometryAt = (feature: number) =>
    shapes.isPlaced(feature) ? geometryOf(shapes.arrays, feature) : null;

  if (features.some((feature) => (geometryAt(feature)?.type ?? 'Point') !== 'Point')) {
    return [['WKT', (feature) => (shapes.isPlaced(feature) ? wktOf(geometryAt(feature)!) : null)]];
  }

  const { longitudes, latitudes, heights, vertexStart, ringStart, partStart } = shapes.arrays;
  const axis = (values: Float64Array) => (feature: number) => {
    const value = values[vertexStart[ringStart[partStart[feature]!]!]!];

    return shapes.isPlaced(feature) && !Number.isNaN(value) ? value : undefined;
  };
  const altitude: Field[] = features.some(axis(heights)) ? [['altitude', axis(heights)]] : [];

  return [...altitude, ['longitude', axis(longitudes)], ['latitude', axis(latitudes)]];
}

/** An attribute with the name of a position column is dropped if it says the same, else renamed. */
function fieldsOf(dataset: Dataset, features: Uint32Array): Field[] {
  const { attributes, ids } = dataset;
  const positions = positionFields(dataset, features);
  const names = [...attributes.fields, ...positions.map(([name]) => name)];
  const taken = new Set(names.map((name) => name.toLowerCase()));

  const own = attributes.fields.flatMap((name): Field[] => {
    const values = attributes.column(name);
    const [, position] = positions.find(([one]) => one.toLowerCase() === name.toLowerCase()) ?? [];
    if (!position) return [[name, values]];

    const agrees = (feature: number) =>
      isEmpty(values(feature)) || numberOf(values(feature)) === position(feature);
    const isTaken = (one: string) => taken.has(one.toLowerCase());

    return features.every(agrees) ? [] : [[freeName(name, isTaken), values]];
  });
  const id: Field[] = ids.length > 0 && !taken.has('id') ? [['id', (feature) => ids[feature]]] : [];

  return [...id, ...own, ...positions];
}

/** The layer's features, on the map or not, as a CSV file for Excel. No cell can run as a formula. */
export function toCsv(dataset: Dataset): Blob {
  const features = featuresOf(dataset);
  const fields = fieldsOf(dataset, features);
  const lineOf = (cells: unknown[]) => `${cells.map(cellOf).join(',')}\r\n`;
  const rowAt = (feature: number) => lineOf(fields.map(([, values]) => values(feature)));
  const pieces = [BOM, lineOf(fields.map(([name]) => name))];

  for (let first = 0; first < features.length; first += ROWS_PER_PIECE) {
    pieces.push(Array.from(features.subarray(first, first + ROWS_PER_PIECE), rowAt).join(''));
  }

  return new Blob(pieces, { type: 'text/csv;charset=utf-8' });
}
