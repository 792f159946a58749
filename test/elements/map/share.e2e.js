import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';
import { pack } from '../../../src/project/share-changes.ts';
import { assertAccessible, control, launch, newPage } from '../../support/browser.js';
import {
  collection,
  driving,
  feature,
  NO_WEBGL,
  pageWith,
  SMALL,
  tilesOf,
} from '../../support/map-page.js';
import { startSite } from '../../support/site.js';

const KASC = `base: Pale | /tiles/{z}/{x}/{y}.png
base: Photo | /tiles/photo/{z}/{x}/{y}.png
geojson: Shelters | points.geojson | attr=City
geojson: Flood | points.geojson
geojson: Parks | points.geojson | off
yahooAppId: SECRET-ID
cam: Town | 34.87 | 138.32
`;
const POINTS = collection(
  ...[1, 2, 3].map((size) => feature('Point', [138.3 + size / 100, 34.87], { size })),
);
const CAMERA = { latitude: 35.24, longitude: 136.97, height: 1500, pitch: -40, heading: 20 };
const AT_CAMERA = `?${new URLSearchParams(CAMERA)}`;
const mapWith = (attributes = '', id = 'map') =>
  `<kasugai-map id="${id}" src="/city/city.kasc" config="/config.json" ${attributes}></kasugai-map>`;

let browser;
before(async () => (browser = await launch(NO_WEBGL)));
after(() => browser.close());

async function startCity(t, body = mapWith()) {
  const site = await startSite({
    '/index.html': pageWith(body),
    '/config.json': {},
    '/city/city.kasc': KASC,
    '/city/points.geojson': POINTS,
    '/tiles/*': tilesOf([200, 200, 200]),
  });
  t.after(() => site.close());

  return Object.assign(site, { page: `${site.origin}/index.html` });
}

/** A fresh profile. Each `visit` loads the page anew, and resolves once the map is ready. */
async function newVisitor(t, options) {
  const page = await newPage(t, browser, { ...SMALL, ...options });
  const map = driving(page);

  return {
    ...map,
    async visit(url) {
      await page.goto('about:blank');
      await page.goto(url);
      await page.evaluate(() => window.map.ready);
    },
    async run(calls) {
      for (const [name, args] of calls) assert.equal((await map.call(name, args)).error, undefined);
    },
    async layers() {
      await map.idle();

      return Object.fromEntries(
        (await map.call('listLayers')).layers.map((one) => [one.title, one]),
      );
    },
    camera: async () => (await map.call('getCamera')).camera,
    answer: (name) => page.getByRole('button', { name, exact: true }).click(),
    messages: () => page.locator('.messages').innerText(),
  };
}

const adding = (...values) =>
  values.map((value, rank) => ({ kind: 'add', id: `inspector-layer-${9 + rank}`, value, rank }));

