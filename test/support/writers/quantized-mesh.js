/** Writes a tile of Quantized Mesh 1.0: a regular grid, with the extension that holds normals. */
import { EQUATORIAL_RADIUS, toVector } from '../../../src/ellipsoid.ts';

const MAX = 32767;
const NORMALS_EXTENSION = 1;

const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const length = (a) => Math.hypot(...a);
const cross = ([ax, ay, az], [bx, by, bz]) => [
  ay * bz - az * by,
  az * bx - ax * bz,
  ax * by - ay * bx,
];
const bytesOf = (Type, values) => Buffer.from(Type.from(values).buffer);
const counted = (values, count = values.length) => [
  bytesOf(Uint32Array, [count]),
  bytesOf(Uint16Array, values),
];

const zigZagDeltas = (values) =>
  values.map((value, at) => value - (values[at - 1] ?? 0)).map((d) => (d << 1) ^ (d >> 31));

function octEncoded(normal) {
  const sum = normal.reduce((total, value) => total + Math.abs(value), 0);
  const [x, y, z] = normal.map((value) => value / sum);
  const fold = (own, other) => (z >= 0 ? own : (1 - Math.abs(other)) * (own < 0 ? -1 : 1));

  return [fold(x, y), fold(y, x)].map((value) => Math.round((value * 0.5 + 0.5) * 255));
}

/** A point over the tile's middle that is under the horizon only when the whole tile is. */
function horizonPoint(center, points, highest) {
  const unit = ([x, y, z]) => [x, y, z * 1.00336].map((v) => v / length([x, y, z * 1.00336]));
  const chord = Math.max(...points.map((point) => length(minus(unit(point), unit(center)))));
  const dip = Math.acos(EQUATORIAL_RADIUS / (EQUATORIAL_RADIUS + Math.max(1, highest)));

  return unit(center).map((v) => v / Math.max(Math.cos(2 * Math.asin(chord / 2) + dip), 1e-6));
}

/** `heightAt({latitude, longitude})` is above the ellipsoid. */
export function quantizedMesh([west, south, east, north], heightAt, cells) {
  const placeOf = (column, row) => ({
    longitude: west + ((east - west) * column) / cells,
    latitude: south + ((north - south) * row) / cells,
  });
  const pointOf = (...cell) => toVector(placeOf(...cell), heightAt(placeOf(...cell)));

  // The format numbers vertices in the order in which triangles first use them.
  const numbers = new Map();
  const codes = [];
  for (let cell = 0; cell < cells * cells; cell++) {
    const first = cell + Math.floor(cell / cells);

    for (const step of [0, 1, cells + 2, 0, cells + 2, cells + 1]) {
      codes.push(numbers.size - (numbers.get(first + step) ?? numbers.size));
      if (codes.at(-1) === 0) numbers.set(first + step, numbers.size);
    }
  }

  const vertices = [...numbers.keys()].map((at) => [at % (cells + 1), (at / (cells + 1)) | 0]);
  const heights = vertices.map((cell) => heightAt(placeOf(...cell)));
  const points = vertices.map((cell) => pointOf(...cell));
  const [lowest, highest] = [Math.min(...heights), Math.max(...heights)];
  const center = pointOf(cells / 2, cells / 2);
  const radius = Math.max(...points.map((point) => length(minus(point, center))));

  const column = (values, range) =>
    bytesOf(Uint16Array, zigZagDeltas(values.map((value) => Math.round((value / range) * MAX))));
  const along = (axis) => vertices.map((cell) => cell[axis]);
  const edge = (axis, line) => along(axis).flatMap((value, at) => (value === line ? [at] : []));
  const normals = vertices.flatMap(([x, y]) =>
    octEncoded(
      cross(
        minus(pointOf(x + 0.5, y), pointOf(x - 0.5, y)),
        minus(pointOf(x, y + 0.5), pointOf(x, y - 0.5)),
      ),
    ),
  );

  return Buffer.concat([
    bytesOf(Float64Array, center),
    bytesOf(Float32Array, [lowest, highest]),
    bytesOf(Float64Array, [...center, radius, ...horizonPoint(center, points, highest)]),
    bytesOf(Uint32Array, [vertices.length]),
    column(along(0), cells),
    column(along(1), cells),
    column(
      heights.map((height) => height - lowest),
      highest - lowest || 1,
    ),
    ...counted(codes, codes.length / 3),
    ...[edge(0, 0), edge(1, 0), edge(0, cells), edge(1, cells)].flatMap((one) => counted(one)),
    Buffer.from([NORMALS_EXTENSION]),
    bytesOf(Uint32Array, [normals.length]),
    Buffer.from(normals),
  ]);
}
