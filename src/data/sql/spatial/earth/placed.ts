/** Figures as places on the earth. */
import { POLE, TURN } from '../../../geometry/antimeridian.ts';
import { ShapesBuilder } from '../../../geometry/builder.ts';
import { Shapes, type ShapeArrays } from '../../../geometry/shapes.ts';
import { mended } from '../../../jts/mend.ts';
import { figureOf, type Figure } from '../../engine/figure.ts';
import type { Routine } from '../../functions/routine.ts';
import { invalid } from '../../problems.ts';
import { perFigure } from '../jts.ts';

export function onEarth(figure: Figure): Figure {
  const { minX, minY, maxX, maxY } = figure.box;
  if (minY >= -POLE && maxY <= POLE && minX >= -TURN && maxX <= TURN) return figure;

  throw invalid(
    `A geometry at (${minX}, ${minY}) is not in longitude and latitude. Write ST_Point(longitude, latitude), without ST_FlipCoordinates. For projected coordinates, add ST_SetSRID(…, code).`,
    `図形の座標（${minX}, ${minY}）が経度・緯度の範囲外です。ST_FlipCoordinates は使わず、ST_Point(経度, 緯度) の順で書いてください。投影座標なら ST_SetSRID(…, コード) で囲みます。`,
  );
}

const layers = new WeakMap<ShapeArrays, Shapes>();

const built = perFigure(({ geometry }) => {
  const builder = new ShapesBuilder();
  builder.add(geometry);

  return builder.finish();
});

/** A figure as a feature, which is how the rest of the map measures. */
export function placed(figure: Figure): [shapes: Shapes, feature: number] {
  if (!figure.source) return [built(onEarth(figure)), 0];

  const { arrays, feature } = figure.source;
  if (!layers.has(arrays)) layers.set(arrays, new Shapes(arrays));

  return [layers.get(arrays)!, feature];
}

export const repaired = perFigure((figure) =>
  figureOf(mended(onEarth(figure).geometry), figure.system),
);

/** JTS gives up on a ring that is open or crosses itself, which the map draws all the same. */
export function forgiving<Result>(operate: (figures: Figure[]) => Result) {
  return (figures: Figure[]): Result => {
    figures.forEach(onEarth);
    try {
      return operate(figures);
    } catch {
      return operate(figures.map(repaired));
    }
  };
}

export function mending(meaning: Routine): Routine {
  const operate = forgiving((figures) => meaning.run(...(figures as never[])));

  return { ...meaning, run: (...figures: Figure[]) => operate(figures) };
}
