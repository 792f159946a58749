/** What an index tells, in the coordinates of its file, set against the map. */
import type { Bbox, GeometryKind } from '../../contract.ts';
import type { Dataset, Part } from '../../dataset.ts';
import { bboxOf, boxOf, HALF_TURN, POLE, TURN } from '../../geometry/antimeridian.ts';
import { around, clamp, type Box } from '../../geometry/box.ts';
import type { ToLonLat } from '../../geometry/vertices.ts';

const WORLD = { minX: -HALF_TURN, minY: -POLE, maxX: HALF_TURN, maxY: POLE };
/** Where a projected box is sampled, along each side. Its edges bend in between. */
const STOPS = [0, 0.5, 1];
const BEND_SHARE = 0.05;

/** The world, if the box reaches round a pole, over the antimeridian or off its projection. */
function inDegrees(box: Box, toLonLat?: ToLonLat): Box {
  if (!toLonLat) return box;

  const { minX, minY, maxX, maxY } = box;
  const samples = STOPS.flatMap((across) =>
    STOPS.map((up) => {
      const [x, y] = toLonLat(minX + (maxX - minX) * across, minY + (maxY - minY) * up);

      return { minX: x, minY: y, maxX: x, maxY: y };
    }),
  );
  const degrees = around(samples);

  return degrees.maxX - degrees.minX <= HALF_TURN ? degrees : WORLD;
}

/** Tells whether what lies in a box of the file may meet the view. In doubt, it may. */
export function viewTest(view: Bbox, toLonLat?: ToLonLat): (box: Box) => boolean {
  const seen = boxOf(view);

  return (box) => {
    const { minX, minY, maxX, maxY } = inDegrees(box, toLonLat);
    const margin = toLonLat ? BEND_SHARE * Math.max(maxX - minX, maxY - minY) : 0;
    if (minY - margin > seen.maxY || maxY + margin < seen.minY) return false;

    // A shape that jumps at the antimeridian lies outside its box, on both sides.
    if (maxX - minX > HALF_TURN) return true;

    const shift = TURN * Math.ceil((seen.minX - maxX - margin) / TURN);

    return !(minX - margin + shift > seen.maxX);
  };
}

export interface WholeFile {
  featureCount: number;
  box: Box;
  /** Set if the file says that all its features are of one kind. */
  kind?: GeometryKind;
}

/** An index does not know the kinds of a mixed file, so they are shared out as in the part. */
function countsOf({ featureCount, kind }: WholeFile, { shapes }: Dataset) {
  const counts = { point: 0, line: 0, polygon: 0 };
  let placed = 0;
  if (kind) return { ...counts, [kind]: featureCount };

  for (let feature = 0; feature < shapes.featureTotal; feature++) {
    if (!shapes.isPlaced(feature)) continue;

    counts[shapes.kindOf(feature)]++;
    placed++;
  }

  const scaled = (count: number) => Math.round((count / (placed || 1)) * featureCount);
  const point = scaled(counts.point);
  const line = scaled(counts.point + counts.line) - point;

  return { point, line, polygon: featureCount - point - line };
}

export function wholeOf(file: WholeFile, part: Dataset, toLonLat?: ToLonLat): Part['whole'] {
  const box = inDegrees(file.box, toLonLat);
  const [minY, maxY] = [clamp(box.minY, -POLE, POLE), clamp(box.maxY, -POLE, POLE)];

  return {
    featureCount: file.featureCount,
    counts: countsOf(file, part),
    bbox: bboxOf({ ...box, minY, maxY }),
  };
}

/** False for a box that is empty, or is in metres though its file names no system for them. */
export function isOnMap(box: Box, toLonLat?: ToLonLat): boolean {
  const { minX, minY, maxX, maxY } = inDegrees(box, toLonLat);

  return minX <= maxX && Math.max(-minX, maxX) <= TURN && Math.round(Math.max(-minY, maxY)) <= POLE;
}
