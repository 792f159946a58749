/** Coordinates, lengths and areas: in the plane, and on the earth. */
import type { Geometry, Position } from 'geojson';
import { radians } from '../../../ellipsoid.ts';
import { POLE } from '../../geometry/antimeridian.ts';
import {
  along,
  areaBy,
  earthArea,
  earthGap,
  earthLength,
  earthPerimeter,
  total,
  type Gap,
} from '../../geometry/measures.ts';
import { linesOf, membersOf, moved, partsOf, polygonsOf } from '../../geometry/members.ts';
import { measurable, positionsOf, type Figure } from '../engine/figure.ts';
import { callRoutine, macro, routine, type Routine } from '../functions/routine.ts';
import { invalid } from '../problems.ts';
import { termNamed } from '../translate/scope.ts';

/** DuckDB's sphere. */
const SPHERE_RADIUS = 6_371_000;
const QGIS_TYPES = { Point: 'Point', LineString: 'Line', Polygon: 'Polygon' };

const planeGap: Gap = ([x0, y0], [x1, y1]) => Math.hypot(x1! - x0!, y1! - y0!);

const sphereGap: Gap = ([x0, y0], [x1, y1]) => {
  const haversine = (degrees: number) => Math.sin(radians(degrees) / 2) ** 2;
  const sum =
    haversine(y1! - y0!) + Math.cos(radians(y0!)) * Math.cos(radians(y1!)) * haversine(x1! - x0!);

  return 2 * SPHERE_RADIUS * Math.asin(Math.sqrt(Math.min(sum, 1)));
};

/** The sum of the triangles that fan out from the first vertex. */
function planeRingArea(ring: Position[]): number {
  const [x = 0, y = 0] = ring[0] ?? [];
  const crosses = ring.slice(1).map(([x1, y1], from) => {
    const [x0, y0] = ring[from]!;

    return (x0! - x) * (y1! - y) - (x1! - x) * (y0! - y);
  });

  return total(crosses) / 2;
}

function positionOf(geometry: Geometry): Position {
  if (geometry.type === 'Point') return geometry.coordinates;

  throw invalid(
    `A function for points was given a ${geometry.type}. Use ST_Centroid(geom).`,
    `点を扱う関数に ${geometry.type} が渡されました。ST_Centroid(geom) を使ってください。`,
  );
}

/** DuckDB's functions for the earth take the latitude as x. */
function latitudeFirst({ geometry, box }: Figure): Geometry {
  if (box.minX >= -POLE && box.maxX <= POLE) return moved(geometry, (x, y) => [y, x]);

  throw invalid(
    "DuckDB's …_Sphere and …_Spheroid functions take the latitude first. Wrap the geometry in ST_FlipCoordinates(…). ST_DistanceSphere takes the longitude first.",
    'DuckDB の …_Sphere、…_Spheroid 関数には緯度・経度の順で渡します。図形を ST_FlipCoordinates(…) で囲んでください。ST_DistanceSphere なら経度・緯度の順で使えます。',
  );
}

const asGiven = ({ geometry }: Figure) => geometry;
const inOwnUnits = (figure: Figure) => measurable(figure).geometry;
const measure = (of: (geometry: Geometry) => number | undefined, read = asGiven) =>
  routine('geometry -> number', (figure: Figure) => of(read(figure)));
const between = (gap: Gap, read: typeof asGiven) => (a: Figure, b: Figure) =>
  gap(positionOf(read(a)), positionOf(read(b)));
const distance = (gap: Gap, read = asGiven) =>
  routine('geometry geometry -> number', between(gap, read));
const edge = (side: keyof Figure['box']) =>
  routine('geometry -> number', ({ box }: Figure) =>
    Number.isFinite(box[side]) ? box[side] : null,
  );
const counting = (count: (geometry: Geometry) => number) =>
  routine('geometry -> integer', ({ geometry }: Figure) => count(geometry));

/** QGIS's values of the feature itself. */
function ofFeature(routines: Record<string, Routine>) {
  const entries = Object.entries(routines).map(([name, meaning]) => {
    return [
      name,
      macro(0, 0, (_, program, scope) =>
        callRoutine(program, name, meaning, [termNamed(scope, 'geometry')]),
      ),
    ] as const;
  });

  return Object.fromEntries(entries);
}

const X = measure((geometry) => positionOf(geometry)[0]);
const Y = measure((geometry) => positionOf(geometry)[1]);

export const MEASURES = {
  'st_x x': X,
  'st_y y': Y,
  st_z: measure((geometry) => positionOf(geometry)[2]),
  st_xmin: edge('minX'),
  st_ymin: edge('minY'),
  st_xmax: edge('maxX'),
  st_ymax: edge('maxY'),
  'st_npoints st_numpoints': counting((geometry) => positionsOf(geometry).length),
  'st_ngeometries st_numgeometries': counting((geometry) => membersOf(geometry).length),
  st_geometrytype: routine('geometry -> text', ({ geometry }: Figure) =>
    geometry.type.toUpperCase(),
  ),

  st_area: measure(areaBy(planeRingArea), inOwnUnits),
  st_length: measure((geometry) => along(linesOf(geometry), planeGap), inOwnUnits),
  st_perimeter: measure((geometry) => along(polygonsOf(geometry).flat(), planeGap), inOwnUnits),

  st_area_spheroid: measure(earthArea, latitudeFirst),
  st_length_spheroid: measure(earthLength, latitudeFirst),
  st_perimeter_spheroid: measure(earthPerimeter, latitudeFirst),
  st_distance_spheroid: distance(earthGap, latitudeFirst),
  st_distance_sphere: distance(sphereGap, latitudeFirst),
  st_distancesphere: distance(sphereGap),
  st_dwithin_spheroid: routine(
    'geometry geometry number -> boolean',
    (a: Figure, b: Figure, meters: number) => between(earthGap, latitudeFirst)(a, b) <= meters,
  ),

  geometry_type: routine('geometry -> text', ({ geometry }: Figure) => {
    const [first] = partsOf(geometry);

    return first && QGIS_TYPES[first.type];
  }),
  ...ofFeature({
    $x: X,
    $y: Y,
    $area: measure(earthArea),
    $length: measure(earthLength),
    $perimeter: measure(earthPerimeter),
  }),
};
