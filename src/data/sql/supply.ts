/** Gives the query worker a dataset piece by piece. */
import { fold } from '../../text.ts';
import type { Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import type { ColumnKey, Need, Outline, Supply } from './job.ts';
import { pack } from './packed.ts';

/** What DuckDB calls the geometry of a file that has no name for it. */
const DEFAULT_GEOMETRY_NAME = 'geom';

export function outlineOf(dataset: Dataset, id: number): Outline {
  const { shapes, attributes, geometryName, isSheet = false } = dataset;
  const isImplied = isSheet && geometryName === undefined;

  return {
    id,
    rowCount: shapes.featureTotal,
    fields: attributes.fields,
    geometry:
      isImplied && shapes.partTotal === 0
        ? undefined
        : { name: geometryName ?? DEFAULT_GEOMETRY_NAME, isImplied },
    hasIds: dataset.ids.length > 0,
    isPart: dataset.part !== undefined,
  };
}

/** Every layer has a column `geometry`. A field of that name gives way to it. */
export function asLayer(outline: Outline): Outline {
  return {
    ...outline,
    fields: outline.fields.map((field) => (fold(field) === 'geometry' ? `${field}_1` : field)),
    geometry: { name: 'geometry', isImplied: false },
  };
}

/** As in DuckDB and QGIS, a sheet's blank cell is NULL. */
export function columnOf({ attributes, ids, shapes, isSheet }: Dataset, key: ColumnKey): Column {
  if (key === 'id') return (feature) => ids[feature];
  if (key === 'placed')
    return (feature) => shapes.arrays.partStart[feature + 1]! > shapes.arrays.partStart[feature]!;

  const column = attributes.column(attributes.fields[key]!);
  if (!isSheet) return column;

  return (feature) => {
    const value = column(feature);

    return value === '' ? null : value;
  };
}

export function supplyOf(dataset: Dataset, { id, key }: Need): Supply {
  return key === 'shapes'
    ? { id, key, shapes: dataset.shapes.arrays }
    : { id, key, values: pack(columnOf(dataset, key), dataset.shapes.featureTotal) };
}
