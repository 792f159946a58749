/** Tables, GeoJSON lines and TopoJSON of GeoJSON features. */
import { geoJSONToWkt } from 'betterknown';
import Papa from 'papaparse';

/** The header and the rows of a table: coordinate columns for points, else WKT. */
export function rowsOf(features) {
  const fields = Object.keys(features[0].properties);
  const arePoints = features.every(({ geometry }) => geometry.type === 'Point');

  return [
    [...fields, ...(arePoints ? ['lon', 'lat'] : ['WKT'])],
    ...features.map(({ properties, geometry }) => [
      ...fields.map((field) => properties[field]),
      ...(arePoints ? geometry.coordinates.slice(0, 2) : [geoJSONToWkt(geometry)]),
    ]),
  ];
}

export const csvOf = (features) => `${Papa.unparse(rowsOf(features))}\r\n`;

export const geoJsonLinesOf = (features) =>
  features.map((feature) => `${JSON.stringify(feature)}\n`).join('');

/** Each line and ring is an arc of its own: none is shared or quantised. */
export function topoJsonOf(features) {
  const arcs = [];
  const arcsOf = (list) => (Array.isArray(list[0][0]) ? list.map(arcsOf) : [arcs.push(list) - 1]);
  const geometries = features.map(({ id, properties, geometry: { type, coordinates } }) => ({
    type,
    id,
    properties,
    ...(type.endsWith('Point') ? { coordinates } : { arcs: arcsOf(coordinates) }),
  }));
  const objects = { layer: { type: 'GeometryCollection', geometries } };

  return JSON.stringify({ type: 'Topology', objects, arcs });
}
