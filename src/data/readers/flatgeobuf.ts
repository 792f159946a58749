import type { ReadOptions } from '../contract.ts';
import { drawnAs } from '../geometry/curves.ts';
import { Type } from '../geometry/outline.ts';
import { KINDS } from '../geometry/shapes.ts';
import type { Arrivals } from './binary/arrivals.ts';
import { checkCount } from './binary/limits.ts';
import { projectionOf } from './crs.ts';
import { MEGABYTE, type DataFile } from './file.ts';
import { FlatFeatures } from './flatgeobuf/features.ts';
import { Flat, FLATGEOBUF, WORD_BYTES } from './flatgeobuf/flat.ts';
import { headerOf, MAGIC_BYTES, type Header } from './flatgeobuf/header.ts';
import { FlatTree } from './flatgeobuf/tree.ts';
import { isOnMap, viewTest, wholeOf } from './ranges/bounds.ts';
import type { Ranges } from './ranges/ranges.ts';
import { readIndexed, type ForView } from './ranges/read-indexed.ts';
import type { Reader } from './reader.ts';

/** The format's own limit. */
const MAX_HEADER_BYTES = 10 * MEGABYTE;

const projectionFor = ({ systems }: Header, { crs }: ReadOptions) =>
  crs ? projectionOf(crs) : projectionOf(...systems);

function kindOf({ geometryType }: Header) {
  const drawn = drawnAs(geometryType) ?? Type.GeometryCollection;

  return drawn === Type.GeometryCollection ? undefined : KINDS[(drawn - 1) % KINDS.length];
}

/** The next bytes, up to the end of the buffer that has its length at `start` or further. */
async function through(arrivals: Arrivals, start: number): Promise<Uint8Array> {
  return arrivals.peek(new Flat(await arrivals.peek(start + WORD_BYTES)).endOf(start));
}

async function readWhole(file: DataFile, arrivals: Arrivals, options: ReadOptions) {
  const header = headerOf(await through(arrivals, MAGIC_BYTES));
  checkCount(header.featureCount, 'rows');

  const features = new FlatFeatures(file, header, await projectionFor(header, options));

  for (let length = header.featuresStart; length > 0;) {
    await arrivals.skip(length);
    length = await features.add(await through(arrivals, 0));
  }

  const hasRest = (await arrivals.peek(1)).length > 0;
  if (hasRest || features.ordinals.length < header.featureCount) throw FLATGEOBUF.cutShort();

  return features.finish();
}

/** Where the buffer that has its length at `start` ends. It must do so within the file. */
async function endOf(ranges: Ranges, start: number): Promise<number> {
  const length = await ranges.bytes({ start, end: Math.min(start + WORD_BYTES, ranges.size) });
  const end = start + new Flat(length).endOf(0);
  if (end > ranges.size) throw FLATGEOBUF.cutShort();

  return end;
}

async function readPart(file: DataFile, ranges: Ranges, options: ForView) {
  const headerEnd = await endOf(ranges, MAGIC_BYTES);
  if (headerEnd > MAX_HEADER_BYTES) throw FLATGEOBUF.damaged('the header is too long');

  const header = headerOf(await ranges.bytes({ start: 0, end: headerEnd }));
  if (header.nodeSize < 2) return undefined;
  if (header.featuresStart >= ranges.size) throw FLATGEOBUF.cutShort();

  const index = new FlatTree(ranges, header);
  const [box, toLonLat] = await Promise.all([index.box(), projectionFor(header, options)]);
  const runs = isOnMap(box, toLonLat)
    ? await index.search(viewTest(options.view, toLonLat))
    : undefined;
  if (!runs) return undefined;

  // A file that is cut short fails wherever the view is.
  const [slice] = await Promise.all([
    ranges.read(runs),
    index.lastStart().then((start) => endOf(ranges, start)),
  ]);
  const features = new FlatFeatures(file, header, toLonLat);
  for (const run of runs) {
    const before = features.ordinals.length;

    await features.add(slice(run), run.ordinal);
    if (features.ordinals.length - before !== run.count) return undefined;
  }

  const dataset = features.finish();
  const whole = { box, featureCount: header.featureCount, kind: kindOf(header) };

  return {
    dataset,
    whole: wholeOf(whole, dataset, toLonLat),
    ordinals: new Uint32Array(features.ordinals.view()),
  };
}

export const read: Reader = (file, options) =>
  readIndexed({ signature: FLATGEOBUF, readWhole, readPart }, file, options);
