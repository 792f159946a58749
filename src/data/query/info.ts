import { addressField } from '../addresses.ts';
import type { DatasetInfo, UnplacedRow } from '../contract.ts';
import { featuresOf, type Dataset } from '../dataset.ts';

const NO_GEOMETRY = { en: 'it has no position', ja: '位置の情報がありません' };

export function infoOf(dataset: Dataset): DatasetInfo {
  const { shapes, attributes, warnings, focus, tables, part, styleProblem, modified } = dataset;
  const counts = { point: 0, line: 0, polygon: 0 };

  for (let feature = 0; feature < shapes.featureTotal; feature++) {
    if (shapes.isPlaced(feature)) counts[shapes.kindOf(feature)]++;
  }

  const featureCount = counts.point + counts.line + counts.polygon;
  const unplacedCount = featuresOf(dataset).length - featureCount;

  return {
    featureCount,
    counts,
    bbox: featureCount > 0 ? shapes.bbox() : null,
    fields: [...attributes.fields],
    warnings,
    unplacedCount,
    ...(unplacedCount > 0 && { addressField: addressField(dataset) }),
    ...(styleProblem && { styleProblem }),
    ...(modified && { modified }),
    ...(focus && { focus }),
    ...(tables && { tables }),
    ...(part && { ...part.whole, covered: part.covered }),
  };
}

export function unplacedRows(dataset: Dataset, limit = Infinity): UnplacedRow[] {
  return Array.from(
    featuresOf(dataset)
      .filter((feature) => !dataset.shapes.isPlaced(feature))
      .subarray(0, limit),
    (feature) => dataset.unplaced?.get(feature) ?? { line: feature + 1, reason: NO_GEOMETRY },
  );
}
