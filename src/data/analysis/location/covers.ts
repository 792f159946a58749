/**
 * Whether all of one feature lies inside another or on its border: whether nothing is left once the
 * other is cut out of it. As in an overlay, rings are mended, and what is within 0.5 mm touches.
 */
import { cut } from '../../clipping/cut.ts';
import { meet, onGrid, type Point } from '../../clipping/grid.ts';
import { isEmpty, piecesOf, type Pieces } from '../../clipping/pieces.ts';
import { Region } from '../../clipping/region.ts';
import { boxAround } from '../../geometry/box.ts';
import type { Shapes } from '../../geometry/shapes.ts';

/** A feature with fewer vertices is quicker to prepare again than to keep. */
const WORTH_KEEPING = 64;

function prepared<Form>(shapes: Shapes, prepare: (pieces: Pieces) => Form) {
  const { arrays } = shapes;
  const kept = new Map<number, Form>();

  return (feature: number): Form => {
    if (kept.has(feature)) return kept.get(feature)!;

    const [first, end] = [shapes.firstVertexOf(feature), shapes.firstVertexOf(feature + 1)];
    const pieces = piecesOf(arrays, feature, () => {});

    // A polygon with no area is left with its corners.
    for (let vertex = isEmpty(pieces) ? first : end; vertex < end; vertex++) {
      pieces.points.push([arrays.longitudes[vertex]!, arrays.latitudes[vertex]!]);
    }

    const form = prepare(pieces);
    if (end - first >= WORTH_KEEPING) kept.set(feature, form);

    return form;
  };
}

/** A line or a point is a ring that goes there and back: it has a border, and no inside. */
const regionOf = ({ polygons, lines, points }: Pieces) =>
  new Region([
    ...polygons.flat(),
    ...lines.map((line) => [...line, ...line.toReversed()]),
    ...points.map(([x, y]) => [onGrid(x!, y!)]),
  ]);

export function coverTest(outer: Shapes, inner: Shapes) {
  const regionAt = prepared(outer, regionOf);
  const piecesAt = prepared(inner, (pieces) => pieces);

  return (outerFeature: number, innerFeature: number): boolean => {
    const region = regionAt(outerFeature);
    const pieces = piecesAt(innerFeature);
    const isInBounds = ({ x, y }: Point) => meet(region.box, boxAround(x, y, 0));
    const outlines = [...pieces.lines, ...pieces.polygons.map(([outline]) => outline!)];

    return outlines.every((path) => path.every(isInBounds)) && isEmpty(cut(pieces, region, false));
  };
}
