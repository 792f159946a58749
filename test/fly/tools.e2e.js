import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { chord } from '../../src/ellipsoid.ts';
import { collection, driving, failWith, feature, NO_WEBGL, useMaps } from '../support/map-page.js';
import { landscape, MOUNTAIN, moved, onTerrain } from '../support/terrain.js';
import { until } from './until.js';

const openMap = useMaps(NO_WEBGL);
const place = (east, north = 0) => moved(MOUNTAIN, east, north);
const xy = ({ longitude, latitude }) => [longitude, latitude];
const LINE = feature('LineString', [xy(place(-5000)), xy(place(-4000))]);
const KASC = `base: none
  cam: Start | ${place(-5000).latitude} | ${place(-5000).longitude}
  fly_geojson: Levee patrol | levee.geojson | speed=40 | height=80
  fly_geojson: Lost | lost.geojson
  geojson: Halls | halls.geojson`;
const named = (title, position) => feature('Point', xy(position), { title, name: title });
/** More than a search lists. */
const FAR_HALLS = Array.from({ length: 25 }, () => named('Hall', place(30_000)));

function open(t, extra = {}) {
  const { config, routes } = onTerrain();

  return openMap(t, {
    kasc: KASC,
    config: { services: { ...config.services, geocoder: 'geo' } },
    routes: {
      ...routes,
      '/city/levee.geojson': LINE,
      '/city/halls.geojson': collection(
        ...FAR_HALLS,
        named('Hall', place(-6000)),
        named('Hall', place(5000)),
      ),
      '/geo': [named('駅', place(20_000)), named('駅', place(4000)), named('駅前店', place(0))],
      ...extra,
    },
  });
}

const api = ({ page }, method, ...args) =>
  page.evaluate(
    ([method, args]) => document.querySelector('kasugai-map').api[method](...args),
    [method, args],
  );
const titles = async (map) => (await api(map, 'listFlyPaths')).map(({ title }) => title);
const flightOf = async (map) => (await map.call('listFlyPaths')).flight;
const cameraOf = (map) => api(map, 'getCamera');

test('routes and their settings are kept, in step between tabs, and follow the site', async (t) => {
  const map = await open(t);
  const other = driving(await map.page.context().newPage());

  await other.page.goto(map.page.url());
  assert.deepEqual(await api(other, 'listFlyPaths'), [
    { index: 0, title: 'Levee patrol' },
    { index: 1, title: 'Lost' },
  ]);
  assert.deepEqual(await api(map, 'addFlyPath', 'Mine', LINE, { pitch: -90 }), {
    ok: true,
    name: 'Mine',
  });
  await api(other, 'addFlyPath', 'Theirs', JSON.stringify(LINE));
  await until(async () => (await titles(map)).includes('Theirs'));
  assert.equal((await map.call('addFlyPath', { name: 'Lost', geojson: LINE })).name, 'Lost (2)');

  await api(map, 'setFlySettings', 'Mine', { agl: 120, loop: true });
  await api(map, 'setFlySettings', 0, { agl: 5, height: 90 });
  map.site.routes['/city/city.kasc'] = KASC.replace('speed=40', 'speed=45');
  await map.page.reload();

  assert.deepEqual(await titles(map), ['Levee patrol', 'Lost', 'Mine', 'Theirs', 'Lost (2)']);
  assert.deepEqual(await api(map, 'setFlySettings', 'Mine'), {
    ok: true,
    name: 'Mine',
    speed: 80,
    height: 120,
    pitch: -85,
    loop: true,
    view: 'camera',
  });
  const levee = await api(map, 'setFlySettings', 'levee');
  assert.deepEqual([levee.speed, levee.height], [45, 90]);

  await t.test('a file that is exported is imported the same, under a free name', async () => {
    const download = map.page.waitForEvent('download');
    await map.call('exportFlyPath', { name: 'Mine' });
    const text = await readFile(await (await download).path(), 'utf8');
    const { name } = await map.page.evaluate(
      (text) =>
        document
          .querySelector('kasugai-map')
          .callTool('importFlyPath', { file: new File([text], 'Mine.geojson') }),
      text,
    );
    const { geojson } = await map.call('exportFlyPath', { name, download: false });

    assert.equal((await download).suggestedFilename(), 'Mine.geojson');
    assert.deepEqual(geojson, JSON.parse(text.replace('"Mine"', '"Mine (2)"')));
    assert.equal(geojson.properties.fly.height, 120);
  });

  await t.test(
    'a model must ask to replace or delete, and Undo brings the route back',
    async () => {
      const answering = async (answer, name, args) => {
        const outcome = map.callAsModel(name, args, 'turn');
        await map.page.getByRole('button', { name: answer, exact: true }).click();

        return (await outcome).result;
      };

      assert.equal(
        (await answering('Deny', 'addFlyPath', { name: 'Mine', geojson: LINE })).error.code,
        'denied',
      );
      assert.equal((await answering('Allow', 'removeFlyPath', { name: 'Mine' })).ok, true);
      assert.ok(!(await titles(map)).includes('Mine'));
      await map.call('undo');
      assert.equal((await api(map, 'setFlySettings', 2)).height, 120);
      assert.match(
        (await map.call('removeFlyPath', { name: 'Lost' })).error.message,
        /belongs to the project/,
      );
    },
  );

  await t.test(
    'two tabs that take one name at once keep both, and a replacement is told',
    async () => {
      const now = Date.now() + 100;
      const draw = ({ page }) =>
        page.evaluate(
          ([args, now]) => {
            // Neither hears of the other in time, and their clocks agree.
            BroadcastChannel.prototype.postMessage = () => {};
            Date.now = () => now;

            return document.querySelector('kasugai-map').callTool('addDrawing', args);
          },
          [{ kind: 'route', name: 'Z', points: [place(0), place(900)] }, now],
        );
      const made = [(await draw(map)).drawing, (await draw(other)).drawing];

      await map.page.reload();
      const { drawings } = await map.call('listDrawings');
      assert.deepEqual(
        made.map(({ name }) => drawings.find((one) => one.name === name)),
        made,
      );
      assert.deepEqual(
        made.map(({ name }) => name),
        ['Z', 'Z (2)'],
      );
      assert.equal((await api(map, 'addFlyPath', 'Z', LINE)).replaced, true);
    },
  );

  await t.test('another project has routes of its own', async () => {
    map.site.routes['/city/other.kasc'] = 'base: none';
    await map.page.evaluate(() => (document.querySelector('kasugai-map').src = '/city/other.kasc'));
    assert.deepEqual(await titles(map), []);
  });
});

