/** Figures as JTS takes and gives them. */
import { problemOf } from '../../../errors.ts';
import { fromJts, locatorOf, NOTHING, toJts, type Jts } from '../../jts/jts.ts';
import { excerpt } from '../../values.ts';
import { figureOf, systemOf, type Figure } from '../engine/figure.ts';
import { invalid } from '../problems.ts';

export function perFigure<T>(compute: (figure: Figure) => T): (figure: Figure) => T {
  const known = new WeakMap<Figure, T>();

  return (figure) => {
    if (!known.has(figure)) known.set(figure, compute(figure));

    return known.get(figure)!;
  };
}

export const isEmpty = ({ box }: Figure) => box.minX > box.maxX;

const jtsOf = perFigure((figure) => toJts(isEmpty(figure) ? NOTHING : figure.geometry));

/** Tells where positions lie in a polygon. */
export const locatorIn = perFigure((area) =>
  withJts<ReturnType<typeof locatorOf>>([area], locatorOf),
);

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
  return figureOf(fromJts(withJts<Jts>(figures, operate)), systemOf(figures));
}
