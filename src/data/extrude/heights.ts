/** How high each polygon of a dataset is to be raised. */
import { KasugaiError } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import { findName } from '../../names.ts';
import type { Dataset } from '../dataset.ts';
import { POLYGON } from '../geometry/shapes.ts';
import { numberOf } from '../values.ts';
import type { Extrusion } from './contract.ts';

/** Of all the polygons that are raised: about 300,000 houses, and 200 MB of triangles. */
export const MAX_CORNERS = 2_000_000;
const MAX_METERS = 2_000_000;
const LISTED_ROWS = 3;
const METER_SIGN = /\s*(m|ｍ|メートル)\s*$/i;

const count = (number: number) => number.toLocaleString('en');

function readerOf({ attributes }: Dataset, by: Extrusion['by']): (feature: number) => number {
  if (typeof by === 'number') return () => by;

  const column = attributes.column(findName({ en: 'field', ja: '属性' }, by, attributes.fields));

  return (feature) => {
    const value = column(feature);

    return numberOf(typeof value === 'string' ? value.replace(METER_SIGN, '') : value);
  };
}

function leftFlat(features: number[], { part }: Dataset, by: Extrusion['by']): Phrase {
  const { length } = features;
  const rows = features.slice(0, LISTED_ROWS).map((one) => (part?.ordinals[one] ?? one) + 1);
  const hasMore = length > LISTED_ROWS;

  return {
    en: `${count(length)} ${length > 1 ? 'polygons have' : 'polygon has'} no usable height in "${by}", and ${length > 1 ? 'are' : 'is'} drawn flat (No. ${rows.join(', ')}${hasMore ? ', …' : ''}).`,
    ja: `「${by}」に有効な高さがない ${count(length)} 件は、平面のまま表示します（${rows.join('、')} 件目${hasMore ? 'など' : ''}）。`,
  };
}

function raised(dataset: Dataset, { by, scale, base }: Extrusion): Dataset {
  const { shapes, warnings } = dataset;
  const { partKinds, partFeatures, ringStart, vertexStart } = shapes.arrays;
  const read = readerOf(dataset, by);
  const heights = new Float32Array(shapes.featureTotal);
  const flat = new Set<number>();
  let corners = 0;

  for (const part of shapes.parts.filter((one) => partKinds[one] === POLYGON)) {
    const feature = partFeatures[part]!;
    const height = read(feature) * scale;
    const [first, end] = [ringStart[part]!, ringStart[part + 1]!];

    if (height > 0 && height <= MAX_METERS) {
      heights[feature] = height;
      corners += vertexStart[end]! - vertexStart[first]! - (end - first);
    } else {
      flat.add(feature);
    }
  }

  if (corners > MAX_CORNERS) {
    throw new KasugaiError('tooLarge', {
      en: `The polygons have ${count(corners)} corners, and at most ${count(MAX_CORNERS)} can be extruded. Filter the layer first.`,
      ja: `頂点が ${count(corners)} 個あり、立体にできる上限の ${count(MAX_CORNERS)} 個を超えています。先にレイヤーを絞り込んでください。`,
    });
  }

  return {
    ...dataset,
    extruded: { heights, base },
    warnings: flat.size > 0 ? [...warnings, leftFlat([...flat], dataset, by)] : warnings,
  };
}

/** A layer that cannot be extruded is still drawn, flat, and says why. */
export function withHeights(dataset: Dataset, extrusion: Extrusion): Dataset {
  try {
    return raised(dataset, extrusion);
  } catch (error) {
    if (!(error instanceof KasugaiError)) throw error;

    const { problem } = error;
    const warning = {
      en: `The layer is drawn flat. ${problem.en}`,
      ja: `立体にできないため、平面で表示します。${problem.ja}`,
    };

    return { ...dataset, styleProblem: problem, warnings: [...dataset.warnings, warning] };
  }
}
