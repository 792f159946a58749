import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { NO_WEBGL, useMaps } from '../support/map-page.js';

const openMap = useMaps(NO_WEBGL);

const HERE = { latitude: 35, longitude: 138 };
const feed = (status, day) => (_, response) =>
  response
    .setHeader('last-modified', new Date(Date.UTC(2026, 8, day)).toUTCString())
    .end(`name,lat,lon,flood,state\nHall,35,138.001,○,${status}\nFar,36,139,○,open\n`);

test('a selection of shelters', async (t) => {
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | feed.csv | City | hazards=flood | status=state',
    routes: { '/city/feed.csv': feed('open', 1) },
  });
  const nearest = () => map.call('findNearest', { name: 'Near', hazard: 'flood', ...HERE });
  const args = { name: 'Shelters', ...HERE, distanceMeters: 500, title: 'Near' };
  const { layer } = await map.call('selectByLocation', args);

  await t.test('records how it was made, and cites its source as it then was', async () => {
    assert.deepEqual([layer.made.tool, layer.made.args.distanceMeters], ['selectByLocation', 500]);
    assert.deepEqual((await nearest()).sources, [
      { layer: 'Shelters', source: 'City', updated: '2026-09-01T00:00:00.000Z' },
    ]);
  });

  await t.test('outlives the worker, a new style and a reload that finds nothing new', async () => {
    await map.page.evaluate(async () => {
      const element = document.querySelector('kasugai-map');

      element.remove();
      await new Promise((resolve) => requestAnimationFrame(resolve));
      document.body.append(element);
    });
    await map.call('styleLayer', { name: 'Shelters', colorBy: 'name' });
    await map.call('reloadLayer', { name: 'Shelters' });

    const { results, stale } = await nearest();

    assert.deepEqual([results.length, results[0].status, stale], [1, 'open', undefined]);
  });

  await t.test('no longer calls a shelter open once its source has changed', async () => {
    map.site.routes['/city/feed.csv'] = feed('closed', 2);
    await map.call('reloadLayer', { name: 'Shelters' });

    const { results, sources } = await nearest();

    assert.equal(results[0].status, 'unknown');
    assert.match(sources[0].stale.error, /"Shelters" has been updated since/);
    await map.page.locator('.message', { hasText: 'Near' }).waitFor();
  });

  await t.test(
    'is out of date from the start if its source changes while it is computed',
    async () => {
      const { routes } = map.site;
      const held = new Promise(
        (resolve) => (routes['/dist/analysis-worker.js'] = (_, response) => resolve(response)),
      );
      const selecting = map.call('selectByLocation', { ...args, title: 'Late' });
      const response = await held;

      routes['/city/feed.csv'] = feed('open', 3);
      await map.call('reloadLayer', { name: 'Shelters' });
      response
        .setHeader('content-type', 'text/javascript')
        .end(readFileSync('dist/analysis-worker.js'));
      await selecting;

      const { sources } = await map.call('findNearest', { name: 'Late', hazard: 'flood', ...HERE });

      assert.match(sources[0].stale.error, /"Shelters" has been updated since/);
      assert.equal(sources[1].updated, '2026-09-02T00:00:00.000Z');
    },
  );
});
