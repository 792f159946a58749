import { zipOf } from './zip.js';

const TYPES = {
  Point: 1,
  LineString: 3,
  MultiLineString: 3,
  Polygon: 5,
  MultiPolygon: 5,
  MultiPoint: 8,
};

export const WGS_84_PRJ =
  'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]';

const ints = (values) => Buffer.from(Int32Array.from(values).buffer);
const bigEndian = (values) => ints(values).swap32();
const doubles = (values) => Buffer.from(Float64Array.from(values).buffer);

function rangeOf(positions, axis) {
  const values = positions.map((position) => position[axis]);

  return [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
}

function boxOf(positions) {
  const [[west, east], [south, north]] = [rangeOf(positions, 0), rangeOf(positions, 1)];

  return [west, south, east, north];
}

/** A shapefile's rings run the opposite way to GeoJSON's. */
function pathsOf({ type, coordinates }) {
  if (type === 'Point') return [[coordinates]];
  if (type === 'MultiLineString') return coordinates;
  if (!type.endsWith('Polygon')) return [coordinates];

  return (type === 'Polygon' ? coordinates : coordinates.flat()).map((ring) => ring.toReversed());
}

function recordOf(geometry) {
  if (!geometry) return ints([0]);

  const paths = pathsOf(geometry);
  const positions = paths.flat();
  const hasHeights = positions[0].length > 2;
  const type = ints([TYPES[geometry.type] + (hasHeights ? 10 : 0)]);
  if (geometry.type === 'Point') return Buffer.concat([type, doubles(positions[0])]);

  let start = 0;
  const starts = paths.map(({ length }) => (start += length) - length);
  const counts = geometry.type === 'MultiPoint' ? [start] : [paths.length, start, ...starts];

  return Buffer.concat([
    type,
    doubles(boxOf(positions)),
    ints(counts),
    doubles(positions.flatMap(([x, y]) => [x, y])),
    doubles(hasHeights ? [...rangeOf(positions, 2), ...positions.map(([, , z]) => z)] : []),
  ]);
}

function withHeader(body, type, box) {
  const head = bigEndian([9994, 0, 0, 0, 0, 0, 50 + body.length / 2]);

  return Buffer.concat([head, ints([1000, type]), doubles([...box, 0, 0, 0, 0]), body]);
}

function cellOf(value) {
  if (value instanceof Date) return ['D', value.toISOString().slice(0, 10).replaceAll('-', '')];
  if (typeof value === 'boolean') return ['L', value ? 'T' : 'F'];

  return [['number', 'bigint'].includes(typeof value) ? 'N' : 'C', String(value ?? '')];
}

/** Each field takes the type of its value in the first row. */
export function dbfOf(rows, encode = (text) => Buffer.from(text)) {
  const fields = Object.keys(rows[0] ?? {}).map((name) => {
    const cells = rows.map((row) => encode(cellOf(row[name])[1]));
    const width = cells.reduce((widest, { length }) => Math.max(widest, length), 1);

    return { name, type: cellOf(rows[0][name])[0], cells, width };
  });
  const start = 33 + 32 * fields.length;
  const rowBytes = fields.reduce((sum, { width }) => sum + width, 1);
  const dbf = Buffer.alloc(start + rows.length * rowBytes).fill(' ', start);
  let offset = start + 1;

  dbf[0] = 3;
  dbf.writeUInt32LE(rows.length, 4);
  dbf.writeUInt16LE(start, 8);
  dbf.writeUInt16LE(rowBytes, 10);
  dbf[start - 1] = 13;
  for (const [place, { name, type, cells, width }] of fields.entries()) {
    dbf.set(encode(name).slice(0, 10), 32 + 32 * place);
    dbf.set([type.charCodeAt(0), 0, 0, 0, 0, width, type === 'N' ? 6 : 0], 43 + 32 * place);
    cells.forEach((cell, row) => dbf.set(cell, offset + row * rowBytes));
    offset += width;
  }

  return dbf;
}

/** The files of one shapefile, by name. `prj` and `cpg` may be null. */
export function shapefileOf(
  features,
  { name = 'layer', prj = WGS_84_PRJ, cpg = 'UTF-8', encode } = {},
) {
  const records = features.map(({ geometry }) => recordOf(geometry));
  const type = records.map((record) => record.readInt32LE()).find(Boolean) ?? 0;
  const box = boxOf(features.flatMap(({ geometry }) => (geometry ? pathsOf(geometry).flat() : [])));
  const body = records.flatMap((record, at) => [bigEndian([at + 1, record.length / 2]), record]);
  const rows = features.map(({ properties }) => properties);
  let word = 50;
  const index = records.flatMap(({ length }) => [
    (word += 4 + length / 2) - 4 - length / 2,
    length / 2,
  ]);

  return {
    [`${name}.shp`]: withHeader(Buffer.concat(body), type, box),
    [`${name}.shx`]: withHeader(bigEndian(index), type, box),
    [`${name}.dbf`]: dbfOf(rows, encode),
    ...(prj && { [`${name}.prj`]: Buffer.from(prj) }),
    ...(cpg && { [`${name}.cpg`]: Buffer.from(cpg) }),
  };
}

export const zippedShapefileOf = (features, options) => zipOf(shapefileOf(features, options));
