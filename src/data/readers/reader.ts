import type { FileSource, ReadOptions } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import type { DataFile } from './file.ts';

/** Makes a dataset of a file. What it cannot read is a `KasugaiError`. */
export type Reader = (file: DataFile, options: ReadOptions) => Promise<Dataset>;

type Format = FileSource['format'];

const READERS: Record<Format, () => Promise<{ read: Reader }>> = {
  geojson: () => import('./geojson.ts'),
  geojsonl: () => import('./geojson-lines.ts'),
  csv: () => import('./csv.ts'),
  xlsx: () => import('./xlsx.ts'),
  geoparquet: () => import('./geoparquet.ts'),
  flatgeobuf: () => import('./flatgeobuf.ts'),
  gpkg: () => import('./geopackage.ts'),
  shp: () => import('./shapefile.ts'),
  kml: () => import('./kml.ts'),
  gpx: () => import('./gpx.ts'),
  topojson: () => import('./topojson.ts'),
  snapshot: () => import('../snapshot.ts'),
};

export async function readDataset(format: Format, file: DataFile, options: ReadOptions) {
  return (await READERS[format]()).read(file, options);
}
