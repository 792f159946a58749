import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { rangeRoute } from '../../support/range-route.js';
import { problem } from '../support.js';
import {
  assertHolds,
  assertWhole,
  FAR_VIEW,
  grid,
  serve,
  square,
  SQUARES,
  valuesOf,
  VIEW,
  WRITERS,
} from './grid.js';

const OLD = ['Mon, 01 Jan 2024 00:00:00 GMT', 'Tue, 02 Jan 2024 00:00:00 GMT'];
/** By the server's clock, which is ahead, so that the date stays fresh while the tests run. */
const JUST_NOW = new Date(Date.now() + 3_600_000).toUTCString();

const editionsIn = (dataset) => [...new Set(valuesOf(dataset, 'note').map((note) => note[0]))];

for (const [format, write] of Object.entries(WRITERS)) {
  const bytes = write(SQUARES);
  // It has the same length and the same index, so only its bytes or its headers give it away.
  const second = write(grid(square, 2));

  describe(format, () => {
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

    test('a range that is refused, or breaks off, gives way to a plain download', async (t) => {
      for (const refuse of [
        (answer) => answer.writeHead(416).end(),
        (answer) => answer.destroy(),
      ]) {
        const route = ({ headers }, answer) => (headers.range ? refuse(answer) : answer.end(bytes));

        assertWhole(await (await serve(t, format, route)).read(VIEW));
      }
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
