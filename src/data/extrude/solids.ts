import { toVector } from '../../ellipsoid.ts';
import { PIXELS_PER_METER } from '../../scale.ts';
import type { Dataset } from '../dataset.ts';
import { POLYGON } from '../geometry/shapes.ts';
import { mainColorOf } from '../style/ink.ts';
import { lookAt, looksOf, type Layer } from '../style/looks.ts';
import { blocksOf, footingOf, sampleCountOf, SMALL_METERS, widthOf } from './blocks.ts';
import type { Solids } from './contract.ts';
import { MeshBuilder } from './mesh-builder.ts';

/** Walls go this far into the ground, which may fall away between the places where it is known. */
const FOUNDATION = { least: 1, perMeterOfWidth: 0.3 };

export const footing = (dataset: Dataset) => footingOf(dataset.shapes.arrays, blocksOf(dataset));

/** `ground` has a height for each place of `footing`. Without it the earth is smooth. */
export function solidsOf(layer: Layer, ground?: Float32Array): Solids {
  const { dataset, style } = layer;
  const { arrays } = dataset.shapes;
  const looks = looksOf(layer, (style.viewScale ?? 1) / PIXELS_PER_METER);
  let sample = 0;

  const meshes = blocksOf(dataset).map(({ parts, box }) => {
    const { heights, base } = dataset.extruded!;
    const builder = new MeshBuilder(arrays);
    const middle = { longitude: (box.minX + box.maxX) / 2, latitude: (box.minY + box.maxY) / 2 };
    const origin = toVector(middle, ground?.[sample]);

    for (const part of parts) {
      const first = sample;
      const feature = arrays.partFeatures[part]!;
      const inks = lookAt(looks, feature).inks[POLYGON];
      const ink = inks.findLast(({ fill }) => fill.a > 0) ?? inks[0];

      sample += sampleCountOf(arrays, part);
      if (!ink) continue;

      const level = (ground?.[first] ?? 0) + base;
      let foot = level;

      if (ground && base === 0) {
        for (let at = first + 1; at < sample; at++) foot = Math.min(foot, ground[at]!);
        foot -= FOUNDATION.least;
        foot -= FOUNDATION.perMeterOfWidth * Math.min(widthOf(arrays, part), SMALL_METERS);
      }
      builder.add({ part, foot, roof: level + heights[feature]!, color: mainColorOf(ink) });
    }

    return builder.finish(origin);
  });

  return {
    meshes: meshes.filter(({ indices }) => indices.length > 0),
    opacity: style.opacity * looks.opacity,
  };
}
