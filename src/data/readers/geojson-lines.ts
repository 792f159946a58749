import type { ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { isRecord } from '../values.ts';
import { BY_LINE } from './findings.ts';
import { listItems, type Items } from './geojson-features.ts';
import { jsonText, parseOrExplain } from './json.ts';
import type { Reader } from './reader.ts';

/** In a text sequence (RFC 8142) it comes before each record, which may then take several lines. */
const RECORD_SEPARATOR = '\x1e';
const LINE_END = /\r\n?|\n/g;

type Texts = AsyncIterable<string> | string[];

/** Cuts a text that arrives in pieces into batches of whole records. */
async function* recordsOf(pieces: Texts): AsyncIterable<{ records: string[]; areLines: boolean }> {
  let separator: string | undefined;
  let pending = '';
  let isAfterReturn = false;

  for await (const piece of pieces) {
    const text = (isAfterReturn ? piece.replace(/^\n/, '') : piece).replace(LINE_END, '\n');

    isAfterReturn = piece.endsWith('\r');
    separator ??= text.trimStart().startsWith(RECORD_SEPARATOR) ? RECORD_SEPARATOR : '\n';

    const records = text.split(separator);
    records[0] = pending + records[0];
    pending = records.pop()!;
    yield { records, areLines: separator === '\n' };
  }
  yield { records: [pending], areLines: true };
}

/** A collection's features are in its coordinate system. */
function featuresIn(value: unknown): unknown[] {
  if (!isRecord(value) || !Array.isArray(value.features)) return [value];

  const { crs, features } = value;

  return crs ? features.map((feature) => ({ crs, ...(feature as object) })) : features;
}

export async function readLines(pieces: Texts, options: ReadOptions): Promise<Dataset> {
  let items: Items | undefined;
  let line = 1;

  for await (const { records, areLines } of recordsOf(pieces)) {
    for (const record of records) {
      if (record.trim() !== '') {
        const where = { en: `on line ${line}`, ja: `${line} 行目で、` };

        for (const item of featuresIn(parseOrExplain(record, where))) {
          items ??= await listItems([item], options, BY_LINE);
          items.add(item, line);
        }
      }
      line += areLines ? 1 : record.split('\n').length - 1;
    }
  }

  return (items ?? (await listItems([], options))).finish();
}

export const read: Reader = (file, options) => readLines(jsonText(file), options);
