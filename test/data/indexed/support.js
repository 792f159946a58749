import { feature, line, point, polygon, ring } from '../support.js';

const holed = [ring(137, 35, 138, 36), ring(137.25, 35.25, 137.5, 35.5)];
const path = ring(135, 34, 136, 35).slice(0, 3);

/** One of each kind that GeoJSON has. */
export const GEOMETRIES = [
  point(137, 35),
  line(...path),
  polygon(...holed),
  { type: 'MultiPoint', coordinates: path },
  { type: 'MultiLineString', coordinates: [path, path.toReversed()] },
  { type: 'MultiPolygon', coordinates: [holed, [ring(139, 35, 140, 36)]] },
  { type: 'GeometryCollection', geometries: [point(1, 2), polygon(...holed)] },
];

export const numbered = (geometries) => geometries.map((geometry, id) => feature(geometry, { id }));

export const geometriesOf = async (opened) =>
  (await opened.features()).map(({ geometry }) => geometry);

export const propertiesOf = async (opened) =>
  (await opened.features()).map(({ properties }) => properties);

/** The origin of Japan's plane rectangular zone VIII, EPSG:6676. */
export const ZONE_8_ORIGIN = [138.5, 36];
