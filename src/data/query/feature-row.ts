import { KasugaiError } from '../../errors.ts';
import type { FeatureRow } from '../contract.ts';
import { featuresOf, type Dataset } from '../dataset.ts';
import { anchorOf } from '../geometry/anchor.ts';
import { titlesOf } from './title.ts';

export function featureRow(dataset: Dataset, index: number, label?: string): FeatureRow {
  const { shapes, attributes } = dataset;
  const { partStart } = shapes.arrays;

  if (!shapes.isPlaced(index)) {
    throw new KasugaiError('notFound', {
      en: `The layer has no feature with a position at index ${index}.`,
      ja: `このレイヤーに、位置を持つ番号 ${index} の地物はありません。`,
    });
  }

  return {
    index: dataset.part?.ordinals[index] ?? index,
    kind: shapes.kindOf(index),
    ...anchorOf(shapes, index),
    bbox: shapes.bbox(partStart[index], partStart[index + 1]),
    title: titlesOf(dataset, label)(index),
    properties: attributes.row(index),
  };
}

/** Where a dataset has a feature that was read from another query of the same files; else -1. */
export function indexIn(dataset: Dataset, { index, bbox, properties }: FeatureRow): number {
  const { shapes, attributes } = dataset;
  const { partStart } = shapes.arrays;
  const values = JSON.stringify(properties);
  const isSame = (feature: number) =>
    shapes.isPlaced(feature) &&
    shapes
      .bbox(partStart[feature], partStart[feature + 1])
      .every((edge, side) => edge === bbox[side]) &&
    JSON.stringify(attributes.row(feature)) === values;

  return isSame(index) ? index : (featuresOf(dataset).find(isSame) ?? -1);
}
