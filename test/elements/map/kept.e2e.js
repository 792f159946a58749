import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control } from '../../support/browser.js';
import { driving, NO_WEBGL, useMaps } from '../../support/map-page.js';
import { startSite } from '../../support/site.js';
import { CITY, DATA, layersOn, revisit, textOn } from './projects-site.js';

const openMap = useMaps(NO_WEBGL);
const open = (t, options) => openMap(t, { kasc: CITY, routes: { ...DATA }, ...options });
const MINE = { title: 'Mine', target: 'mine.geojson' };

async function all(map, ...calls) {
  for (const [name, args] of calls) assert.equal((await map.call(name, args)).ok, true, name);
}

test("a visitor's edits", async (t) => {
  const map = await open(t);
  const { page } = map;

  await t.test('come back after a reload, but for those that hide something', async () => {
    await all(
      map,
      ['addLayer', MINE],
      ['styleLayer', { name: 'Shelters', color: 'green' }],
      ['setBasemap', { name: 'Photo' }],
      ['setViewMode', { mode: '2d' }],
      ['setLayerVisible', { name: 'Shelters', visible: false }],
      ['setLayerFilter', { name: 'Flood', filter: "name = 'Shallow'" }],
      ['setLayerOpacity', { name: 'Flood', opacity: 0 }],
    );
    await page.reload();

    assert.deepEqual(await layersOn(map), ['Shelters', 'Flood', 'Mine']);
    assert.match(await textOn(map), /Shelters.*color=#008000.*\n.*Flood.*color=#0b6bcb\n/);
    assert.equal((await map.call('listBasemaps')).basemaps.at(-1).selected, true);
    assert.equal(Math.round((await map.call('getCamera')).camera.pitch), -90);
  });

  await t.test('are not doubled by a page that adds its layer on each visit', async () => {
    await all(map, ['addLayer', MINE]);
    await revisit(map);

    assert.deepEqual(await layersOn(map), ['Shelters', 'Flood', 'Mine']);
  });

  await t.test('are reset by a control, and Undo brings them back for good', async () => {
    await control(page, 'reset-restored').click();
    await control(page, 'undo-reset').waitFor();
    assert.equal(await textOn(map), CITY);

    await control(page, 'undo-reset').click();
    await control(page, 'undo-reset').waitFor({ state: 'detached' });
    await map.idle();
    await revisit(map);
    assert.deepEqual(await layersOn(map), ['Shelters', 'Flood', 'Mine']);
  });

  await t.test('join those of another tab', async () => {
    const tab = driving(await page.context().newPage());

    await tab.page.goto(page.url());
    await all(tab, ['styleLayer', { name: 'Shelters', label: 'name' }]);
    await all(map, ['setLayerOpacity', { name: 'Shelters', opacity: 0.5 }]);
    await tab.page.close();
    await revisit(map);

    assert.match(await textOn(map), /Shelters(?=.*label=name)(?=.*opacity=0.5)/);
  });

  await t.test('are neither shown nor changed in kiosk mode', async () => {
    await revisit(map, 'kiosk');
    assert.equal(await textOn(map), CITY);

    await all(map, ['addLayer', { ...MINE, title: 'Kiosk' }], ['resetProject']);
    await revisit(map, 'visitor');
    assert.deepEqual(await layersOn(map), ['Shelters', 'Flood', 'Mine']);
  });

  await t.test('are gone after a reset, which a model has to ask for', async () => {
    const asked = map.callAsModel('resetProject', {});

    await page.getByRole('button', { name: 'Allow', exact: true }).click();
    assert.equal((await asked).result.ok, true);
    await revisit(map);
    assert.equal(await textOn(map), CITY);
    assert.equal(await page.locator('.message.notice').count(), 0);
  });
});

test("an author's edits", async (t) => {
  const map = await open(t, {
    body: '<kasugai-map src="/city/city.kasc" mode="author"></kasugai-map>',
  });
  const text = `# Draft\n${CITY.replace('#0b6bcb', "red|where=name = 'Shallow'")}`;

  await t.test('come back to the letter, and what they hide is not downloaded', async () => {
    await all(
      map,
      ['applyInspector', { text }],
      ['setLayerVisible', { name: 'Flood', visible: false }],
    );
    await revisit(map);

    assert.equal(await textOn(map), text);
    assert.deepEqual(await layersOn(map), ['Shelters', '(Flood)']);
    assert.ok(!map.site.requests.some(({ path }) => path.includes('flood')));
  });

  await t.test('hide nothing from a visitor, and wait for the author', async () => {
    await revisit(map, 'visitor');
    assert.deepEqual(await layersOn(map), ['Shelters', 'Flood']);
    assert.doesNotMatch(await textOn(map), /where/);

    await revisit(map, 'author');
    assert.equal(await textOn(map), text);
  });

  await t.test('give way to new data, and are listed until they are cleared', async () => {
    map.site.routes['/city/city.kasc'] =
      `geojson: Tsunami | mine.geojson\n${CITY.replace('flood.geojson', 'flood.geojson?2027')}`;
    await revisit(map);
    assert.deepEqual(await layersOn(map), ['Tsunami', 'Shelters', 'Flood']);
    assert.match(await textOn(map), /flood.geojson\?2027 \| color=red\n/);
    await control(map.page, 'show-lost').waitFor();

    await revisit(map);
    await control(map.page, 'open-more').click();
    await control(map.page, 'open-projects').click();
    await map.page.getByText("where=name = 'Shallow'", { exact: true }).waitFor();
    await assertAccessible(map.page);

    await control(map.page, 'discard-lost').click();
    await map.page.locator('.lost').waitFor({ state: 'detached' });
  });
});

test('a stored URL has no more trust than whoever chose it', async (t) => {
  const [once, always] = await Promise.all([startSite({ ...DATA }), startSite({ ...DATA })]);
  t.after(() => [once, always].forEach((site) => site.close()));
  const map = await open(t);
  const add = async (title, origin, answer) => {
    const target = `${origin}/city/mine.geojson?${title}`;
    const adding = map.callAsModel('addLayer', { title, target });

    if (answer) await map.page.getByRole('button', { name: answer, exact: true }).click();
    assert.equal((await adding).result.ok, true);
  };
  const cookieOf = (title) =>
    map.site.requests.find(({ query }) => query.has(title)).headers.cookie;

  await map.page.context().addCookies([{ name: 'session', value: '1', url: map.site.origin }]);
  await add('Once', once.origin, 'Allow');
  await add('Always', always.origin, 'Always allow');
  await add('Model', map.site.origin);
  await all(map, ['addLayer', { title: 'User', target: 'mine.geojson?User' }]);
  once.requests.length = 0;
  await revisit(map);

  assert.deepEqual(await layersOn(map), ['Shelters', 'Flood', 'Always', 'Model', 'User']);
  assert.deepEqual(once.requests, []);
  assert.deepEqual([cookieOf('Model'), cookieOf('User')], [undefined, 'session=1']);
  await control(map.page, 'show-lost').click();
  await map.page.getByText('you allowed their site only once').waitFor();
});

test('with corrupt or denied storage the map opens, and says so', async (t) => {
  const map = await open(t);

  await all(map, ['addLayer', MINE]);
  await map.page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const records = (await done(indexedDB.open('kasugai')))
      .transaction('records', 'readwrite')
      .objectStore('records');

    for (const key of await done(records.getAllKeys()))
      await done(records.put({ version: 1, value: { edit: { kind: 'add', value: 5 } } }, key));
  });
  await revisit(map);
  assert.equal(await textOn(map), CITY);
  await map.page.getByText('could not be read').waitFor();

  await map.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('', 'SecurityError');
    };
  });
  await map.page.reload();
  await all(map, ['addLayer', MINE]);
  await map.page.getByText('not letting the map save').waitFor();
});
