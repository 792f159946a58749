export const WKB_TYPES = [
  ...['Geometry', 'Point', 'LineString', 'Polygon', 'MultiPoint', 'MultiLineString'],
  ...['MultiPolygon', 'GeometryCollection', 'CircularString', 'CompoundCurve', 'CurvePolygon'],
  ...['MultiCurve', 'MultiSurface', 'Curve', 'Surface', 'PolyhedralSurface', 'TIN', 'Triangle'],
];
const EWKB = { z: 0x8000_0000, m: 0x4000_0000, srid: 0x2000_0000 };

/**
 * A GeoJSON geometry as WKB. A type that GeoJSON lacks is given by its name, with `coordinates` or
 * `geometries`. `z` and `m` say what follows x and y; `srid` makes it PostGIS's extended form.
 */
export function wkbOf(geometry, { bigEndian = false, z = false, m = false, srid } = {}) {
  const dimensions = 2 + Number(z) + Number(m);
  const steps = [];
  let length = 0;

  function put(method, size, value) {
    steps.push([method, length, value]);
    length += size;
  }
  const count = (value) => put('setUint32', 4, value);
  const position = (values) => {
    for (let axis = 0; axis < dimensions; axis++) put('setFloat64', 8, values[axis] ?? NaN);
  };
  const list = (items, write) => {
    count(items.length);
    for (const item of items) write(item);
  };

  function write({ type, coordinates, geometries }, isOutermost) {
    const code = WKB_TYPES.indexOf(type);
    const hasSrid = srid && isOutermost;

    put('setUint8', 1, bigEndian ? 0 : 1);
    if (srid) count(code + (z ? EWKB.z : 0) + (m ? EWKB.m : 0) + (hasSrid ? EWKB.srid : 0));
    else count(code + (z ? 1000 : 0) + (m ? 2000 : 0));
    if (hasSrid) count(srid);

    if (geometries) list(geometries, write);
    else if (type === 'Point') position(coordinates);
    else if (type.startsWith('Multi')) {
      list(coordinates, (part) => write({ type: type.replace('Multi', ''), coordinates: part }));
    } else if (type.endsWith('String')) list(coordinates, position);
    else list(coordinates, (ring) => list(ring, position));
  }

  write(geometry, true);
  const view = new DataView(new ArrayBuffer(length));
  for (const [method, at, value] of steps) view[method](at, value, !bigEndian);

  return new Uint8Array(view.buffer);
}
