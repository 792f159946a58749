import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control } from '../support/browser.js';
import { collection, failWith, feature, isNear, pixelsOf, useMaps } from '../support/map-page.js';
import { elevationRoutes, meshRoutes, MOUNTAIN, moved, onTerrain } from '../support/terrain.js';

const openMap = useMaps();

const LAYER = '/terrain/layer.json';
const RED = [255, 0, 0];
const DEVICE = { viewport: { width: 375, height: 420 } };
const at = (east, north) => moved(MOUNTAIN, east, north);
const xy = ({ longitude, latitude }) => [longitude, latitude];
const cam = ({ latitude, longitude }, options) =>
  `cam: A | ${latitude} | ${longitude} | ${options}`;

test('the globe stands on the terrain, goes on without it, and says so', async (t) => {
  const around = [at(-300, -300), at(300, -300), at(300, 300), at(-300, 300)];
  const { page, site, call, idle } = await openMap(t, {
    device: DEVICE,
    config: onTerrain().config,
    routes: {
      ...meshRoutes(),
      [LAYER]: failWith(503),
      '/city/hill.geojson': feature('Polygon', [[...around, around[0]].map(xy)]),
    },
    kasc: `base: none
      geojson: Hill | hill.geojson | fill=red | fill_opacity=1
      ${cam(at(0, -4000), 'h=8528 | p=-60')}`,
  });
  // The camera looks at the peak. With no mountain it sees the ground 900 m beyond.
  const seesMountain = async () => isNear((await pixelsOf(page)).at(187, 210), RED);
  const notice = page.locator('.no-terrain');
  const zoomButton = await control(page, 'zoom-out').boundingBox();

  assert.equal(await seesMountain(), false);
  assert.equal(await notice.innerText(), 'Terrain could not be loaded');
  assert.match((await call('setTerrain', { enabled: true })).error.message, /flat.*HTTP 503/);
  await assertAccessible(page);

  Object.assign(site.routes, meshRoutes());
  for (const name of ['open-more', 'open-scene', 'terrain-retry', 'close-panel'])
    await control(page, name).click();
  await idle();
  assert.equal(await seesMountain(), true, 'with the vectors draped on it');
  assert.equal(await notice.count(), 0);
  assert.match(await page.locator('.credits').innerText(), /Test terrain/);
  assert.deepEqual(await control(page, 'zoom-out').boundingBox(), zoomButton);

  assert.equal(await page.evaluate(() => window.map.api.setTerrain(false)), true);
  assert.equal(await seesMountain(), false);
  assert.doesNotMatch(await page.locator('.credits').innerText(), /Test terrain/);
});

test('the controls choose the terrain, and ask about the ground', async (t) => {
  const line = (name, ...points) => feature('LineString', points.map(xy), { name });
  const { page, call, callAsModel, site } = await openMap(t, {
    device: { viewport: { width: 800, height: 600 } },
    config: { services: { elevation: '/dem/{z}/{x}/{y}.png' } },
    routes: {
      ...elevationRoutes(undefined, { top: 12 }),
      '/hills/*': failWith(404),
      '/city/trails.geojson': collection(
        line('Plain', at(-9000, 0), at(-8000, 0)),
        line('Climb', at(-3000, 0), MOUNTAIN),
      ),
    },
    kasc: `base: none
      terrain: none
      terrain: Hills | /hills/
      geojson: Trails | trails.geojson | off
      ${cam(MOUNTAIN, 'h=14000 | p=-90')}`,
  });
  const sheet = page.getByRole('dialog');

  await t.test("a project's source is offered, and its failure is told", async () => {
    await control(page, 'open-more').click();
    await control(page, 'open-scene').click();
    assert.equal(await control(page, 'terrain').isChecked(), false);
    assert.ok(!site.requests.some(({ path }) => path.startsWith('/hills')));

    await control(page, 'terrain-source').selectOption({ label: 'Hills' });
    await page.getByRole('alert').getByText('HTTP 404').waitFor();
    await control(page, 'terrain').click();
    await control(page, 'terrain-retry').waitFor({ state: 'detached' });
    assert.equal(
      (await call('setTerrain', { enabled: true, source: 'moon' })).error.code,
      'notFound',
    );
    await control(page, 'open-more').click();
  });

  await t.test('a place has its height, and a measured line its profile and its view', async () => {
    await control(page, 'open-probe').click();
    await control(page, 'probe-center').click();
    await sheet.getByText(/1,59\d.*m above sea level/).waitFor();

    await control(page, 'probe-measure').click();
    await page.mouse.click(400, 100);
    await page.mouse.click(400, 500);
    await control(page, 'measure-profile').check();
    await sheet.getByRole('img', { name: /Elevation profile/ }).waitFor();
    assert.match(await sheet.innerText(), /Highest\s+1,59\d.*\sm\s+Lowest\s+100\sm/);

    await control(page, 'measure-sight').check();
    await sheet.getByText(/Blocked .* from the observer/).waitFor();
    await control(page, 'sight-observer').fill('4000');
    await control(page, 'sight-observer').press('Enter');
    await sheet.getByText(/does not block the view.*not buildings or trees/s).waitFor();
    await assertAccessible(page);
  });

  await t.test("a model gets the profile of a layer's line, and the user its chart", async () => {
    const unnamed = await call('getElevationProfile', { name: 'Trails' });
    const { result } = await callAsModel('getElevationProfile', { name: 'Trails', index: 1 });

    assert.equal(unnamed.error.code, 'ambiguous');
    assert.equal((await call('getElevationProfile', { name: 'Trails', index: 2 })).ok, false);
    assert.ok(Math.abs(result.ascentMeters - 1500) < 15 && result.descentMeters === 0);
    assert.equal(result.sources[0].layer, 'Trails');
    await page.getByRole('img', { name: /Elevation profile: Climb/ }).waitFor();
    assert.equal(await page.locator('.report-paper figcaption').count(), 0, 'one title');
  });
});
