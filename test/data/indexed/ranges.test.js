import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { infoOf } from '../../../src/data/query/info.ts';
import { DataFile } from '../../../src/data/readers/file.ts';
import { readDataset } from '../../../src/data/readers/reader.ts';
import { rangeRoute } from '../../support/range-route.js';
import { startSite } from '../../support/site.js';
import { boxOf, inSpatialOrder } from '../../support/writers/boxes.js';
import { flatGeobufOf } from '../../support/writers/flatgeobuf.js';
import { geoParquetOf, parquetOf } from '../../support/writers/geoparquet.js';
import { wkbOf } from '../../support/writers/wkb.js';
import { feature, point, polygon, problem, ring } from '../support.js';
import { assertNear } from './support.js';

const SIDE = 128;
const VIEW = [137.1, 35.1, 137.2, 35.2];
const FAR_VIEW = [138, 36, 138.1, 36.1];
const PLAIN = { codec: 'UNCOMPRESSED', rowGroupSize: 256 };
const OLD = ['Mon, 01 Jan 2024 00:00:00 GMT', 'Tue, 02 Jan 2024 00:00:00 GMT'];
/** By the server's clock, which is ahead, so that the date stays fresh while the tests run. */
const JUST_NOW = new Date(Date.now() + 3_600_000).toUTCString();

const square = (x, y) =>
  polygon(ring(137 + x / 100, 35 + y / 100, 137.005 + x / 100, 35.005 + y / 100));

function grid(shapeAt, edition = 1) {
  const features = Array.from({ length: SIDE ** 2 }, (_, id) =>
    feature(shapeAt(id % SIDE, Math.floor(id / SIDE)), {
      id,
      note: `${edition} ${id}`.padEnd(60, '.'),
    }),
  );

  return inSpatialOrder(features);
}

const SQUARES = grid(square);
const WRITERS = {
  flatgeobuf: (features, code) => flatGeobufOf(features, { code }),
  geoparquet: (features, code) =>
    geoParquetOf(features, {
      ...PLAIN,
      isCovered: true,
      column: code && { crs: { id: { authority: 'EPSG', code } } },
    }),
};

