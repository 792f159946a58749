/** A file that is large enough to be read by ranges, and a server for it. */
import assert from 'node:assert/strict';
import { DataFile } from '../../../src/data/readers/file.ts';
import { readDataset } from '../../../src/data/readers/reader.ts';
import { startSite } from '../../support/site.js';
import { boxOf, inSpatialOrder } from '../../support/writers/boxes.js';
import { flatGeobufOf } from '../../support/writers/flatgeobuf.js';
import { geoParquetOf } from '../../support/writers/geoparquet.js';
import { feature, polygon, ring } from '../support.js';

export const SIDE = 128;
export const VIEW = [137.1, 35.1, 137.2, 35.2];
export const FAR_VIEW = [138, 36, 138.1, 36.1];
export const PLAIN = { codec: 'UNCOMPRESSED', rowGroupSize: 256 };

export const square = (x, y) =>
  polygon(ring(137 + x / 100, 35 + y / 100, 137.005 + x / 100, 35.005 + y / 100));

export function grid(shapeAt, edition = 1) {
  const features = Array.from({ length: SIDE ** 2 }, (_, id) =>
    feature(shapeAt(id % SIDE, Math.floor(id / SIDE)), {
      id,
      note: `${edition} ${id}`.padEnd(60, '.'),
    }),
  );

  return inSpatialOrder(features);
}

export const SQUARES = grid(square);
export const WRITERS = {
  flatgeobuf: (features, code) => flatGeobufOf(features, { code }),
  geoparquet: (features, code) =>
    geoParquetOf(features, {
      ...PLAIN,
      isCovered: true,
      column: code && { crs: { id: { authority: 'EPSG', code } } },
    }),
};

/** `read` gives a dataset, with the `file` that was used for it. */
export async function serve(t, format, route) {
  const site = await startSite({ '/file': route });
  const newFile = (report) => new DataFile({ url: `${site.origin}/file` }, t.signal, report);
  t.after(() => site.close());

  return {
    newFile,
    async read(view, options, report) {
      const file = newFile(report);

      return { file, ...(await readDataset(format, file, { view, ...options })) };
    },
  };
}

export const valuesOf = ({ shapes, attributes }, field) =>
  Array.from({ length: shapes.featureTotal }, (_, row) => attributes.column(field)(row));

/** Every feature that meets the view is there, and each knows its place in the file. */
export function assertHolds(dataset, features, [west, south, east, north]) {
  const ids = valuesOf(dataset, 'id');
  const found = new Set(ids);
  const lost = features.filter(({ geometry, properties }) => {
    const box = boxOf(geometry);

    return (
      box[0] <= east &&
      box[2] >= west &&
      box[1] <= north &&
      box[3] >= south &&
      !found.has(properties.id)
    );
  });
  const places = dataset.part?.ordinals ?? features.keys();

  assert.equal(lost.length, 0);
  assert.deepEqual(
    ids,
    Array.from(places, (place) => features[place].properties.id),
  );
}

export function assertWhole(dataset) {
  assert.equal(dataset.part, undefined);
  assert.equal(dataset.shapes.featureTotal, SIDE ** 2);
}
