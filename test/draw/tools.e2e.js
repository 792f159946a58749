import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { driving, NO_WEBGL, useMaps } from '../support/map-page.js';

const openMap = useMaps(NO_WEBGL);

const at = (east, north) => ({ latitude: 35 + north / 100, longitude: 138 + east / 100 });
const square = (side) => [at(0, 0), at(side, 0), at(side, side), at(0, side)];
const SITE = {
  kasc: 'base: none\ncsv: Wells | wells.csv',
  routes: { '/city/wells.csv': 'name,lat,lon\nA,35.005,138.005\nB,35.015,138.015\nC,36,139\n' },
};

const namesIn = async (map) => (await map.call('listDrawings')).drawings.map(({ name }) => name);
const layerIn = async (map, wanted = 'drawings') =>
  (await map.call('listLayers')).layers.find(({ id }) => id === wanted);
const untilDrawn = ({ page }, count) =>
  page.evaluate(async (count) => {
    const map = document.querySelector('kasugai-map');
    const drawn = async () =>
      (await map.api.listLayers()).some(
        (one) => one.id === 'drawings' && one.featureCount === count,
      );

    while (!(await drawn())) await new Promise(requestAnimationFrame);
  }, count);

async function answering({ page, callAsModel }, answer, name, args) {
  const outcome = callAsModel(name, args);

  await page.getByRole('button', { name: answer, exact: true }).click();

  return (await outcome).result;
}

