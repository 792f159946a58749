/** The JTS library, whose own types are all `any`. It works in the plane. */
import type { Geometry } from 'geojson';
import IndexedPointInAreaLocator from 'jsts/org/locationtech/jts/algorithm/locate/IndexedPointInAreaLocator.js';
import Coordinate from 'jsts/org/locationtech/jts/geom/Coordinate.js';
import GeometryFactory from 'jsts/org/locationtech/jts/geom/GeometryFactory.js';
import GeoJSONReader from 'jsts/org/locationtech/jts/io/GeoJSONReader.js';
import GeoJSONWriter from 'jsts/org/locationtech/jts/io/GeoJSONWriter.js';

export interface Jts {
  isEmpty(): boolean;
  isRectangle(): boolean;

  getEnvelope(): Jts;
}

/** As JTS numbers them. */
export const INTERIOR = 0;
export const EXTERIOR = 2;

export const NOTHING: Geometry = { type: 'GeometryCollection', geometries: [] };

const factory = new GeometryFactory();
const reader = new GeoJSONReader(factory);
const writer = new GeoJSONWriter();

/** Throws for a ring that is open or too short. */
export const toJts = (geometry: Geometry) => reader.read(geometry) as Jts;

export const fromJts = (shape: Jts) =>
  shape.isEmpty() ? NOTHING : (writer.write(shape) as Geometry);

export const pointOf = (coordinate: unknown) => factory.createPoint(coordinate) as Jts;

/** Tells where positions lie in a polygon, by an index of its edges. */
export function locatorOf(area: Jts): (x: number, y: number) => number {
  const locator = new IndexedPointInAreaLocator(area);

  return (x, y) => locator.locate(new Coordinate(x, y));
}
