/** Cuts and joins polygons on the grid of `overlayLayers`. What has none is left to JTS. */
import { cut } from '../../../clipping/cut.ts';
import { geometryOfPieces, isEmpty, noPieces, piecesOf } from '../../../clipping/pieces.ts';
import type { Pieces } from '../../../clipping/pieces.ts';
import { polygonsOf } from '../../../clipping/polygons.ts';
import { Region } from '../../../clipping/region.ts';
import { patchOf, unite } from '../../../clipping/unions.ts';
import { figureOf, systemOf, type Figure } from '../../engine/figure.ts';
import { routine, type Routine } from '../../functions/routine.ts';
import { perFigure } from '../jts.ts';
import { ofGroup, OPERATIONS, unite as uniteWithJts } from '../operations.ts';
import { forgiving, mending, placed } from './placed.ts';
import { EARTH_RELATIONS } from './relations.ts';

function read(figure: Figure): Pieces {
  const [{ arrays }, feature] = placed(figure);

  return piecesOf(arrays, feature, () => {});
}

const piecesIn = perFigure(read);
const regionOf = perFigure((figure) => new Region(piecesIn(figure).polygons.flat()));
const isArea = ({ points, lines }: Pieces) => points.length + lines.length === 0;
const made = (pieces: Pieces, from: Figure[]) => figureOf(geometryOfPieces(pieces), systemOf(from));
const applied = ({ run }: Routine, ...figures: Figure[]) => run(...(figures as never[]));

function intersection(a: Figure, b: Figure) {
  const [subject, area] = isArea(piecesIn(b)) ? [a, b] : [b, a];
  if (isArea(piecesIn(area))) {
    const pieces = cut(piecesIn(subject), regionOf(area), true);
    // Shapes that only touch have a border in common, which a cut does not give.
    if (!isEmpty(pieces) || !applied(EARTH_RELATIONS.st_intersects, a, b))
      return made(pieces, [a, b]);
  }

  return applied(mending(OPERATIONS.st_intersection), a, b);
}

function difference(a: Figure, b: Figure) {
  return isArea(piecesIn(b))
    ? made(cut(piecesIn(a), regionOf(b), false), [a, b])
    : applied(mending(OPERATIONS.st_difference), a, b);
}

function union(figures: Figure[]): Figure {
  const all = figures.map(read);
  if (!all.every(isArea)) return forgiving(uniteWithJts)(figures);

  const patches = all.flatMap(({ polygons }) => polygons).map(patchOf);

  return made({ ...noPieces(), polygons: polygonsOf(unite(patches)) }, figures);
}

const OF_TWO = 'geometry geometry -> geometry';
const UNION = ofGroup('union', union);

export const EARTH_OVERLAYS = {
  st_intersection: routine(OF_TWO, intersection),
  st_difference: routine(OF_TWO, difference),
  st_union: { ...routine(OF_TWO, (...figures: Figure[]) => union(figures)), ofGroup: UNION },
  st_union_agg: UNION,
};