test('drawings', async (t) => {
  const map = await openMap(t, SITE);
  const { page, call, callAsModel } = map;
  const show = (inside, attributes) =>
    page.evaluate(
      (html) => void (document.querySelector('kasugai-map').outerHTML = html),
      `<kasugai-map ${attributes}>${inside}</kasugai-map>`,
    );
  const count = async (args) =>
    (await call('selectByLocation', { name: 'Wells', other: '作図', ...args })).count;

  await t.test('have no layer until there is one, and need a map to be drawn by hand', async () => {
    assert.equal(await layerIn(map), undefined);
    assert.equal((await call('toggleDrawMode')).error.code, 'unavailable');
  });

  await t.test('that a model makes are marked, and go with its turn', async () => {
    const { result } = await callAsModel(
      'addDrawing',
      { kind: 'point', points: [at(0, 0)] },
      'one',
    );
    const { geojson } = await call('getLayerGeoJson', { name: 'Drawings' });

    assert.deepEqual([result.drawing.aiGenerated, (await layerIn(map)).aiGenerated], [true, true]);
    assert.equal(geojson.features[0].properties.dataSource, 'AI-generated, not official data');

    await call('addDrawing', { kind: 'polygon', points: square(1) });
    assert.match((await layerIn(map)).source, /user; some are AI-generated/);
    await call('undo', { turn: 'one' });
    assert.deepEqual(await namesIn(map), ['Area 1']);
    assert.equal((await layerIn(map)).source, 'Drawn by the user');
  });

  await t.test('are a layer for every analysis, by either name', async () => {
    const { drawing } = await call('addDrawing', { kind: 'polygon', points: square(2) });
    const first = [{ field: 'name', value: 'Area 1' }];
    const sql = 'SELECT name FROM 作図 ORDER BY created DESC LIMIT 1';
    const areas = await call('aggregateByArea', { name: 'Wells', areas: 'Drawings', draw: false });
    const { areaSquareMeters } = await call('measure', { name: 'drawings', where: first });

    assert.match(
      (await map.context()).situation,
      RegExp(`: "Area 2" \\(polygon, id ${drawing.id}`),
    );
    assert.equal(await count({ otherWhere: first }), 1);
    assert.equal(await count({ otherWhere: [{ field: 'id', value: drawing.id }] }), 2);
    assert.deepEqual((await call('queryLayers', { sql })).rows, [{ name: 'Area 2' }]);
    assert.equal(areas.areaCount, 2);
    assert.ok(Math.abs(areaSquareMeters / (913 * 1109) - 1) < 0.002);
  });

  await t.test('outdate what was computed from them, when they change and only then', async () => {
    await call('setLayerVisible', { name: 'Wells', visible: false });
    await call('styleLayer', { name: 'Wells', color: 'red' }).then(({ ok }) => assert.ok(ok));
    await callAsModel('styleLayer', { name: 'Wells', color: 'blue' }, 'two');
    await call('editDrawing', { drawing: 'Area 2', color: 'green' });
    const { layer } = await call('bufferLayer', { name: 'Drawings', distanceMeters: 10 });

    await call('undo', { turn: 'two' });
    await map.idle();
    assert.equal((await layerIn(map, layer.id)).stale, undefined);
    await call('setLayerVisible', { name: 'Drawings', visible: false });
    await call('removeDrawing', { drawing: 'Area 2' });
    assert.match((await layerIn(map, layer.id)).stale.error, /"Drawings" has been updated/);
    await call('removeDrawing', { drawing: 'Area 1' });
    assert.ok((await layerIn(map, layer.id)).stale);

    await call('undo');
    await call('undo');
    assert.deepEqual(await namesIn(map), ['Area 2', 'Area 1']);
  });

  await t.test('are changed or deleted by a model only with consent', async () => {
    const args = { drawing: 'Area 1' };

    assert.equal((await answering(map, 'Deny', 'removeDrawing', args)).error.code, 'denied');
    const { drawing } = await answering(map, 'Allow', 'editDrawing', {
      ...args,
      points: square(3),
    });
    assert.equal(drawing.aiGenerated, true);
    await call('undo');
    assert.deepEqual((await call('listDrawings', args)).drawing.points, square(1));
  });

  await t.test('outlast the removal of their layer, and a new project text', async () => {
    assert.match((await call('removeDataLayer', { name: '作図' })).error.message, /removeDrawing/);
    await call('applyInspector', { text: 'base: none' });
    assert.equal((await layerIn(map)).featureCount, 2);
  });

  await t.test('refuse what is no drawing', async () => {
    const refusals = [
      [{ kind: 'text', points: [at(0, 0)] }, /needs "name"/],
      [{ kind: 'line', points: [at(0, 0), at(0, 0)] }, /2 or more different points/],
      [{ kind: 'point', points: [at(0, 0)], color: 'url(x)' }, /not a colour/],
      [{ kind: 'point', points: [{ latitude: 138, longitude: 35 }] }, /latitude/],
    ];

    for (const [args, message] of refusals)
      assert.match((await call('addDrawing', args)).error.message, message);
  });

  await t.test('of two tabs are all kept, seen in both, and back after a reload', async () => {
    const other = driving(await page.context().newPage());
    const add = (tab, name) => tab.call('addDrawing', { kind: 'text', name, points: [at(1, 1)] });

    await other.page.goto(page.url());
    await other.idle();
    await Promise.all([add(map, '=集合, "ここ"'), add(other, '007')]);
    await Promise.all([untilDrawn(other, 4), untilDrawn(map, 4)]);
    await other.page.close();
    await page.reload();
    assert.equal((await layerIn(map)).featureCount, 4);
  });

  await t.test('come back from an exported file, once', async () => {
    const details = async () =>
      (await call('getLayerGeoJson', { name: 'Drawings' })).geojson.features
        .map(({ geometry, properties }) => JSON.stringify([geometry, { ...properties, id: 0 }]))
        .sort();
    const open = (name, text) =>
      page.evaluate(
        ([name, text]) =>
          document
            .querySelector('#map')
            .callTool('importDrawings', { file: new File([text], name) }),
        [name, text],
      );
    const before = await details();

    for (const format of ['geojson', 'csv']) {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        call('exportLayer', { name: 'Drawings', format }),
      ]);
      const args = [file.suggestedFilename(), readFileSync(await file.path(), 'utf8')];

      for (const { id } of (await call('listDrawings')).drawings)
        await call('removeDrawing', { drawing: id });
      assert.equal(await layerIn(map), undefined);
      assert.equal((await open(...args)).added, 4);
      assert.deepEqual(await details(), before);
      assert.equal((await open(...args)).alreadyThere, 4);
    }

    const many = `lat,lon\n${'35,138\n'.repeat(1001)}`;
    assert.equal((await open('many.csv', many)).error.code, 'tooLarge');
    assert.equal((await open('broken.geojson', '{"type":')).error.code, 'invalidData');
  });

  await t.test(
    'that are routes can be flown, and stored routes are edited as drawings',
    async () => {
      const titles = async () => (await call('listFlyPaths')).flyPaths.map(({ title }) => title);
      const coordinates = [
        [138, 35, 500],
        [138.01, 35, 700],
      ];
      const geojson = { type: 'LineString', coordinates };

      await call('addFlyPath', { name: 'Tour', geojson, speed: 55 });
      await call('setFlySettings', { name: 'Tour', pitch: -40 });
      assert.equal((await layerIn(map)).featureCount, 4);

      await call('editDrawing', { drawing: 'Tour', name: 'Trip', points: square(1).slice(0, 3) });
      const trip = (await call('exportFlyPath', { name: 'Trip', download: false })).geojson;
      assert.deepEqual(await titles(), ['Trip']);
      assert.deepEqual(trip.geometry.coordinates, [...coordinates, [138.01, 35.01, 700]]);
      assert.deepEqual([trip.properties.fly.speed, trip.properties.fly.pitch], [55, -40]);
      await call('undo');
      assert.deepEqual([await titles(), (await layerIn(map)).featureCount], [['Tour'], 4]);

      await call('addDrawing', { kind: 'route', name: 'Tour', points: square(1) });
      await page.reload();
      assert.deepEqual(
        [await titles(), (await layerIn(map)).featureCount],
        [['Tour', 'Tour (2)'], 5],
      );
      await call('removeFlyPath', { name: 'Tour (2)' });
      await untilDrawn(map, 4);
      await call('removeDrawing', { drawing: 'Tour' });
      assert.deepEqual(await titles(), []);
    },
  );

  await t.test("stay through the undo of a model's turn if the user has edited them", async () => {
    const route = { kind: 'route', points: square(1) };
    const flown = { waypoints: square(1), autoplay: false };

    for (const name of ['Coloured', 'Faster', 'Untouched'])
      await callAsModel('addDrawing', { ...route, name }, 'three');
    await callAsModel('flyRoute', { ...flown, name: 'Flown' }, 'three');
    await callAsModel('setFlySettings', { name: 'Untouched', speed: 9 }, 'three');
    await call('setFlySettings', { name: 'Faster', speed: 99 });
    for (const drawing of ['Coloured', 'Flown'])
      await call('editDrawing', { drawing, color: 'green' });
    await callAsModel('undo');

    assert.deepEqual((await namesIn(map)).slice(0, 3).sort(), ['Coloured', 'Faster', 'Flown']);
    assert.equal((await layerIn(map)).featureCount, 7);
  });

  await t.test('leave no record when they are removed as routes, and Undo has it', async () => {
    const records = () =>
      page.evaluate(async () => {
        const done = (request) =>
          new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const database = await done(indexedDB.open('kasugai'));
        const keys = await done(
          database.transaction('records').objectStore('records').getAllKeys(),
        );

        return keys.filter((key) => key.startsWith('["drawing"')).length;
      });

    await call('removeFlyPath', { name: 'Coloured' });
    assert.equal(await records(), 6);
    await call('undo');
    assert.equal((await layerIn(map)).featureCount, 7);
  });

  await t.test('are not made or deleted by the fly tools against a ban', async () => {
    const geojson = {
      type: 'LineString',
      coordinates: [
        [138, 35],
        [139, 35],
      ],
    };
    const codeOf = async (disabled, ...request) => {
      await show(
        `<script type="application/json">{"disabled":["${disabled}"]}</script>`,
        'src="/city/city.kasc"',
      );

      return (await call(...request)).error?.code;
    };

    assert.equal(await codeOf('addFlyPath', 'flyRoute', { waypoints: square(1) }), 'disabled');
    assert.equal(await codeOf('removeDrawing', 'removeFlyPath', { name: 'Faster' }), 'disabled');
    assert.equal((await call('addFlyPath', { name: 'Faster', geojson })).error?.code, 'disabled');
  });

  await t.test('are neither read nor kept by a kiosk', async () => {
    await show('', 'src="/city/city.kasc" mode="kiosk"');
    assert.deepEqual(await namesIn(map), []);
    const made = await call('addDrawing', { kind: 'route', name: 'Passing', points: square(1) });
    assert.deepEqual([made.saved, await namesIn(map)], [false, ['Passing']]);

    await page.evaluate(() => (document.querySelector('kasugai-map').mode = 'visitor'));
    await untilDrawn(map, 7);
    assert.ok(!(await namesIn(map)).includes('Passing'));
  });

  await t.test('of one inline project are not those of another', async () => {
    const kasc = '<script type="text/kasc">base: none</script>';

    await show(kasc, 'id="a"');
    await call('addDrawing', { kind: 'route', name: 'Mine', points: square(1) });
    await show(kasc, 'id="b"');
    assert.deepEqual(await namesIn(map), []);
    await show(kasc, 'id="a"');
    assert.deepEqual(await namesIn(map), ['Mine']);
  });
});

test('where storage is denied, a drawing is made and said to be unsaved', async (t) => {
  const deny = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException('', 'SecurityError');
    };
  };
  const map = await openMap(t, { lang: 'ja', prepare: (page) => page.addInitScript(deny) });
  const result = await map.call('addDrawing', { kind: 'line', points: square(1) });

  assert.deepEqual([result.drawing.name, result.saved], ['線 1', false]);
  assert.match(result.warning, /until the page closes/);
  assert.equal((await layerIn(map)).title, '作図');
  assert.equal((await map.call('measure', { name: 'Drawings' })).count, 1);
});
