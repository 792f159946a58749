import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { assertAccessible, control, framesRequested } from '../support/browser.js';
import {
  collection,
  driving,
  failWith,
  feature,
  isNear,
  ring,
  tilesOf,
  useMaps,
} from '../support/map-page.js';
import { needsSamples, SAMPLES } from '../support/samples.js';
import { startSite } from '../support/site.js';
import { beside, BLOCK, tilesetRoutes, transformTo } from '../support/tileset.js';
import {
  assertColors,
  BLACK,
  pictureOf,
  PLACE,
  RED,
  rgbOf,
  sceneOver,
  screenOf,
  VIEW,
  WHITE,
} from './support.js';

const openMap = useMaps();
const [BLUE, MARKED] = [
  [0, 0, 255],
  [255, 45, 149],
];
const name = 'Buildings';
/** Out of the first view, with a use that sorts before all the others. */
const FAR = {
  east: 900,
  north: 0,
  height: 20,
  properties: { 用途: 'その他', 'bldg:measuredHeight': 20 },
};

test('3D Tiles on the globe', async (t) => {
  const [low, high] = [beside(PLACE, 0, -60), beside(PLACE, 60, 0)];
  const map = await openMap(t, {
    device: VIEW,
    kasc: `${sceneOver(PLACE)}3dtiles: ${name} | city/tileset.json | PLATEAU
geojson: Zone | zone.geojson | fill=#f00 | fill_opacity=1 | off
xyz: Flood | flood/{z}/{x}/{y}.png | opacity=1 | maxzoom=15 | off`,
    routes: {
      ...(await tilesetRoutes('/city/city/', PLACE, {
        tiles: [BLOCK, [FAR]],
        copyright: 'Survey A;Survey B',
      })),
      '/city/zone.geojson': collection(
        feature('Polygon', [ring(low.longitude, low.latitude, high.longitude, high.latitude)]),
      ),
      '/city/flood/*': tilesOf(BLUE),
    },
  });
  const { page, call, site } = map;
  const assertRoofs = (...colors) => assertColors(map, BLOCK, colors);
  const popup = page.getByRole('dialog');

  await t.test(
    'buildings stand at their places with their credits, and cost no frames at rest',
    async () => {
      await assertColors(
        map,
        [...BLOCK, { east: 0, north: 0, height: 0 }],
        [WHITE, WHITE, WHITE, WHITE, BLACK],
      );
      assert.match(await page.locator('.credits').innerText(), /PLATEAU.*Survey A.*Survey B/s);
      assert.ok(!site.requests.some(({ path }) => /1\.b3dm|draco/.test(path)));

      const requested = await framesRequested(page);
      assert.equal(requested, 0);
    },
  );

  await t.test('vectors are draped by default, and tile layers by choice', async () => {
    await call('setLayerVisible', { name: 'Flood', visible: true });
    await call('setLayerVisible', { name: 'Zone', visible: true });
    await assertRoofs(WHITE, WHITE, WHITE, RED);
    await call('setDraping', { tiles: true });
    await assertRoofs(BLUE, BLUE, BLUE, RED);
    await call('setDraping', { tiles: false, vectors: false });
    await assertRoofs(WHITE, WHITE, WHITE, WHITE);
    for (const other of ['Flood', 'Zone'])
      await call('setLayerVisible', { name: other, visible: false });
  });

  await t.test("the scene's panel sets draping and quality", async () => {
    for (const step of [
      'open-more',
      'open-scene',
      'tilesets-vectors',
      'tilesets-quality',
      'tilesets-skipLevels',
    ])
      await control(page, step).click();
    await control(page, 'tilesets-screenSpaceError').fill('8');
    await assertAccessible(page);
    await page.keyboard.press('Escape');

    const { quality } = await call('setTilesetQuality');
    assert.deepEqual(
      [quality.screenSpaceError, quality.skipLevels, quality.dynamicError],
      [8, false, true],
    );
    assert.deepEqual((await call('setDraping')).draping, {
      vectors: true,
      tiles: false,
      basemap: false,
    });
  });

  await t.test(
    'a click marks a building and lists its attributes, until a filter hides it',
    async () => {
      await page.mouse.click(...screenOf(BLOCK[0]));
      await popup.getByRole('heading', { name: '市役所' }).waitFor();
      assert.match(
        await popup.innerText(),
        /用途\s+官公庁施設.*attributes\s+建物利用現況\s+地上階数\s+8\s+洪水浸水想定\s+浸水深\s+0/s,
      );
      await assertColors(map, BLOCK.slice(0, 2), [MARKED, WHITE]);
      await assertAccessible(page);

      const { layer } = await call('setLayerFilter', { name, filter: "用途 = '商業施設'" });
      assert.deepEqual(
        [layer.loaded.features, layer.loaded.matching, layer.featureCount],
        [4, 2, null],
      );
      await popup.waitFor({ state: 'detached' });
      await assertRoofs(BLACK, BLACK, WHITE, WHITE);
      await call('undo');
    },
  );

  await t.test('roofs have the colours of the legend, which stay as more tiles come', async () => {
    const { legend } = (await call('styleLayer', { name, colorBy: '用途' })).layer;
    const colors = BLOCK.map(({ properties }) =>
      rgbOf(legend.find(({ label }) => label === properties.用途).color),
    );

    assert.equal(legend.length, 3);
    await call('setLayerLegendVisible', { name, label: '文教厚生施設', visible: false });
    await assertRoofs(...colors.with(1, BLACK));

    await call('flyTo', { seconds: 0, ...beside(PLACE, FAR.east, 0), height: 300, pitch: -90 });
    await map.idle();
    const later = (await call('listLayers')).layers[0].legend;
    assert.deepEqual(
      later.map(({ color }) => color).slice(0, 3),
      legend.map(({ color }) => color),
    );
    await assertColors(map, [{ ...FAR, east: 0 }], [rgbOf(later[3].color)]);
  });

  await t.test('Enter opens the building in the middle', async () => {
    await page.locator('kasugai-map canvas').first().press('Enter');
    await popup.getByText('その他').waitFor();
    await page.keyboard.press('Escape');
    await call('flyTo', { seconds: 0, ...PLACE, height: 300, pitch: -90 });
  });

  await t.test('a tile that fails is told of, and comes with a reload', async () => {
    const tile = site.routes['/city/city/0.b3dm'];

    await call('styleLayer', { name, reset: true });
    site.routes['/city/city/0.b3dm'] = failWith(503);
    assert.match((await call('reloadLayer', { name })).error.message, /0\.b3dm \(HTTP 503\)/);
    site.routes['/city/city/0.b3dm'] = 'b3dm, but no more';
    assert.match(
      (await call('reloadLayer', { name })).error.message,
      /0\.b3dm cannot be read as 3D Tiles/,
    );

    site.routes['/city/city/0.b3dm'] = tile;
    site.routes['/city/city/1.b3dm'] = failWith(404);
    assert.equal((await call('reloadLayer', { name })).ok, true);
    await assertRoofs(WHITE, WHITE, WHITE, WHITE);

    const { layer } = await call('focusLayer', { name });
    assert.equal(layer.status, 'ready');
    assert.match(layer.warnings[0], /1 of its tiles .*1\.b3dm \(HTTP 404\)/);
  });

  await t.test("the line's own options colour, hide and raise", async () => {
    const options =
      'tilecolor=${gml_id} === "bldg_0" ? color("red") : color("blue") | tileshow=${gml_id} !== "bldg_1" | zoffset=100';
    const raised = BLOCK.map((one) => ({ ...one, height: one.height + 100 }));

    await call('applyInspector', {
      text: `${sceneOver(PLACE)}3dtiles: ${name} | city/tileset.json | ${options}`,
    });
    await call('flyTo', { seconds: 0, ...PLACE, height: 300, pitch: -90 });
    await assertColors(map, raised, [RED, BLACK, BLUE, BLUE]);

    await call('applyInspector', {
      text: `${sceneOver(PLACE)}3dtiles: ${name} | city/tileset.json | tileshow=\${gml_id} > 1`,
    });
    await assertRoofs(WHITE, WHITE, WHITE, WHITE);
    assert.match(
      (await call('listLayers')).layers[0].warnings.join(),
      /style expression cannot be used/,
    );
  });

  await t.test('opacity lets the ground through, and a clip cuts', async () => {
    await call('applyInspector', {
      text: `${sceneOver(PLACE)}3dtiles: ${name} | city/tileset.json`,
    });
    await call('setLayerOpacity', { name, opacity: 0.5 });
    const [grey] = (await pictureOf(map)).at(...screenOf(BLOCK[2]));
    assert.ok(grey > 100 && grey < 220, String(grey));

    await call('undo');
    await call('setClip', { type: 'ns' });
    const { at } = await pictureOf(map);
    assert.deepEqual(
      BLOCK.map((one) => isNear(at(...screenOf(one)), WHITE)),
      [false, true, false, true],
    );
    await call('setClip', { type: 'clear' });
  });

  await t.test('describeLayer gives the values of the loaded tiles', async () => {
    const { fields } = await call('describeLayer', { name });

    assert.deepEqual(fields.find((field) => field.name === '用途').common[0], {
      value: '商業施設',
      count: 2,
    });
  });

  await t.test('a tileset that names itself fails', async () => {
    const tileset = site.routes['/city/city/tileset.json'];
    const root = { ...tileset.root, children: [], content: { uri: 'tileset.json' } };

    site.routes['/city/loop/tileset.json'] = { ...tileset, root };
    assert.match(
      (await call('addLayer', { title: 'Loop', target: 'loop/tileset.json' })).layer.error,
      /in a circle/,
    );
  });

  await t.test("a model's tileset cannot reach another origin through a texture", async (t) => {
    const other = await startSite();
    t.after(() => other.close());
    Object.assign(
      site.routes,
      await tilesetRoutes('/city/sly/', PLACE, { image: `${other.origin}/pixel.png` }),
    );
    await page.context().addCookies([{ name: 'session', value: '1', url: site.origin }]);

    const { result } = await map.callAsModel('addLayer', {
      title: 'Sly',
      target: 'sly/tileset.json',
    });
    const own = site.requests.filter(({ path }) => path.includes('/sly/'));

    assert.match(JSON.stringify(result), /no permission to contact/);
    assert.deepEqual(other.requests, []);
    assert.ok(own.length > 1 && own.every(({ headers }) => !headers.cookie));
  });

  await t.test("Cesium's samples are drawn and picked", needsSamples, async () => {
    const folders = {
      'city-b3dm': ['tileset.json', 'll.b3dm', 'lr.b3dm', 'ul.b3dm', 'ur.b3dm'],
      'property-table-gltf': ['tileset.json', 'FeatureIdAttributeAndPropertyTable.gltf'],
    };
    // The second is a square of one metre that stands at the origin. This lays it down, 100 m wide.
    const [east, north, up, origin] = [0, 4, 8, 12].map((at) =>
      transformTo({ ...beside(PLACE, -50, -50), height: 10 }).slice(at, at + 4),
    );
    const transform = [
      ...[east, up.map((one) => -one), north].flat().map((one) => one * 100),
      ...origin,
    ];
    const root = {
      transform,
      boundingVolume: { sphere: [0.5, 0, 0.5, 1] },
      geometricError: 500,
      refine: 'ADD',
      content: { uri: 'property-table-gltf/tileset.json' },
    };

    for (const [folder, files] of Object.entries(folders)) {
      for (const file of files)
        site.routes[`/city/${folder}/${file}`] = await readFile(
          `${SAMPLES}/3dtiles/${folder}/${file}`,
        );
    }
    site.routes['/city/placed.json'] = { asset: { version: '1.1' }, geometricError: 500, root };
    await call('applyInspector', {
      text: `${sceneOver(PLACE)}3dtiles: City | city-b3dm/tileset.json | color=#f00\n3dtiles: Squares | placed.json | color=#00f`,
    });

    const corner = { east: -30, north: 30, height: 10 };
    await assertColors(map, [corner], [BLUE]);
    await page.mouse.click(...screenOf(corner));
    await popup.getByText('example_VEC3_FLOAT32').waitFor();
    await page.keyboard.press('Escape');

    const { layer } = await call('focusLayer', { name: 'City' });
    const all = (await pictureOf(map)).count(RED);
    assert.deepEqual(
      [layer.loaded.features, (await call('listLayers')).layers[1].loaded.features],
      [40, 4],
    );

    const one = await call('setLayerFilter', {
      name: 'City',
      filter: 'abs(Height - 11.721514919772744) < 1e-5',
    });
    const left = (await pictureOf(map)).count(RED);
    assert.ok(
      one.layer.loaded.matching > 0 && left > 0 && left < all / 5,
      `${left} of ${all} pixels`,
    );
  });

  await t.test('each cut leaves its side of the sample city', needsSamples, async () => {
    const green = [0, 255, 0];
    const { width, height } = VIEW.viewport;
    const quartersAfter = async (type) => {
      await call('setClip', { type });
      const picture = await pictureOf(map);
      const seen = new Set();

      // The middle is left out: there the plane is seen edge on.
      for (let y = 0; y < height; y += 2) {
        for (let x = 0; x < width; x += 2) {
          const isClear = Math.abs(x - width / 2) > 4 && Math.abs(y - height / 2) > 4;

          if (isClear && isNear(picture.at(x, y), green))
            seen.add((y < height / 2 ? 'N' : 'S') + (x < width / 2 ? 'W' : 'E'));
        }
      }

      return [...seen].sort().join(' ');
    };

    await call('setLayerFilter', { name: 'City', filter: '' });
    await call('styleLayer', { name: 'City', color: '#00ff00' });
    assert.equal(await quartersAfter('ns'), 'NE SE');
    assert.equal(await quartersAfter('ew'), 'NE NW');
    assert.equal(await quartersAfter('h'), '');
    assert.equal(await quartersAfter('clear'), 'NE NW SE SW');
  });
});

