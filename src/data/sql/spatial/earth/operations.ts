/** Measures and shapes on the earth, in metres. */
import { EQUATORIAL_RADIUS, degrees } from '../../../../ellipsoid.ts';
import { MAX_BUFFER_METERS } from '../../../../overlay-limits.ts';
import { geometryOfPieces, piecesOf, type Flaw } from '../../../clipping/pieces.ts';
import { earthArea, earthLength, earthPerimeter } from '../../../geometry/measures.ts';
import { buffer } from '../../../jts/buffer.ts';
import { figureOf, type Figure } from '../../engine/figure.ts';
import { routine, type Routine } from '../../functions/routine.ts';
import { lacking } from '../../problems.ts';
import { checkSegments, ofGroup, OPERATIONS, together } from '../operations.ts';
import { forgiving, mending, onEarth, placed, repaired } from './placed.ts';
import { inEitherOrder } from './relations.ts';

function measures(name: string, measure: (figure: Figure) => number) {
  return {
    [name]: routine('geometry boolean? -> number', (figure: Figure) => measure(onEarth(figure))),
    [`${name}_spheroid`]: routine('geometry -> number', (figure: Figure) =>
      measure(onEarth(inEitherOrder([figure])[0]!)),
    ),
  };
}

/** The loops of a ring that crosses itself would cancel out. */
function area(figure: Figure): number {
  const [{ arrays }, feature] = placed(figure);
  const flaws: Flaw[] = [];
  const pieces = piecesOf(arrays, feature, (flaw) => flaws.push(flaw));

  return earthArea(flaws.length > 0 ? geometryOfPieces(pieces) : figure.geometry);
}

/** The tolerance is in metres from north to south, and so somewhat less from east to west. */
function simplifying(meaning: Routine): Routine {
  const simplify = meaning.run as (figure: Figure, tolerance: number) => Figure;
  const run = (figure: Figure, meters: number) => {
    const operate = forgiving(([own]) =>
      simplify(figureOf(own!.geometry), degrees(meters / EQUATORIAL_RADIUS)),
    );

    return { ...operate([figure]), system: figure.system };
  };

  return { ...meaning, run };
}

const CENTROID = mending(OPERATIONS.st_centroid);

export const EARTH_OPERATIONS = {
  ...measures('st_area', area),
  ...measures('st_length', ({ geometry }) => earthLength(geometry)),
  ...measures('st_perimeter', ({ geometry }) => earthPerimeter(geometry)),

  st_buffer: routine(
    'geometry number integer? -> geometry',
    (figure: Figure, meters: number, segments?: number) => {
      if (Math.abs(meters) > MAX_BUFFER_METERS)
        throw lacking(`ST_Buffer(…, ${meters})`, `ST_DWithin / ST_Buffer(…, ${MAX_BUFFER_METERS})`);
      checkSegments(segments ?? 0);

      return figureOf(
        buffer(
          onEarth(figure).geometry,
          meters,
          segments === undefined ? undefined : Math.max(segments, 1),
        ),
        figure.system,
      );
    },
  ),
  st_simplify: simplifying(OPERATIONS.st_simplify),
  st_simplifypreservetopology: simplifying(OPERATIONS.st_simplifypreservetopology),
  st_makevalid: routine('geometry -> geometry', repaired),
  st_centroid: routine('geometry -> geometry', (figure: Figure) =>
    figure.geometry.type === 'Point' ? figure : CENTROID.run(figure as never),
  ),
  st_pointonsurface: mending(OPERATIONS.st_pointonsurface),
  st_envelope: mending(OPERATIONS.st_envelope),
  st_convexhull: mending(OPERATIONS.st_convexhull),
  st_collect: ofGroup('collect', together),
  st_extent: OPERATIONS['st_envelope_agg st_extent_agg'],
};
