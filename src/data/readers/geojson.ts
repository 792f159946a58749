import { KasugaiError } from '../../errors.ts';
import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { isRecord } from '../values.ts';
import type { DataFile } from './file.ts';
import {
  featureItems,
  isFeature,
  isSameSystem,
  listItems,
  notGeoJson,
  type Items,
} from './geojson-features.ts';
import { JsonBatches } from './json-batches.ts';
import { jsonText, parseOrExplain } from './json.ts';
import type { Reader } from './reader.ts';

const TABLE_HEADER = /^[^{[\s][^{[\n,\t]*[,\t]/;
/** One object has ended on the first line and another begins, or a sequence's separator comes first. */
// eslint-disable-next-line no-control-regex
const SEQUENCE = /^\s*(\x1e|\{[^\r\n]*\}[ \t]*[\r\n]\s*\{)/;

function listIn(document: unknown): unknown[] {
  if (Array.isArray(document)) return document;
  if (isRecord(document) && document.spatialReference === undefined) {
    if (Array.isArray(document.features)) return document.features;
    if (isFeature(document)) return [document];
  }

  throw notGeoJson(document);
}

function parse(text: string, alreadyRead: number): unknown {
  if (TABLE_HEADER.test(text)) {
    throw new KasugaiError('invalidData', {
      en: 'This looks like a table, not GeoJSON. Make it a "csv" layer.',
      ja: 'GeoJSON ではなく表形式のファイルのようです。「csv」のレイヤーにしてください。',
    });
  }

  const where = { en: `after feature ${alreadyRead}`, ja: `${alreadyRead} 番目の地物より後で、` };

  return parseOrExplain(text, alreadyRead > 0 ? where : undefined);
}

const systemOf = (document: unknown) => (isRecord(document) ? document.crs : undefined);

/** `lateSystem` is a `crs` that an earlier reading met only after the features. */
async function readDocument(
  file: DataFile,
  options: ReadOptions,
  lateSystem?: unknown,
): Promise<Dataset> {
  const batches = new JsonBatches();
  let items: Items | undefined;
  let system: unknown;

  async function take(list: unknown[], document: unknown): Promise<Items> {
    if (!items) {
      system = lateSystem ?? systemOf(document);
      items = await (Array.isArray(document)
        ? listItems(list, options)
        : featureItems(list[0], system, options));
    }
    for (const item of list) items.add(item);

    return items;
  }

  for await (const text of jsonText(file)) {
    const list = batches.push(text);

    if (list.length > 0) await take(list, batches.opening);
  }

  // Both of these often go by the name .json.
  if (!items && SEQUENCE.test(batches.rest)) {
    return (await import('./geojson-lines.ts')).readLines([batches.rest], options);
  }

  const document = parse(batches.rest, items?.count ?? 0);
  if (isRecord(document) && document.type === 'Topology') {
    return (await import('./topojson.ts')).readTopology(document, options);
  }

  const declared = systemOf(document);
  if (items && declared && !options.crs && !lateSystem && !isSameSystem(declared, system)) {
    return readDocument(file, options, declared);
  }

  return (await take(listIn(document), document)).finish();
}

export const read: Reader = (file, options) => readDocument(file, options);
