/** Geometries from geometries, in the plane. */
import Centroid from 'jsts/org/locationtech/jts/algorithm/Centroid.js';
import ConvexHull from 'jsts/org/locationtech/jts/algorithm/ConvexHull.js';
import InteriorPoint from 'jsts/org/locationtech/jts/algorithm/InteriorPoint.js';
import BoundaryOp from 'jsts/org/locationtech/jts/operation/BoundaryOp.js';
import BufferOp from 'jsts/org/locationtech/jts/operation/buffer/BufferOp.js';
import OverlayOp from 'jsts/org/locationtech/jts/operation/overlay/OverlayOp.js';
import UnaryUnionOp from 'jsts/org/locationtech/jts/operation/union/UnaryUnionOp.js';
import DouglasPeuckerSimplifier from 'jsts/org/locationtech/jts/simplify/DouglasPeuckerSimplifier.js';
import TopologyPreservingSimplifier from 'jsts/org/locationtech/jts/simplify/TopologyPreservingSimplifier.js';
import { collect, moved, polygonsOf } from '../../geometry/members.ts';
import { pointOf, type Jts } from '../../jts/jts.ts';
import { figureOf, systemOf, measurable, positionsOf, type Figure } from '../engine/figure.ts';
import { aggregate, reduced } from '../functions/aggregates.ts';
import { routine } from '../functions/routine.ts';
import { MAX_BUFFER_SEGMENTS } from '../limits.ts';
import { lacking } from '../problems.ts';
import { convert } from '../translate/convert.ts';
import { derive, isEmpty } from './jts.ts';

/** Of a quarter circle, as in DuckDB. */
const BUFFER_SEGMENTS = 8;

export function checkSegments(segments: number): void {
  if (segments > MAX_BUFFER_SEGMENTS)
    throw lacking(`ST_Buffer(…, ${segments})`, `ST_Buffer(…, ${MAX_BUFFER_SEGMENTS})`);
}

const ofOne = (operate: (shape: Jts) => unknown) =>
  routine('geometry -> geometry', (figure: Figure) =>
    isEmpty(figure) ? figure : derive([figure], operate),
  );
const ofTwo = (operate: (a: Jts, b: Jts) => unknown) =>
  routine('geometry geometry -> geometry', (a: Figure, b: Figure) => derive([a, b], operate));
const simplifying = (simplify: (shape: Jts, tolerance: number) => unknown) =>
  routine('geometry number -> geometry', (figure: Figure, tolerance: number) =>
    derive([measurable(figure)], (shape) => simplify(shape, tolerance)),
  );

export function together(figures: Figure[]): Figure {
  return figureOf(collect(figures.map(({ geometry }) => geometry)), systemOf(figures));
}

export const unite = (figures: Figure[]) =>
  derive([together(figures.filter((figure) => !isEmpty(figure)))], (all) =>
    UnaryUnionOp.union(all),
  );

/** JTS gives a polygon's as a kind of ring that GeoJSON lacks. */
function boundary(figure: Figure): Figure {
  const rings = polygonsOf(figure.geometry).flat();
  if (rings.length === 0) return derive([figure], (shape) => BoundaryOp.getBoundary(shape));

  const lines = rings.map((coordinates) => ({ type: 'LineString' as const, coordinates }));

  return figureOf(lines.length > 1 ? collect(lines) : lines[0]!, figure.system);
}

export function ofGroup(name: string, combine: (figures: Figure[]) => Figure) {
  return aggregate(1, 1, ([arg], program, over) => {
    const { geometries } = program.setting;
    program.needShapes();

    return reduced(
      program,
      over,
      convert(program, arg!, 'geometry'),
      name,
      { type: 'geometry' },
      (handles) =>
        handles.length > 0
          ? geometries.keep(combine(handles.map((handle) => geometries.at(handle))))
          : null,
    );
  });
}

export const OPERATIONS = {
  st_centroid: ofOne((shape) => pointOf(Centroid.getCentroid(shape))),
  st_pointonsurface: ofOne((shape) => pointOf(InteriorPoint.getInteriorPoint(shape))),
  st_envelope: ofOne((shape) => shape.getEnvelope()),
  st_convexhull: ofOne((shape) => new ConvexHull(shape).getConvexHull()),
  st_boundary: routine('geometry -> geometry', boundary),
  st_buffer: routine(
    'geometry number integer? -> geometry',
    (figure: Figure, reach: number, segments = BUFFER_SEGMENTS) => {
      checkSegments(segments);

      return derive([reach === 0 ? figure : measurable(figure)], (shape) =>
        BufferOp.bufferOp(shape, reach, segments),
      );
    },
  ),
  st_simplify: simplifying(DouglasPeuckerSimplifier.simplify),
  st_simplifypreservetopology: simplifying(TopologyPreservingSimplifier.simplify),
  st_intersection: ofTwo(OverlayOp.intersection),
  st_difference: ofTwo(OverlayOp.difference),
  st_union: routine('geometry geometry -> geometry', (a: Figure, b: Figure) => unite([a, b])),
  st_makeline: routine('geometry geometry -> geometry', (a: Figure, b: Figure) =>
    figureOf(
      { type: 'LineString', coordinates: [a, b].flatMap(({ geometry }) => positionsOf(geometry)) },
      systemOf([a, b]),
    ),
  ),
  st_flipcoordinates: routine('geometry -> geometry', ({ geometry }: Figure) =>
    figureOf(moved(geometry, (x, y) => [y, x])),
  ),

  st_union_agg: ofGroup('union', unite),
  'st_envelope_agg st_extent_agg': ofGroup('envelope', (figures) =>
    derive([together(figures)], (all) => all.getEnvelope()),
  ),
};
