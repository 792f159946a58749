import { KasugaiError } from '../../errors.ts';
import type { FeatureRow } from '../contract.ts';
import { featuresOf, type Dataset } from '../dataset.ts';
import { anchorOf } from '../geometry/anchor.ts';
import { titlesOf } from './title.ts';

export function featureRow(dataset: Dataset, index: number, label?: string): FeatureRow {
  const { shapes, attributes, shelters } = dataset;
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
    ...(shelters && { shelter: shelters.kinds[shelters.kindOf[index]!] }),
  };
}

/**
 * Where a dataset has a feature that was read from another edition or query of its file, or -1.
 * Its values may have changed, or its position, but not its title as well.
 */
export function indexIn(dataset: Dataset, row: FeatureRow, label?: string): number {
  const { shapes, attributes } = dataset;
  const { partStart } = shapes.arrays;
  const titleOf = titlesOf(dataset, label);
  const values = JSON.stringify(row.properties);
  const isInPlace = (feature: number) =>
    shapes
      .bbox(partStart[feature], partStart[feature + 1])
      .every((edge, side) => edge === row.bbox[side]);
  const isEqual = (feature: number) => JSON.stringify(attributes.row(feature)) === values;

  if (shapes.isPlaced(row.index) && isInPlace(row.index) && isEqual(row.index)) return row.index;

  const named = featuresOf(dataset).filter(
    (feature) => shapes.isPlaced(feature) && titleOf(feature) === row.title,
  );
  const inPlace = named.filter(isInPlace);

  return inPlace.find(isEqual) ?? inPlace[0] ?? (row.title && named.length === 1 ? named[0]! : -1);
}
