import { perDataset, type Dataset } from '../dataset.ts';
import { anchorOf, largestPart } from '../geometry/anchor.ts';
import { TURN } from '../geometry/antimeridian.ts';
import { mercatorY } from '../geometry/mercator.ts';
import type { Frame } from '../geometry/path.ts';
import { paintedInks, type Looks } from '../style/looks.ts';
import type { Specks } from './specks.ts';

/** A longitude and a Web Mercator y within each part, found when first needed. */
const knownAnchors = perDataset(({ shapes }) => new Float64Array(shapes.partTotal * 2).fill(NaN));

/** Marks each polygon feature once, in its largest part. Call it first, so that marks lie on top. */
export function stampInsides(
  specks: Specks,
  dataset: Dataset,
  looks: Looks,
  parts: Uint32Array,
  frame: Frame,
): void {
  const { shapes } = dataset;
  const { partFeatures, partKinds, partBoxes } = shapes.arrays;
  const anchors = knownAnchors(dataset);

  for (const part of parts.toReversed()) {
    const feature = partFeatures[part]!;
    const inks = paintedInks(looks, feature, partKinds[part]!).filter(
      ({ marks }) => marks?.at === 'inside',
    );
    if (inks.length === 0) continue;

    if (Number.isNaN(anchors[part * 2])) {
      // The feature's other parts are settled with it: an infinite anchor is in no tile.
      const { partStart } = shapes.arrays;
      const largest = largestPart(shapes, feature);
      const { longitude, latitude } = anchorOf(shapes, feature);

      anchors.fill(Infinity, partStart[feature]! * 2, partStart[feature + 1]! * 2);
      anchors[largest * 2] = longitude + (longitude < partBoxes[largest * 4]! ? TURN : 0);
      anchors[largest * 2 + 1] = mercatorY(latitude);
    }

    const x = anchors[part * 2]! * frame.scaleX + frame.offsetX;
    const y = anchors[part * 2 + 1]! * frame.scaleY + frame.offsetY;
    if (x < Infinity) for (const { marks } of inks.reverse()) specks.stamp(x, y, marks!.glyph);
  }
}
