import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { infoOf } from '../../../src/data/query/info.ts';
import { rangeRoute } from '../../support/range-route.js';
import { boxOf } from '../../support/writers/boxes.js';
import { flatGeobufOf } from '../../support/writers/flatgeobuf.js';
import { geoParquetOf, parquetOf } from '../../support/writers/geoparquet.js';
import { wkbOf } from '../../support/writers/wkb.js';
import { assertNear } from '../reading.js';
import { feature, point } from '../support.js';
import {
  assertHolds,
  assertWhole,
  FAR_VIEW,
  grid,
  PLAIN,
  serve,
  SIDE,
  SQUARES,
  valuesOf,
  VIEW,
  WRITERS,
} from './grid.js';

for (const [format, write] of Object.entries(WRITERS)) {
  const bytes = write(SQUARES);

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
