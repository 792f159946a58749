/** Cuts a dataset down to what a layer's `where`, `limit` and `columns` ask for. */
import type { Phrase } from '../language.ts';
import { notFound } from '../names.ts';
import { chosen } from './attributes.ts';
import type { Bbox } from './contract.ts';
import { featuresOf, type Dataset } from './dataset.ts';
import { boxOf } from './geometry/antimeridian.ts';
import { fieldNamed } from './query/title.ts';

/** Features keep their numbers, so that one found before a filter is the same one after it. */
export function only(dataset: Dataset, kept: Uint8Array): Dataset {
  // The frame of the whole layer says nothing of what is left of it.
  return { ...dataset, kept, shapes: dataset.shapes.only(kept), focus: undefined };
}

/** Some of the features, without the looks that the data or a renderer gave them. */
export function plainSubset(dataset: Dataset, indexes: Uint32Array): Dataset {
  const kept = new Uint8Array(dataset.shapes.featureTotal);

  for (const feature of indexes) kept[feature] = dataset.kept?.[feature] ?? 1;

  return { ...only(dataset, kept), rendering: undefined, isPlain: true };
}

export function limited(dataset: Dataset, limit: number): Dataset {
  const features = featuresOf(dataset);
  if (features.length <= limit) return dataset;

  const kept = new Uint8Array(dataset.shapes.featureTotal);
  const warning = {
    en: `limit=${limit}: only the first ${limit} of ${features.length} rows are in the layer.`,
    ja: `limit=${limit} の指定により、${features.length} 件のうち先頭の ${limit} 件だけを使います。`,
  };

  for (const feature of features.subarray(0, limit)) kept[feature] = 1;

  return { ...only(dataset, kept), warnings: [...dataset.warnings, warning] };
}

/** The first features that meet a view. With no view, all of them. */
export function limitedIn(dataset: Dataset, limit: number, view?: Bbox): Dataset {
  if (featuresOf(dataset).length <= limit) return dataset;
  if (!view) return { ...dataset, warnings: [...dataset.warnings, cappedBy(limit)] };

  const { shapes } = dataset;
  const kept = new Uint8Array(shapes.featureTotal);
  let count = 0;

  for (const { parts } of shapes.partsIn(boxOf(view))) {
    for (const part of parts) {
      const feature = shapes.arrays.partFeatures[part]!;

      if (!kept[feature] && count++ < limit) kept[feature] = 1;
    }
  }

  return only(dataset, kept);
}

function cappedBy(limit: number): Phrase {
  return {
    en: `limit=${limit}: at most ${limit} of the features in a view are drawn.`,
    ja: `limit=${limit} の指定により、表示範囲内の地物は最大 ${limit} 件まで描画します。`,
  };
}

/** The fields that `names` mean. The geometry may be named too, and is always kept. */
export function withColumns(dataset: Dataset, names: string[]): Dataset {
  const { attributes, geometryName = 'geometry' } = dataset;
  const fields = names.flatMap((name) => {
    const field = fieldNamed(dataset, name);
    if (field !== undefined) return field;
    if (name.toLowerCase() === geometryName.toLowerCase()) return [];

    throw notFound({ en: 'column', ja: '列' }, name, attributes.fields);
  });

  return { ...dataset, attributes: chosen(attributes, [...new Set(fields)]) };
}