test('Draco, WebP and meshopt are decoded under a strict policy, with dist/ on another origin', async (t) => {
  const cdn = await startSite();
  t.after(() => cdn.close());

  const from = cdn.origin;
  const policy = `default-src 'none'; script-src ${from} 'wasm-unsafe-eval'; worker-src blob: ${from}; connect-src ${from}; img-src ${from}`;
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="${from}/demo/icon.svg">
    <script type="module" src="${from}/dist/kasugai.js"></script><kasugai-map src="${from}/city.kasc"></kasugai-map>`;
  const complaints = [];
  const { page } = await openMap(t, {
    device: VIEW,
    body: ' ',
    routes: {
      '/index.html': (_, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy })
          .end(html),
    },
    async prepare(page) {
      const webp = await page.evaluate(async () => {
        const context = new OffscreenCanvas(4, 4).getContext('2d');

        context.fillStyle = 'red';
        context.fillRect(0, 0, 4, 4);

        const blob = await context.canvas.convertToBlob({ type: 'image/webp', quality: 1 });

        return [...new Uint8Array(await blob.arrayBuffer())];
      });

      page.on(
        'console',
        (message) => message.type() === 'error' && complaints.push(message.text()),
      );
      Object.assign(
        cdn.routes,
        {
          '/city.kasc': `${sceneOver(PLACE)}terrain: none\n3dtiles: Old | old/tileset.json\n3dtiles: New | new/tileset.json`,
        },
        await tilesetRoutes('/old/', PLACE, {
          tiles: [[BLOCK[0]]],
          format: 'draco',
          image: Buffer.from(webp),
        }),
        await tilesetRoutes('/new/', PLACE, {
          tiles: [[BLOCK[1]]],
          format: 'meshopt',
          color: [0, 0, 1],
        }),
      );
    },
  });

  await page.evaluate(() => {
    Object.assign(document.body.style, { margin: 0 });
    Object.assign(document.querySelector('kasugai-map').style, { height: '100vh' });
  });
  await assertColors(driving(page), BLOCK.slice(0, 2), [RED, BLUE]);
  await page.mouse.click(...screenOf(BLOCK[1]));
  assert.match(await page.getByRole('dialog').innerText(), /中央病院.*地上階数\s+6/s);
  assert.deepEqual(complaints, []);
});
