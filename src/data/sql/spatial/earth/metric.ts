/** Nearness on the earth. */
import { TURN } from '../../../geometry/antimeridian.ts';
import { around, emptyBox, type Box } from '../../../geometry/box.ts';
import { boxWithin } from '../../../geometry/geodesic.ts';
import { LINE } from '../../../geometry/shapes.ts';
import { extend, type Figure } from '../../engine/figure.ts';
import type { Metric } from '../place-index.ts';
import { isPoint } from '../predicates.ts';
import { onEarth, placed } from './placed.ts';

/** Keeps rounding from ruling out a row that lies just at the distance. */
const SLACK_METERS = 0.01;
const MAX_BOXES = 32;
const MIN_VERTICES_PER_BOX = 8;
/** The boxes of a figure that is smaller than this many reaches would mostly overlap. */
const MIN_REACHES = 2;

/** One box around a route, or around scattered islands, would hold a whole town. */
function boxesOf(figure: Figure): Box[] {
  if (isPoint(figure)) return [onEarth(figure).box];

  const [shapes, feature] = placed(figure);
  const { partStart, partKinds, ringStart, vertexStart, longitudes, latitudes } = shapes.arrays;
  const vertexCount = shapes.firstVertexOf(feature + 1) - shapes.firstVertexOf(feature);
  const share = Math.max(MIN_VERTICES_PER_BOX, vertexCount / MAX_BOXES);
  const boxes: Box[] = [];
  let count = Infinity;

  for (let part = partStart[feature]!; part < partStart[feature + 1]!; part++) {
    const [first, end] = [vertexStart[ringStart[part]!]!, vertexStart[ringStart[part + 1]!]!];

    for (let vertex = first; vertex < end; vertex++, count++) {
      if (count >= share && (vertex === first || partKinds[part] === LINE)) {
        const previous = Math.max(vertex - 1, first);

        boxes.push(emptyBox());
        extend(boxes.at(-1)!, longitudes[previous]!, latitudes[previous]!);
        count = 0;
      }
      extend(boxes.at(-1)!, longitudes[vertex]!, latitudes[vertex]!);
    }
  }

  return boxes;
}

export const EARTH_METRIC: Metric = {
  boxesOf,

  around(figure, meters) {
    const boxes = boxesOf(figure);
    const whole = around(boxes);
    const latitude = Math.max(-whole.minY, whole.maxY);
    const reach = boxWithin({ longitude: 0, latitude }, meters + SLACK_METERS);
    const [across, up] = [reach.maxX, reach.maxY - latitude];
    const isSmall =
      whole.maxX - whole.minX < MIN_REACHES * across && whole.maxY - whole.minY < MIN_REACHES * up;
    const found: Box[] = [];

    for (const { minX, minY, maxX, maxY } of isSmall && boxes.length > 1 ? [whole] : boxes) {
      for (let shift = -TURN; shift <= TURN; shift += TURN)
        found.push({
          minX: minX + shift - across,
          minY: minY - up,
          maxX: maxX + shift + across,
          maxY: maxY + up,
        });
    }

    return found;
  },
};