/** `read` gives a dataset, with the `file` that was used for it. */
async function serve(t, format, route) {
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

const valuesOf = ({ shapes, attributes }, field) =>
  Array.from({ length: shapes.featureTotal }, (_, row) => attributes.column(field)(row));

const editionsIn = (dataset) => [...new Set(valuesOf(dataset, 'note').map((note) => note[0]))];

/** Every feature that meets the view is there, and each knows its place in the file. */
function assertHolds(dataset, features, [west, south, east, north]) {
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

function assertWhole(dataset) {
  assert.equal(dataset.part, undefined);
  assert.equal(dataset.shapes.featureTotal, SIDE ** 2);
}

for (const [format, write] of Object.entries(WRITERS)) {
  const bytes = write(SQUARES);
  // It has the same length and the same index, so only its bytes or its headers give it away.
  const second = write(grid(square, 2));

  describe(format, () => {
    test('a view costs a small share of the file, and the figures are those of all of it', async (t) => {
      const route = rangeRoute(bytes);
      const { read } = await serve(t, format, route);
      const reports = [];
      const dataset = await read(VIEW, {}, (progress) => reports.push(progress));

      assertHolds(dataset, SQUARES, VIEW);
      assert.ok(route.sent < bytes.length * 0.12, `${route.sent} of ${bytes.length}`);
      assert.ok(route.requests <= 12, `${route.requests} requests`);
      assert.deepEqual(infoOf(dataset), { ...infoOf(await read()), covered: VIEW });
      assert.ok(reports.at(-1).done > 0 && reports.at(-1).done === reports.at(-1).total);
    });

    test('no view misses a feature', async (t) => {
      const { read, newFile } = await serve(t, format, rangeRoute(bytes));
      const { part } = await read(VIEW);
      const step = (max) => fc.nat(max).map((steps) => steps / 200);

      await fc.assert(
        fc.asyncProperty(step(300), step(300), step(80), step(80), async (x, y, wide, high) => {
          const view = [136.9 + x, 34.9 + y, 136.9 + x + wide, 34.9 + y + high];

          assertHolds(await part.reread(newFile(), view), SQUARES, view);
        }),
        { seed: 1, numRuns: 30 },
      );
    });

    test('nothing is fetched twice, for other views or for the whole file', async (t) => {
      const route = rangeRoute(bytes);
      const { read, newFile } = await serve(t, format, route);
      const far = await (await read(VIEW)).part.reread(newFile(), FAR_VIEW);
      const { requests } = route;

      assertHolds(await far.part.reread(newFile(), VIEW), SQUARES, VIEW);
      assert.equal(route.requests, requests);

      const whole = await far.part.reread(newFile());
      assertWhole(whole);
      assertHolds(whole, SQUARES, VIEW);
      assert.equal(route.sent, bytes.length);
    });

    test('a view of everything, and a small file, are read whole', async (t) => {
      const large = await serve(t, format, rangeRoute(bytes));
      assertWhole(await large.read([130, 30, 140, 40]));

      for (const count of [3, 2000]) {
        const small = await serve(t, format, rangeRoute(write(SQUARES.slice(0, count))));

        assert.equal((await small.read([0, 0, 1, 1])).shapes.featureTotal, count);
      }
    });

    test('a view of nothing still has the fields and the figures', async (t) => {
      const dataset = await (await serve(t, format, rangeRoute(bytes))).read([0, 0, 1, 1]);
      const { featureCount, fields } = infoOf(dataset);

      assert.deepEqual(
        [dataset.shapes.featureTotal, featureCount, fields],
        [0, SIDE ** 2, ['id', 'note']],
      );
    });

    test('a projected file is searched in its own system', async (t) => {
      const projected = write(
        grid((x, y) => point((x - 64) * 500, (y - 64) * 500)),
        6676,
      );
      const { read } = await serve(t, format, rangeRoute(projected));
      const view = [138.3, 35.8, 138.35, 35.85];
      const [part, whole] = [await read(view), await read()];
      const { longitudes, latitudes } = whole.shapes.arrays;
      const inDegrees = valuesOf(whole, 'id').map((id, at) =>
        feature(point(longitudes[at], latitudes[at]), { id }),
      );

      assertHolds(part, inDegrees, view);
      assert.ok(part.shapes.featureTotal > 50 && part.shapes.featureTotal < 2000);
      assertNear(infoOf(part).bbox, infoOf(whole).bbox, 1e-4);
    });

    test('a view over the antimeridian gets both sides', async (t) => {
      const world = grid((x, y) => point(-179 + (x * 358) / (SIDE - 1), y - 64));
      const dataset = await (
        await serve(t, format, rangeRoute(write(world)))
      ).read([175, 0, -175, 5]);

      assert.ok(dataset.part);
      assertHolds(dataset, world, [175, 0, 180, 5]);
      assertHolds(dataset, world, [-180, 0, -175, 5]);
    });

    test('a server without ranges is asked once', async (t) => {
      const route = rangeRoute(bytes, { hasRanges: false });
      const { read, newFile } = await serve(t, format, route);
      const dataset = await read(VIEW);

      assertWhole(dataset);
      assert.equal(route.requests, 1);
      assert.equal(await dataset.file.isUnchanged(newFile()), true);
    });

    const SERVERS = {
      'gives every header': {},
      'hides Content-Range and ETag': {
        headers: (content) => ({
          etag: null,
          'content-range': null,
          'last-modified': OLD[Number(content === second)],
        }),
      },
      'tells nothing of versions': { headers: () => ({ etag: null }) },
      'dates both versions within one second': {
        headers: () => ({ etag: null, 'last-modified': JUST_NOW }),
      },
    };

    for (const [name, options] of Object.entries(SERVERS)) {
      test(`a server that ${name} is read by ranges, and a change is never mixed in`, async (t) => {
        let changeAt = Infinity;
        const before = (number) => (route.bytes = number < changeAt ? bytes : second);
        const route = rangeRoute(bytes, { ...options, before });
        const { read, newFile } = await serve(t, format, route);
        const strip = [137, 35.3, 138.3, 35.31];
        const first = await read(strip);
        const { requests } = route;

        assert.ok(first.part && route.sent < bytes.length * 0.6);
        for (changeAt = 1; changeAt < requests; changeAt += Math.ceil(requests / 8)) {
          route.requests = 0;

          const dataset = await read(strip);
          assertHolds(dataset, SQUARES, strip);
          assert.equal(editionsIn(dataset).length, 1);
        }

        changeAt = 0;
        assert.deepEqual(editionsIn(await first.part.reread(newFile(), [137, 35.3, 137.3, 35.5])), [
          '2',
        ]);
        assert.deepEqual(editionsIn(await first.part.reread(newFile())), ['2']);
        assert.ok(!(await first.file.isUnchanged?.(newFile())));
      });
    }

    test('a file that changes at every request, or shrinks, is downloaded in one piece', async (t) => {
      const restless = rangeRoute(bytes, {
        before: (number) => (restless.bytes = number % 2 ? second : bytes),
        headers: () => ({ etag: `"${restless.requests}"` }),
      });
      const dataset = await (await serve(t, format, restless)).read(VIEW);
      assertWhole(dataset);
      assert.equal(editionsIn(dataset).length, 1);

      const small = write(SQUARES.slice(0, 3));
      const shrinking = rangeRoute(bytes, {
        before: (number) => number > 0 && (shrinking.bytes = small),
      });
      assert.equal((await (await serve(t, format, shrinking)).read(VIEW)).shapes.featureTotal, 3);
    });

    test('revalidation costs one byte', async (t) => {
      const route = rangeRoute(bytes);
      const { read, newFile } = await serve(t, format, route);
      const { file } = await read(VIEW);
      const { sent } = route;

      assert.equal(await file.isUnchanged(newFile()), true);
      assert.equal(route.sent, sent + 1);
    });

    test('a file that is stored compressed is read, though its ranges mean nothing', async (t) => {
      const route = rangeRoute(gzipSync(bytes), {
        headers: () => ({ 'content-encoding': 'gzip' }),
      });

      assertWhole(await (await serve(t, format, route)).read(VIEW));
    });

    test('a file that is cut short fails wherever the view is', async (t) => {
      for (const length of [bytes.length - 1, bytes.length >> 1]) {
        const { read } = await serve(t, format, rangeRoute(bytes.subarray(0, length)));

        for (const view of [VIEW, FAR_VIEW])
          await assert.rejects(read(view), problem('invalidData', /cut short/));
      }
    });
  });
}

test('a file without an index is read whole', async (t) => {
  const files = {
    flatgeobuf: flatGeobufOf(SQUARES, { isIndexed: false }),
    geoparquet: geoParquetOf(SQUARES, PLAIN),
  };

  for (const [format, bytes] of Object.entries(files)) {
    assertWhole(await (await serve(t, format, rangeRoute(bytes))).read(VIEW));
  }
});

test("Parquet's bounds may come from its own type, native coordinates, or columns", async (t) => {
  const withColumns = (names) =>
    parquetOf(
      [
        { name: 'id', data: SQUARES.map(({ properties }) => properties.id) },
        {
          name: 'geometry',
          type: 'BYTE_ARRAY',
          data: SQUARES.map(({ geometry }) => wkbOf(geometry)),
        },
        ...names.map((name, side) => ({
          name,
          type: 'DOUBLE',
          data: SQUARES.map(({ geometry }) => boxOf(geometry)[side]),
        })),
      ],
      PLAIN,
    );
  const cases = [
    [geoParquetOf(SQUARES, { ...PLAIN, encoding: 'GEOMETRY' })],
    [geoParquetOf(SQUARES, { ...PLAIN, encoding: 'polygon' })],
    [withColumns(['xmin', 'ymin', 'xmax', 'ymax'])],
    [withColumns(['w', 's', 'e', 'n']), ['w', 'e', 's', 'n']],
  ];

  for (const [bytes, covering] of cases) {
    const dataset = await (
      await serve(t, 'geoparquet', rangeRoute(bytes))
    ).read(VIEW, { covering });

    assert.equal(dataset.part.whole.featureCount, SIDE ** 2);
    assertHolds(dataset, SQUARES, VIEW);
  }
});

test('rows of Parquet without a geometry are not counted, even unread', async (t) => {
  const features = SQUARES.map((one, at) =>
    at % 100 && at > 600 ? one : { ...one, geometry: null },
  );
  const { read } = await serve(t, 'geoparquet', rangeRoute(WRITERS.geoparquet(features)));

  assert.equal((await read(FAR_VIEW)).part.whole.featureCount, infoOf(await read()).featureCount);
});
