/** The JTS library, whose own types are all `any`. */
import type { Geometry } from 'geojson';
import IndexedPointInAreaLocator from 'jsts/org/locationtech/jts/algorithm/locate/IndexedPointInAreaLocator.js';
import Coordinate from 'jsts/org/locationtech/jts/geom/Coordinate.js';
import GeometryFactory from 'jsts/org/locationtech/jts/geom/GeometryFactory.js';
import GeoJSONReader from 'jsts/org/locationtech/jts/io/GeoJSONReader.js';
import GeoJSONWriter from 'jsts/org/locationtech/jts/io/GeoJSONWriter.js';
import { problemOf } from '../../../errors.ts';
import { excerpt } from '../../values.ts';
import { figureOf, fileOf, type Figure } from '../engine/figure.ts';
import { invalid } from '../problems.ts';

export interface Jts {
  isEmpty(): boolean;
  isRectangle(): boolean;

  getEnvelope(): Jts;
}

/** As JTS numbers them. */
export const INTERIOR = 0;
export const EXTERIOR = 2;

const factory = new GeometryFactory();
const reader = new GeoJSONReader(factory);
const writer = new GeoJSONWriter();

function perFigure<T>(compute: (figure: Figure) => T): (figure: Figure) => T {
  const known = new WeakMap<Figure, T>();

  return (figure) => {
    if (!known.has(figure)) known.set(figure, compute(figure));

    return known.get(figure)!;
  };
}

export const isEmpty = ({ box }: Figure) => box.minX > box.maxX;

export const NOTHING: Geometry = { type: 'GeometryCollection', geometries: [] };

const jtsOf = perFigure(
  (figure) => reader.read(isEmpty(figure) ? NOTHING : figure.geometry) as Jts,
);

const locatorOf = perFigure((area) => new IndexedPointInAreaLocator(jtsOf(area)));

/** Where a position lies in a polygon, by an index of its edges. */
export function locate(area: Figure, x: number, y: number): number {
  return locatorOf(area).locate(new Coordinate(x, y));
}

export function pointOf(coordinate: unknown): Jts {
  return factory.createPoint(coordinate) as Jts;
}

/** Runs an operation of JTS, which throws for shapes that cross themselves. */
export function withJts<T>(figures: Figure[], operate: (...shapes: Jts[]) => unknown): T {
  try {
    return operate(...figures.map(jtsOf)) as T;
  } catch (error) {
    const cause = excerpt(problemOf(error).en);

    throw invalid(
      `A spatial function could not work on a geometry (${cause}). Leave out broken ones with ST_IsValid(geom), or mend them with ST_Buffer(geom, 0).`,
      `図形を処理できません（${cause}）。ST_IsValid(geom) で不正な図形を除くか、ST_Buffer(geom, 0) で修復してください。`,
    );
  }
}

export function derive(figures: Figure[], operate: (...shapes: Jts[]) => unknown): Figure {
  const shape = withJts<Jts>(figures, operate);

  return figureOf(shape.isEmpty() ? NOTHING : (writer.write(shape) as Geometry), fileOf(figures));
}
