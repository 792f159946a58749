import { stamped } from '../attributes.ts';
import type { DataSource } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { bytesOf } from './bytes.ts';

/** Makes a dataset of a file's bytes as they arrive. What it cannot read is a `KasugaiError`. */
export type Reader = (bytes: AsyncIterable<Uint8Array>, source: DataSource) => Promise<Dataset>;

const READERS: Record<DataSource['format'], () => Promise<{ read: Reader }>> = {
  geojson: () => import('./geojson.ts'),
  csv: () => import('./csv.ts'),
};

export async function readDataset(source: DataSource, signal: AbortSignal): Promise<Dataset> {
  const [{ read }, bytes] = await Promise.all([
    READERS[source.format](),
    bytesOf(source.from, signal),
  ]);
  const dataset = await read(bytes, source);

  return source.stamp
    ? { ...dataset, attributes: stamped(dataset.attributes, source.stamp) }
    : dataset;
}
