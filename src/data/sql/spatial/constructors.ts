/** Geometries from numbers and text, and back. */
import { geoJSONToWkt } from 'betterknown';
import type { Geometry, Polygon } from 'geojson';
import type { Bbox } from '../../contract.ts';
import { HALF_TURN, POLE } from '../../geometry/antimeridian.ts';
import { isGeometryType } from '../../geometry/builder.ts';
import { NOTHING } from '../../jts/jts.ts';
import { geometryOfWkt } from '../../readers/wkt.ts';
import { figureOf, type Figure } from '../engine/figure.ts';
import { callRoutine, macro, routine } from '../functions/routine.ts';
import { unconvertible } from '../problems.ts';

const WORLD: Bbox = [-HALF_TURN, -POLE, HALF_TURN, POLE];

function rectangle(west: number, south: number, east: number, north: number): Polygon {
  const ring = [
    [west, south],
    [west, north],
    [east, north],
    [east, south],
    [west, south],
  ];

  return { type: 'Polygon', coordinates: [ring] };
}

function geometryOfView([west, south, east, north]: Bbox): Geometry {
  if (west <= east) return rectangle(west, south, east, north);

  const sides = [
    rectangle(west, south, HALF_TURN, north),
    rectangle(-HALF_TURN, south, east, north),
  ];

  return { type: 'MultiPolygon', coordinates: sides.map(({ coordinates }) => coordinates) };
}

/** WKT or GeoJSON. Its coordinates may be in any system. */
export function parse(text: string): Figure {
  try {
    const geometry = text.trimStart().startsWith('{')
      ? (JSON.parse(text) as Geometry)
      : geometryOfWkt(text);
    const figure = figureOf(geometry ?? NOTHING);
    if (isGeometryType(figure.geometry.type) && !Object.values(figure.box).some(Number.isNaN))
      return figure;
  } catch {
    // Each way of being malformed gets the same error.
  }

  throw unconvertible(text, 'GEOMETRY');
}

const PARSE = routine('text -> geometry', parse);

/** A reader has turned a file's WKT or WKB into geometry already. */
const parsing = macro(1, 1, ([arg], program) =>
  arg!.type === 'geometry' ? arg! : callRoutine(program, 'ST_GeomFromText', PARSE, [arg!]),
);

export const CONSTRUCTORS = {
  ':bbox': macro(0, 0, (_, program) =>
    callRoutine(
      program,
      ':bbox',
      routine('-> geometry', () => figureOf(geometryOfView(program.setting.view ?? WORLD))),
      [],
    ),
  ),
  'st_point st_point2d st_makepoint': routine(
    'number number number? -> geometry',
    (...coordinates: number[]) => figureOf({ type: 'Point', coordinates }),
  ),
  st_makeenvelope: routine('number number number number -> geometry', (...sides: Bbox) =>
    figureOf(rectangle(...sides)),
  ),
  'st_geomfromtext st_geomfromwkb st_geomfromgeojson': parsing,
  st_aswkb: parsing,
  st_astext: routine('geometry -> text', ({ geometry }: Figure) =>
    geoJSONToWkt(geometry).replaceAll(',', ', '),
  ),
  st_asgeojson: routine('geometry -> text', ({ geometry }: Figure) => JSON.stringify(geometry)),
};