test('a flight is made, played, paused, moved and ended', async (t) => {
  let asked;
  const isAsked = new Promise((resolve) => (asked = resolve));
  const map = await open(t, { '/city/lost.geojson': asked });

  await t.test('flyRoute takes the nearest matches, and bakes the ground in', async () => {
    const waypoints = [
      { feature: 'Hall' },
      { query: '駅' },
      { feature: 'Hall', name: 'End', height: 20 },
    ];
    const made = await api(map, 'flyRoute', waypoints, { autoplay: false });
    const { geojson } = await map.call('exportFlyPath', { name: made.name, download: false });
    const above = geojson.geometry.coordinates.map(
      ([longitude, latitude, z]) => z - landscape({ longitude, latitude }),
    );

    assert.deepEqual(
      [made.name, made.agl, made.speed, made.terrainSampled],
      ['Hall→End', 300, 200, true],
    );
    [-6000, 4000, 5000].forEach((east, index) =>
      assert.ok(chord(made.waypoints[index], place(east)) < 1),
    );
    assert.ok(Math.abs(made.distance - 11_000) < 30);
    assert.equal(above.length, made.points);
    assert.ok(
      above.slice(0, 50).every((meters) => Math.abs(meters - 300) < 40),
      `${above}`,
    );
    assert.ok(Math.abs(above.at(-1) - 20) < 1);
    assert.equal(await flightOf(map), undefined);
    assert.equal((await map.call('setFlySettings', { agl: 50 })).height, -250);
    assert.equal((await api(map, 'flyRoute', waypoints, { autoplay: false })).name, 'Hall→End (2)');
  });

  await t.test('its agl is one that is flown, trailed by, and kept when terrain goes', async () => {
    const waypoints = [-6000, -5000].map((east) => ({ ...place(east), height: 500 }));
    const made = await map.call('flyRoute', {
      waypoints,
      pitch: -45,
      view: 'center',
      autoplay: false,
    });
    assert.equal(made.agl, 500);

    await map.call('setFlySettings', { agl: 200 });
    await api(map, 'playFlyPath', made.name, false);
    const camera = await cameraOf(map);
    assert.ok(chord(camera, place(-6200)) < 2, JSON.stringify(camera));
    assert.deepEqual([camera.height, camera.pitch].map(Math.round), [300, -45]);

    await map.call('setTerrain', { enabled: false });
    await until(async () => Math.round((await cameraOf(map)).height) === 200);
  });

  await t.test('settings with no name are for a route added since the flight paused', async () => {
    await map.call('addFlyPath', { name: 'New', geojson: LINE });
    assert.equal((await map.call('setFlySettings', { agl: 50 })).name, 'New');
  });

  await t.test('a route made with no terrain follows the ground once there is one', async () => {
    await map.call('setTerrain', { enabled: false });
    const made = await map.call('flyRoute', { waypoints: [place(-1000), place(0)], speed: 1 });
    assert.deepEqual([made.terrainSampled, made.agl], [false, 50]);
    assert.ok(Math.abs((await cameraOf(map)).height - 50) < 1);

    await map.call('setTerrain', { enabled: true });
    await until(
      async () => Math.abs((await cameraOf(map)).height - landscape(place(-1000)) - 50) < 15,
    );
  });

  await t.test(
    'it pauses, seeks, gives way to another move, and goes on from where it was',
    async () => {
      assert.equal(await api(map, 'playFlyPath', 'patrol', false), true);
      assert.equal((await flightOf(map)).isPlaying, false);
      await map.call('seekFly', { progress: 0.5 });
      assert.ok(chord(await cameraOf(map), place(-4500)) < 1);
      assert.ok(Math.abs((await cameraOf(map)).height - 180) < 1);

      await map.call('resumeFly');
      await until(async () => (await flightOf(map)).progress > 0.5);
      const { camera } = await map.call('flyTo', { ...place(9000), height: 5000 });
      assert.equal((await flightOf(map)).isPlaying, false);
      await map.call('setFlySettings', { speed: 5000 });
      assert.deepEqual(await cameraOf(map), camera);

      await map.call('resumeFly');
      await until(async () => (await flightOf(map)).progress === 1);
      assert.ok(chord(await cameraOf(map), place(-4000)) < 1);
      assert.equal(await api(map, 'stopFly'), true);
      assert.equal((await map.call('pauseFly')).error.code, 'notFound');
    },
  );

  await t.test('stopFly cancels a flight that is being prepared', async () => {
    const playing = map.call('playFlyPath', { name: 1 });

    await isAsked;
    await map.call('stopFly');
    assert.equal((await playing).error.code, 'aborted');
    assert.equal(await flightOf(map), undefined);
  });

  await t.test('Stop in the chat cancels a route that is being looked up', async () => {
    const before = await titles(map);
    const isLookedUp = new Promise((resolve) => (map.site.routes['/geo'] = resolve));
    const stop = await map.page.evaluateHandle(() => new AbortController());
    const outcome = stop.evaluate(
      ({ signal }) =>
        new Promise((respondWith) => {
          const args = { waypoints: [{ feature: 'Hall' }, { query: '港' }] };
          const event = new CustomEvent('kasugai-call', {
            detail: { name: 'flyRoute', args, signal },
          });

          document
            .querySelector('kasugai-map')
            .dispatchEvent(Object.assign(event, { respondWith }));
        }),
    );

    await isLookedUp;
    await stop.evaluate((controller) => controller.abort());
    assert.equal((await outcome).result.error.code, 'aborted');
    assert.deepEqual([await titles(map), await flightOf(map)], [before, undefined]);
  });

  await t.test('a flight ends with its turn undone, and with its route redrawn', async () => {
    const camera = await cameraOf(map);

    await map.callAsModel('playFlyPath', { name: 2 }, 'turn');
    await map.call('undo');
    assert.equal(await flightOf(map), undefined);
    assert.deepEqual(await cameraOf(map), camera);

    await map.call('playFlyPath', { name: 2 });
    await map.call('addFlyPath', { name: 'Hall→End', geojson: LINE });
    assert.equal(await flightOf(map), undefined);
  });

  await t.test('terrain of which a tile is missing is not baked in', async () => {
    const tiles = map.site.routes['/terrain/*'];

    map.site.routes['/terrain/*'] = failWith(500);
    const waypoints = [place(0, 9000), place(10, 9000)];
    const made = await map.call('flyRoute', { waypoints, autoplay: false });
    map.site.routes['/terrain/*'] = tiles;

    assert.equal(made.terrainSampled, false);
  });

  await t.test('bad requests name their cause', async () => {
    const messageOf = async (...call) => (await map.call(...call)).error.message;

    map.site.routes['/geo'] = [];
    assert.match(
      await messageOf('playFlyPath', { name: 'Levy patrol' }),
      /Did you mean "Levee patrol"/,
    );
    assert.match(await messageOf('playFlyPath', { name: 99 }), /No route "#99"/);
    assert.match(
      await messageOf('flyRoute', { waypoints: [place(0), { latitude: 1 }] }),
      /waypoints.1/,
    );
    assert.match(
      await messageOf('flyRoute', { waypoints: [place(0), { feature: 'どこ' }] }),
      /waypoint "どこ"/,
    );
    assert.match(await messageOf('flyRoute', { waypoints: [place(0), place(0)] }), /no length/);
  });
});
