import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { createEngine } from '../../src/data/engine.ts';
import { MAX_DATA_BYTES } from '../../src/limits.ts';
import { startSite } from '../support/site.js';
import { feature, open, point, problem, sourceOf, styled } from './support.js';

const site = await startSite({ '/one.geojson': feature(point(1, 2)) });
const at = (path, format = 'geojson') => ({
  format,
  from: { url: site.origin + path, credentials: 'omit' },
});

after(() => site.close());

/** Serves the start of a file and then stalls. Resolves, once asked, with the connection's end. */
function stall(path, headers = {}) {
  return new Promise((resolve) => {
    site.routes[path] = (_, response) => {
      response.writeHead(200, headers).write('{"features":[');
      resolve({ response, closed: once(response, 'close') });
    };
  });
}

test('asks the server whether its file has changed', async () => {
  const info = await createEngine().load('a', at('/one.geojson'));

  assert.deepEqual(info.bbox, [1, 2, 1, 2]);
  assert.equal(site.requests.at(-1).headers['cache-control'], 'max-age=0');
});

test('a failed load leaves what the key held, and a good one replaces it', async () => {
  const { engine } = await open(point(5, 5));

  await assert.rejects(engine.load('a', at('/missing.geojson')), problem('http', /404/));
  assert.equal(engine.feature('a', 0).longitude, 5);

  await engine.load('a', at('/one.geojson'));
  assert.equal(engine.feature('a', 0).longitude, 1);
});

test('a file declared too large is refused at once, and its connection closed', async () => {
  const asked = stall('/large', { 'content-length': MAX_DATA_BYTES + 1 });

  await assert.rejects(createEngine().load('a', at('/large')), problem('tooLarge', /256 MB/));
  await (
    await asked
  ).closed;
});

test('a file that never ends is refused at the limit', async () => {
  const rows = Buffer.alloc(2 ** 20, '1,2\n');

  site.routes['/endless'] = (_, response) =>
    response.on('drain', () => response.write(rows)).write(rows);
  await assert.rejects(
    createEngine().load('a', at('/endless', 'csv')),
    problem('tooLarge', /64 MB/),
  );
});

test('a connection that breaks is a network failure, not a shorter file', async () => {
  site.routes['/broken'] = (_, response) =>
    response.write('lat,lon\n1,2\n', () => response.destroy());

  await assert.rejects(createEngine().load('a', at('/broken', 'csv')), problem('network', /./));
});

test('dropping a dataset stops its download', async () => {
  const engine = createEngine();
  const asked = stall('/slow');
  const stopped = assert.rejects(engine.load('a', at('/slow')), { name: 'AbortError' });
  const { closed } = await asked;

  engine.drop('a');
  await Promise.all([stopped, closed]);
  assert.throws(() => engine.describe('a'), problem('notFound', /not loaded/));
});

test('of two loads of one key, the later wins', async () => {
  const engine = createEngine();
  const [first] = await Promise.allSettled([
    engine.load('a', sourceOf(point(1, 1))),
    engine.load('a', sourceOf(point(2, 2))),
  ]);

  assert.equal(first.reason.name, 'AbortError');
  assert.equal(engine.feature('a', 0).longitude, 2);
});

test('a list of layers may name a dataset that is gone', async () => {
  const { engine } = await open(point(5, 5));
  const layers = [styled('gone'), styled('a')];

  assert.deepEqual(engine.bounds(layers), [5, 5, 5, 5]);
  assert.equal(engine.bounds([styled('gone')]), null);
  assert.deepEqual(
    engine.markers(layers, [0, 0, 9, 9], 1000).map(({ key }) => key),
    ['a'],
  );
});
