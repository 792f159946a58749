import { KasugaiError } from '../../errors.ts';
import type { FeatureRow } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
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
    index,
    kind: shapes.kindOf(index),
    ...anchorOf(shapes, index),
    bbox: shapes.bbox(partStart[index], partStart[index + 1]),
    title: titlesOf(dataset, label)(index),
    properties: attributes.row(index),
  };
}