test('a link restores the same state in a fresh profile, also after the site has changed', async (t) => {
  const site = await startCity(t);
  const sender = await newVisitor(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  const stateOf = async (map) => ({
    layers: Object.values(await map.layers()).map(
      ({ title, visible, filter, featureCount, legend }) => [
        title,
        visible,
        filter,
        visible && featureCount,
        visible && legend,
      ],
    ),
    basemaps: (await map.call('listBasemaps')).basemaps.map(({ title, selected }) => [
      title,
      selected,
    ]),
    effects: (await map.call('setEffect', { name: 'depthTest', enabled: true })).effects,
    camera: await map.camera(),
  });

  await sender.visit(`${site.page}?page_id=12&token=SECRET-TOKEN`);
  await sender.run([
    ['setLayerVisible', { name: 'Flood', visible: false }],
    ['setLayerVisible', { name: 'Parks', visible: true }],
    ['setLayerFilter', { name: 'Shelters', filter: 'size > 1' }],
    ['styleLayer', { name: 'Parks', colorBy: 'size', method: 'categories' }],
    ['moveLayer', { name: 'Parks', above: 'Shelters' }],
    ['addLayer', { title: 'Wells', target: 'points.geojson', options: 'attr=City' }],
    ['setBasemap', { name: 'Photo' }],
    ['setEffect', { name: 'fog', enabled: false }],
    ['flyTo', CAMERA],
  ]);
  const sent = await stateOf(sender);

  await sender.run([
    ['addDataLayer', { title: 'Mine', geojson: POINTS }],
    ['addLayer', { title: 'Paid', target: 'points.geojson?api_key=SECRET-KEY' }],
  ]);
  const { url, leftOut } = await sender.call('getShareUrl');

  assert.ok(url.startsWith(`${site.page}?page_id=12&longitude=136.970000&latitude=35.240000`));
  assert.ok(url.length < 700, url);
  assert.deepEqual(
    leftOut.map((line) => line.split(': ')[1]),
    ['Mine', 'Paid', 'token'],
  );

  await control(sender.page, 'open-more').click();
  await control(sender.page, 'open-share').click();
  await control(sender.page, 'share-copy').click();
  await sender.page.getByText('Copied').waitFor();
  assert.equal(await sender.page.evaluate(() => navigator.clipboard.readText()), url);
  assert.match(await control(sender.page, 'share-left-out').innerText(), /Mine/);
  await assertAccessible(sender.page);

  const receiver = await newVisitor(t);
  await receiver.visit(url);
  assert.deepEqual(await stateOf(receiver), sent);
  assert.equal(receiver.page.url(), url);
  assert.match(
    await receiver.messages(),
    /shared link[^]*Hidden by the link: Flood[^]*Added by the link: Wells/,
  );
  assert.match(
    await receiver.page.locator('.credits').innerText(),
    /From a link, unverified: City/,
  );
  await assertAccessible(receiver.page);

  site.routes['/city/city.kasc'] =
    `geojson: Tsunami | points.geojson\n${KASC.replace(/geojson: Parks.*\n/, '')}`;
  await receiver.visit(url);
  const { Tsunami, Shelters, Flood } = await receiver.layers();

  assert.deepEqual([Tsunami.visible, Shelters.featureCount, Flood.visible], [true, 2, false]);
  assert.match(await receiver.messages(), /the map has changed since: Parks/);

  await control(receiver.page, 'leave-link').click();
  await control(receiver.page, 'leave-link').waitFor({ state: 'detached' });
  assert.deepEqual(
    Object.values(await receiver.layers()).map((layer) => [
      layer.title,
      layer.visible,
      layer.featureCount,
    ]),
    ['Tsunami', 'Shelters', 'Flood'].map((title) => [title, true, 3]),
  );
});

test("what a link sets is not kept, and leaves the visitor's own edits as they were", async (t) => {
  const site = await startCity(t);
  const map = await newVisitor(t);
  const changes = await pack({
    version: 1,
    edits: [
      {
        ...adding('geojson: Shelters | points.geojson')[0],
        id: 'inspector-layer-999999',
        namesakes: 1,
      },
    ],
  });

  await map.visit(site.page);
  await map.run([['addLayer', { title: 'Own', target: 'points.geojson' }]]);
  await map.idle();
  await map.visit(`${site.page}#kasugai=${changes}`);
  assert.deepEqual(Object.keys(await map.layers()), [
    'Shelters',
    'Flood',
    'Parks',
    'Shelters (link)',
  ]);

  assert.match(await map.messages(), /Your saved changes return/);

  const own = ['Shelters', 'Flood', 'Parks', 'Own', 'Since'];
  const titles = async () => Object.keys(await map.layers()).sort();

  own.sort();
  await map.run([
    ['addLayer', { title: 'Since', target: 'points.geojson' }],
    ['closeLink', {}],
  ]);
  assert.deepEqual(await titles(), own);

  await map.page.reload();
  assert.deepEqual(await titles(), own);

  await map.visit(map.page.url());
  assert.ok((await titles()).includes('Shelters (link)'));
});

test("a link's query does not pass for the site's data, and its view may be under the ground", async (t) => {
  const site = await startCity(t);
  const [sender, map] = [await newVisitor(t), await newVisitor(t)];
  const filter = "SELECT 'Invented' AS name, ST_Point(138.2, 35.2) AS geometry";
  const below = { ...CAMERA, height: -60 };

  site.routes['/city/city.kasc'] =
    `${KASC}sql: Open | SELECT * FROM 'points.geojson' | attr=City | updated=2026-04-01`;
  await sender.visit(site.page);
  await sender.run([
    ['setLayerFilter', { name: 'Open', filter }],
    ['setUnderground', { dive: true }],
    ['flyTo', below],
  ]);
  const { url } = await sender.call('getShareUrl');

  await map.visit(url);
  assert.deepEqual(await map.camera(), below);

  const [{ source, updated }] = (await map.call('queryLayers', { sql: 'SELECT name FROM Open' }))
    .sources;
  const { ok, leftOut } = await map.call('buildShareUrl', below);

  assert.deepEqual([source, updated], ['From a link, unverified: City', null]);
  assert.deepEqual([ok, leftOut], [true, []]);

  await map.visit(url.replace(/#.*/, ''));
  assert.ok((await map.camera()).height > 0);
});

test("what a link fetches through the site's proxy is another origin's", async (t) => {
  const site = await startCity(t, mapWith('server="/"'));
  const map = await newVisitor(t);
  // The stand-in proxy answers by itself, so nothing is sent there.
  const proxied = '/api/fetch?url=https://other.example/a';
  const isAsked = () => site.requests.some(({ path }) => path === '/api/fetch');

  site.routes['/api/capabilities'] = { features: ['fetchProxy'] };
  site.routes['/api/fetch'] = 'base: none\ngeojson: Theirs | /city/points.geojson | attr=City';
  await map.visit(
    `${site.page}#kasugai=${await pack({ version: 1, edits: adding(`geojson: Far | ${proxied}`) })}`,
  );
  await map.answer('Deny');
  await map.page.getByText(/it was not allowed: Far/).waitFor();

  await map.visit(`${site.page}?kasc=${encodeURIComponent(proxied)}`);
  assert.match(await map.page.getByRole('alertdialog').innerText(), /other\.example/);
  assert.equal(isAsked(), false);
  await map.answer('Allow');
  await map.page.getByText(/from a file at .*other\.example/).waitFor();
  assert.equal((await map.layers()).Theirs.source, 'From a link, unverified: City');
});

test("a saved report's view link opens the map at that view", async (t) => {
  const site = await startCity(t);
  const [writer, reader] = [await newVisitor(t), await newVisitor(t)];

  await writer.visit(site.page);
  await writer.run([
    ['showReport', { title: 'Port', content: '[There](view:35.005,138.005,700)' }],
  ]);
  const [download] = await Promise.all([
    writer.page.waitForEvent('download'),
    control(writer.page, 'report-download').click(),
  ]);

  site.routes['/saved.html'] = await readFile(await download.path());
  await reader.page.goto(`${site.origin}/saved.html`);
  const [tab] = await Promise.all([
    reader.page.context().waitForEvent('page'),
    reader.page.getByRole('link', { name: 'There' }).click(),
  ]);

  await tab.waitForFunction(() => window.map?.ready);
  assert.deepEqual((await driving(tab).call('getCamera')).camera, {
    latitude: 35.005,
    longitude: 138.005,
    height: 700,
    pitch: -90,
    heading: 0,
  });
});

test('a link contacts no new origin without a card, and does nothing that the site has turned off', async (t) => {
  const site = await startCity(t);
  const other = await startSite({ '/a.geojson': POINTS, '/a.qml': '<qgis/>' });
  const map = await newVisitor(t);
  const edits = [
    { kind: 'flat' },
    { kind: 'scene', value: { fog: false } },
    ...adding(
      'geojson: Near | points.geojson',
      `geojson: Far | ${other.origin}/a.geojson`,
      `geojson: Styled | points.geojson | style=${other.origin}/a.qml`,
      `sql: Query | SELECT * FROM '${other.origin}/a.geojson'`,
      `geojson: Filtered | points.geojson | where=size IN (SELECT size FROM '${other.origin}/a.geojson')`,
      `3dtiles: Blocks | ${other.origin}/tileset.json`,
      'geojson: Inline | data:,{}',
      `terrain: Hills | ${other.origin}/terrain`,
    ),
  ];
  const url = `${site.page}${AT_CAMERA}#kasugai=${await pack({ version: 1, edits })}`;
  t.after(() => other.close());

  site.routes['/config.json'] = { disabled: ['setViewMode'] };
  await map.visit(url);
  assert.deepEqual(await map.camera(), CAMERA);
  assert.equal((await map.layers()).Near.featureCount, 3);
  assert.match(
    await map.page.getByRole('alertdialog').innerText(),
    new RegExp(`link asks[^]*${other.origin}`),
  );

  await map.answer('Deny');
  await map.page.getByText(/it was not allowed: .*Hills/).waitFor();
  assert.deepEqual(Object.keys(await map.layers()), [
    'Shelters',
    'Flood',
    'Parks',
    'Filtered',
    'Near',
  ]);
  assert.deepEqual(other.requests, []);

  await map.visit(url);
  await map.run([['setLayerVisible', { name: 'Parks', visible: true }]]);
  await map.answer('Allow');
  await map.page.getByText(/Added by the link: .*Far/).waitFor();
  const { Far, Query, Parks, Inline } = await map.layers();

  assert.deepEqual(
    [Far.featureCount, Query.featureCount, Parks.visible, Inline],
    [3, 3, true, undefined],
  );
});

test("KASUGAI Canvas's links open, and a bad one leaves the site's map with a message", async (t) => {
  const site = await startCity(t);
  const other = await startSite({
    '/p/a.kasc': 'base: none\ngeojson: Theirs | a.geojson\ncam: Here | 36 | 140',
    '/p/a.geojson': POINTS,
  });
  const map = await newVisitor(t);
  const { page } = map;
  t.after(() => other.close());

  await map.visit(`${site.page}${AT_CAMERA}#heading=90`);
  assert.deepEqual(await map.camera(), { ...CAMERA, heading: 90 });
  assert.doesNotMatch(await map.messages(), /link/);

  await page.evaluate(() => (location.hash = 'latitude=36'));
  await page.waitForFunction(
    () => (window.map.api.getCamera().then((one) => (window.at = one)), window.at?.latitude === 36),
  );

  await page.evaluate(() => (location.hash = 'kasugai=eJyrVipL'));
  await page.getByText('This link is damaged or cut short').waitFor();
  assert.equal((await map.layers()).Flood.visible, true);

  for (const [kasc, message] of [
    ['local', /not supported/],
    ['a.zip', /ZIP cannot/],
    ['/index.html', /not a .kasc/],
  ]) {
    const { error } = await map.call('openLink', { url: `${site.page}?kasc=${kasc}` });

    assert.match(error.message, message);
  }

  await map.visit(`${site.page}?kasc=${other.origin}/p/a.kasc`);
  assert.deepEqual(other.requests, []);
  await map.answer('Allow');
  await page.getByText('in place of the site’s own').waitFor();
  assert.equal((await map.layers()).Theirs.featureCount, 3);
  assert.equal((await map.camera()).longitude, 140);

  const shared = await map.call('getShareUrl');
  assert.deepEqual(
    [new URL(shared.url).searchParams.get('kasc'), shared.leftOut],
    [`${other.origin}/p/a.kasc`, []],
  );

  await control(page, 'leave-link').click();
  await control(page, 'leave-link').waitFor({ state: 'detached' });
  assert.equal((await map.layers()).Shelters.featureCount, 3);
});

test('a link is for one map of a page, and only a map that is asked to writes to the address', async (t) => {
  const site = await startCity(t, mapWith() + mapWith('address="sync"', 'second'));
  const map = await newVisitor(t);
  const { page } = map;
  const latitudes = () =>
    page.evaluate(() =>
      Promise.all(
        [window.map, window.second].map(async ({ api }) => (await api.getCamera()).latitude),
      ),
    );

  await map.visit(site.page + AT_CAMERA);
  assert.deepEqual(await latitudes(), [35.24, 34.87]);

  const url = await page.evaluate(() =>
    window.second.api.buildShareUrl({ latitude: 36, longitude: 140 }),
  );
  await map.visit(url);
  assert.deepEqual(await latitudes(), [34.87, 36]);

  const entries = await page.evaluate(() => history.length);
  await page.evaluate(() =>
    window.second.callTool('flyTo', { latitude: 37, longitude: 140, height: 900 }),
  );
  await map.run([['flyTo', CAMERA]]);
  assert.match(
    page.url(),
    /#kasugai-map=second&longitude=140\.000000&latitude=37\.000000&height=900/,
  );
  assert.equal(await page.evaluate(() => history.length), entries);
});

test('a link names its project, and is not opened again when the project is switched', async (t) => {
  const site = await startCity(
    t,
    '<kasugai-map id="map" projects="/p/projects.json"></kasugai-map>',
  );
  const map = await newVisitor(t);
  const kasc = 'base: none\ngeojson: Depth | /city/points.geojson\ncam: Here | 34 | 138';

  Object.assign(site.routes, {
    '/p/projects.json': [{ id: 'town' }, { id: 'flood' }],
    '/p/*': kasc,
  });
  await map.visit(`${site.page}?project=flood`);
  await map.run([['setLayerVisible', { name: 'Depth', visible: false }]]);
  assert.equal(
    (await map.call('buildShareUrl', { ...CAMERA, project: 'fire' })).error.code,
    'notFound',
  );
  assert.match(
    (await map.call('buildShareUrl', { ...CAMERA, project: 'town' })).url,
    /project=town$/,
  );

  await map.visit((await map.call('buildShareUrl', CAMERA)).url);
  assert.equal((await map.call('listProjects')).projects[1].selected, true);
  assert.equal((await map.layers()).Depth.visible, false);

  await map.run(['town', 'flood'].map((projectId) => ['switchProject', { projectId }]));
  assert.deepEqual([(await map.layers()).Depth.visible, (await map.camera()).latitude], [true, 34]);
});

test("the globe starts on the link's view, and never loads the site's own", async (t) => {
  const site = await startCity(t);
  const sender = await newVisitor(t);
  const drawing = await launch();
  const page = await newPage(t, drawing, { viewport: { width: 300, height: 200 } });
  t.after(() => drawing.close());

  await sender.visit(site.page);
  await sender.run([['setBasemap', { name: 'Photo' }]]);
  const { url } = await sender.call('buildShareUrl', { ...CAMERA, pitch: -90 });

  site.requests.length = 0;
  await page.goto(url);
  await driving(page).idle();

  const tiles = site.requests
    .filter(({ path }) => path.startsWith('/tiles/'))
    .map(({ path }) => path.split('/'));
  const longitudes = tiles
    .filter((parts) => parts[3] > 10)
    .map(([, , , z, x]) => (x / 2 ** z) * 360 - 180);

  assert.ok(tiles.every((parts) => parts[2] === 'photo'));
  assert.ok(
    longitudes.length > 0 && longitudes.every((one) => Math.abs(one - CAMERA.longitude) < 0.5),
  );
});
