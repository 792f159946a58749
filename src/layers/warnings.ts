import type { DatasetInfo } from '../data/contract.ts';
import type { Phrase } from '../language.ts';
import type { Layer } from '../project/model.ts';

/** What is wrong with a vector layer's data, once that is loaded. */
export function vectorWarnings(layer: Layer, info?: DatasetInfo): Phrase[] {
  if (!info || layer.source.kind !== 'vector') return [];

  const { style, popupFields = [] } = layer.source;
  const missing = [...new Set([style.label ?? [], popupFields].flat())]
    .filter((field) => info.featureCount > 0 && !info.fields.includes(field))
    .map((field) => ({
      en: `The data has no field "${field}".`,
      ja: `データに「${field}」という項目はありません。`,
    }));

  return [...missing, ...info.warnings];
}
