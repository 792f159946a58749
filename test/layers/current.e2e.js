import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { collection, failWith, feature, NO_WEBGL, useMaps } from '../support/map-page.js';

const openMap = useMaps(NO_WEBGL);
const shelters = (...names) =>
  ['name,lat,lon,state', ...names.map((name, row) => `${name},35.${row + 1},138,open`)].join('\n');

/** A file that may be cached for a day, as on many city sites. Counts its whole downloads. */
function cached(text, downloads = []) {
  const etag = `"${createHash('sha1').update(text).digest('hex')}"`;

  return (request, response) => {
    response.setHeader('cache-control', 'max-age=86400').setHeader('etag', etag);
    if (request.headers['if-none-match'] === etag) return response.writeHead(304).end();

    downloads.push(etag);
    response.end(text);
  };
}

async function returnToTab(map) {
  await map.page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await map.idle();
}

const layerOf = async (map) => (await map.call('listLayers')).layers[0];

test('data is revalidated on load and when the tab returns, and downloaded only if changed', async (t) => {
  const downloads = [];
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | a.csv',
    routes: { '/city/a.csv': cached(shelters('A'), downloads) },
  });

  await returnToTab(map);
  assert.equal(downloads.length, 1);
  assert.equal(map.site.requests.filter(({ path }) => path === '/city/a.csv').length, 2);

  map.site.routes['/city/a.csv'] = cached(shelters('A', 'B'));
  await returnToTab(map);
  assert.equal((await layerOf(map)).featureCount, 2);

  map.site.routes['/city/a.csv'] = cached(shelters('A', 'B', 'C'));
  await map.page.reload();
  await map.idle();
  assert.equal((await layerOf(map)).featureCount, 3);
});

test('refresh= polls, and an open popup follows its feature', async (t) => {
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | a.csv | refresh=1',
    routes: { '/city/a.csv': shelters('A', 'B') },
  });
  const popup = map.page.locator('[part~=popup]');

  await map.call('showFeature', { name: 'Shelters', index: 1 });
  await popup.getByText('open').waitFor();

  map.site.routes['/city/a.csv'] = shelters('A', 'B')
    .replace('\n', '\nNew,36,138,open\n')
    .replaceAll('open', 'full');
  await popup.getByText('full').waitFor();

  map.site.routes['/city/a.csv'] = shelters('A');
  await popup.waitFor({ state: 'hidden' });
  assert.equal((await layerOf(map)).featureCount, 1);
});

test('a failed or broken update keeps the last good data, and every answer says it is stale', async (t) => {
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | a.csv',
    routes: { '/city/a.csv': shelters('A', 'B') },
  });
  const broken = [
    [failWith(503), /503/],
    ['<!doctype html><title>Maintenance</title>', /web page/i],
    ['', /empty/i],
    [shelters('A', 'B').slice(0, -7), /cut short/],
    [
      (_, response) =>
        response
          .writeHead(200, { 'content-length': 999 })
          .write(shelters('A'), () => response.destroy()),
      /stopped arriving|Could not reach/,
    ],
  ];

  for (const [route, cause] of broken) {
    map.site.routes['/city/a.csv'] = route;
    await returnToTab(map);

    const { status, featureCount, stale } = await layerOf(map);
    assert.deepEqual([status, featureCount], ['ready', 2]);
    assert.match(stale.error, cause);
  }

  const nearest = await map.call('findNearest', { name: 'Shelters' });
  const search = await map.call('vectorSearch', { query: 'B' });
  assert.equal(nearest.results.length, 2);
  assert.ok(Date.parse(nearest.stale.since) > 0);
  assert.deepEqual(search.caveats[0].stale, nearest.stale);
  assert.match((await map.context()).situation, /out of date/);
  assert.equal((await map.call('reloadLayer', { name: 'Shelters' })).ok, false);

  const filtered = await map.call('setLayerFilter', { name: 'Shelters', filter: "name = 'B'" });
  assert.equal(filtered.layer.featureCount, 1);
  assert.equal(filtered.layer.stale.since, nearest.stale.since);

  map.site.routes['/city/a.csv'] = shelters('B', 'B', 'B');
  await returnToTab(map);
  const { featureCount, stale } = await layerOf(map);
  assert.deepEqual([featureCount, stale], [3, undefined]);
});

test('a feed that has become empty clears its layers, whatever their filter or style', async (t) => {
  const map = await openMap(t, {
    kasc: `base: none
geojson: A | a.geojson | color_by=kind | columns=kind | where=kind = 'closed'
sql: B | SELECT kind, geom FROM 'a.geojson'`,
    routes: { '/city/a.geojson': collection(feature('Point', [138, 35], { kind: 'closed' })) },
  });
  const counts = async () =>
    (await map.call('listLayers')).layers.map(({ featureCount, stale }) => stale ?? featureCount);
  assert.deepEqual(await counts(), [1, 1]);

  map.site.routes['/city/a.geojson'] = collection();
  await returnToTab(map);
  assert.deepEqual(await counts(), [0, 0]);
});

test('a poll that stalls holds up neither idle() nor a filter', async (t) => {
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | a.csv | refresh=1',
    routes: { '/city/a.csv': shelters('A', 'B') },
  });

  await new Promise((resolve) => (map.site.routes['/city/a.csv'] = resolve));
  await map.idle();
  const { layer } = await map.call('setLayerFilter', { name: 'Shelters', filter: "name = 'B'" });

  // Had either waited, the poll would have timed out and left its mark.
  assert.deepEqual([layer.featureCount, layer.stale], [1, undefined]);
});

test('a layer that failed is tried again when the tab returns', async (t) => {
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | a.csv',
    routes: { '/city/a.csv': failWith(500) },
  });
  assert.equal((await layerOf(map)).status, 'failed');

  map.site.routes['/city/a.csv'] = shelters('A');
  await returnToTab(map);
  assert.equal((await layerOf(map)).featureCount, 1);
});

test('hiding a layer that is still loading closes its connection', async (t) => {
  let arrived;
  const request = new Promise((resolve) => (arrived = resolve));
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Slow | a.csv | off',
    routes: {
      '/city/a.csv': (_, response) => {
        response.write(shelters('A'));
        arrived({ closed: new Promise((resolve) => response.on('close', resolve)) });
      },
    },
  });

  const showing = map.call('setLayerVisible', { name: 'Slow', visible: true });
  const { closed } = await request;
  await map.call('setLayerVisible', { name: 'Slow', visible: false });
  await closed;

  assert.equal((await showing).error.code, 'aborted');
  assert.equal((await layerOf(map)).status, 'idle');
});
