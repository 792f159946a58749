import type { Geometry, Position } from 'geojson';
import { emptyBox, type Box } from '../../geometry/box.ts';
import type { ShapeArrays } from '../../geometry/shapes.ts';
import { geometryOf } from '../../geometry/to-geojson.ts';
import { invalid } from '../problems.ts';

/**
 * What the coordinates mean. A file's are longitude and latitude, even if the file was `projected`.
 * So are those that a query over layers has transformed: the function gives them as it asked.
 */
export type System = 'geographic' | 'projected' | 'flipped' | ((position: Position) => Position);

/** A geometry inside a query. A feature's is built only if its box does not settle the matter. */
export interface Figure {
  readonly geometry: Geometry;
  /** Inside out if the geometry is empty. */
  readonly box: Box;
  /** Unset if the query wrote its coordinates. */
  readonly system?: System;
  /** Set if it is a feature's. */
  readonly source?: { arrays: ShapeArrays; feature: number };
}

export function positionsOf(geometry: Geometry): Position[] {
  if (geometry.type === 'GeometryCollection') return geometry.geometries.flatMap(positionsOf);
  if (geometry.type === 'Point')
    return geometry.coordinates.length > 0 ? [geometry.coordinates] : [];
  if (geometry.type === 'MultiPolygon') return geometry.coordinates.flat(2);

  return geometry.type === 'Polygon' || geometry.type === 'MultiLineString'
    ? geometry.coordinates.flat()
    : geometry.coordinates;
}

export function extend(box: Box, x: number, y: number): void {
  box.minX = Math.min(box.minX, x);
  box.minY = Math.min(box.minY, y);
  box.maxX = Math.max(box.maxX, x);
  box.maxY = Math.max(box.maxY, y);
}

export function figureOf(geometry: Geometry, system?: System): Figure {
  const box = emptyBox();

  for (const [x, y] of positionsOf(geometry)) extend(box, x!, y!);

  return { geometry, box, system };
}

/** For a figure that is made of these. */
export function systemOf(figures: Figure[]): System | undefined {
  const systems = figures.flatMap(({ system }) => system ?? []);

  return (
    systems.find((system) => typeof system === 'function') ??
    systems.find((system) => system !== 'geographic') ??
    systems[0]
  );
}

/** For a function whose answer or argument is a length: its author would mean the file's metres. */
export function measurable(figure: Figure): Figure {
  if (figure.system !== 'projected') return figure;

  const advice = "ST_Transform(geom, 'EPSG:4326', 'EPSG:6677', always_xy := true)";

  throw invalid(
    `The file is projected, but its geometry is in degrees here, so a length or an area would be too. For metres, write ${advice} in place of geom, with the code of the file's system.`,
    `投影座標系のファイルも図形は経緯度で扱うため、長さや面積が度の単位になってしまいます。メートルで扱うには、geom の代わりに ${advice} と書き、ファイルの座標系のコードを指定してください。`,
  );
}

class FeatureFigure implements Figure {
  readonly box = emptyBox();
  readonly system: System;
  private built?: Geometry;

  constructor(readonly source: { arrays: ShapeArrays; feature: number }) {
    const { arrays, feature } = source;
    const { partStart, partBoxes } = arrays;

    this.system = arrays.wasProjected ? 'projected' : 'geographic';
    this.built = arrays.verbatim.get(feature);
    if (this.built) {
      this.box = figureOf(this.built).box;

      return;
    }

    for (let at = partStart[feature]! * 4; at < partStart[feature + 1]! * 4; at += 2) {
      extend(this.box, partBoxes[at]!, partBoxes[at + 1]!);
    }
  }

  get geometry(): Geometry {
    return (this.built ??= geometryOf(this.source.arrays, this.source.feature)!);
  }
}

export function figureOfFeature(arrays: ShapeArrays, feature: number): Figure {
  return new FeatureFigure({ arrays, feature });
}
