/** Cuts a dataset down to what a layer's `where`, `limit` and `columns` ask for. */
import { notFound } from '../names.ts';
import { chosen } from './attributes.ts';
import { featuresOf, type Dataset } from './dataset.ts';
import { fieldNamed } from './query/title.ts';

/** Features keep their numbers, so that one found before a filter is the same one after it. */
export function only(dataset: Dataset, kept: Uint8Array): Dataset {
  const narrowed = { ...dataset, kept, shapes: dataset.shapes.only(kept) };
  const { focus } = dataset;

  // The frame of the whole layer says nothing of what is left of it.
  return focus ? { ...narrowed, focus: undefined } : narrowed;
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
