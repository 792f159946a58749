import { ByteWriter, geojsonToWkb, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import { boxOf } from './boxes.js';

const SIDES = ['xmin', 'ymin', 'xmax', 'ymax'];
const LIST_DEPTHS = {
  point: 0,
  linestring: 1,
  multipoint: 1,
  polygon: 2,
  multilinestring: 2,
  multipolygon: 3,
};

export const optional = (name, rest) => ({ name, repetition_type: 'OPTIONAL', ...rest });

export const structOf = (name, fields, type) => [
  optional(name, { num_children: fields.length }),
  ...fields.map((field) => optional(field, { type })),
];

/** `element` is the schema of an item, given its name. */
export const listOf = (name, element) => [
  optional(name, { num_children: 1, converted_type: 'LIST' }),
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  ...element('element'),
];

/**
 * A Parquet file of `{name, data}` columns. Each may have a `type`, or its own `schema`. `later`
 * yields the same columns with further rows.
 */
export function parquetOf(columns, { geo, notes = {}, later = [], ...options } = {}) {
  const schema = columns.flatMap(
    (column) => column.schema ?? schemaFromColumnData({ columnData: [column] }).slice(1),
  );
  const kvMetadata = Object.entries({ ...notes, ...(geo && { geo: JSON.stringify(geo) }) });
  const writer = new ByteWriter();
  const file = new ParquetWriter({
    writer,
    schema: [{ name: 'root', num_children: columns.length }, ...schema],
    kvMetadata: kvMetadata.map(([key, value]) => ({ key, value })),
    ...options,
  });

  file.write({ columnData: columns, ...options });
  for (const columnData of later) file.write({ columnData, ...options });
  file.finish();

  return Buffer.from(writer.getBuffer());
}

function nativeColumn(geometries, encoding, axes) {
  const depth = LIST_DEPTHS[encoding];
  const schemaAt = (level) => (name) =>
    level === depth ? structOf(name, axes, 'DOUBLE') : listOf(name, schemaAt(level + 1));
  const valueAt = (level) => (list) =>
    level === depth
      ? Object.fromEntries(axes.map((axis, at) => [axis, list[at] ?? NaN]))
      : list.map(valueAt(level + 1));

  return {
    data: geometries.map((geometry) => geometry && valueAt(0)(geometry.coordinates)),
    schema: schemaAt(0)('geometry'),
  };
}

function geometryColumn(geometries, encoding, axes) {
  if (encoding in LIST_DEPTHS) return nativeColumn(geometries, encoding, axes);
  if (encoding !== 'WKB') return { data: geometries, type: encoding };

  return { data: geometries.map((one) => one && geojsonToWkb(one)), type: 'BYTE_ARRAY' };
}

function coveringColumn(geometries) {
  const data = geometries.map((geometry) => {
    const [xmin, ymin, xmax, ymax] = boxOf(geometry);

    return xmin <= xmax ? { xmin, ymin, xmax, ymax } : null;
  });

  return { name: 'bbox', data, schema: structOf('bbox', SIDES, 'DOUBLE') };
}

function columnsOf(features, { encoding, axes, isCovered }) {
  const geometries = features.map(({ geometry }) => geometry);
  const fields = Object.keys(features[0]?.properties ?? {}).map((name) => ({
    name,
    data: features.map(({ properties }) => properties[name]),
  }));

  return [
    ...fields,
    { name: 'geometry', ...geometryColumn(geometries, encoding, axes) },
    ...(isCovered ? [coveringColumn(geometries)] : []),
  ];
}

/**
 * A GeoParquet file of GeoJSON features, and of the lists of them that `later` yields. `encoding`
 * is `WKB`, a GeoArrow type such as `polygon`, or Parquet's own `GEOMETRY` or `GEOGRAPHY`, which get
 * no `geo` note. `column` goes into that note.
 */
export function geoParquetOf(features, options = {}) {
  const { encoding = 'WKB', axes = ['x', 'y'], isCovered, column, later = [], ...rest } = options;
  const layout = { encoding, axes, isCovered };
  const geometry = {
    encoding,
    geometry_types: [...new Set(features.flatMap((one) => one.geometry?.type ?? []))],
    covering: isCovered && {
      bbox: Object.fromEntries(SIDES.map((side) => [side, ['bbox', side]])),
    },
    ...column,
  };
  const geo = { version: '1.1.0', primary_column: 'geometry', columns: { geometry } };

  function* laterColumns() {
    for (const list of later) yield columnsOf(list, layout);
  }

  return parquetOf(columnsOf(features, layout), {
    geo: encoding.startsWith('GEO') ? undefined : geo,
    later: laterColumns(),
    ...rest,
  });
}
