import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, DESKTOP } from '../support/browser.js';
import { collection, NO_WEBGL, useMaps } from '../support/map-page.js';
import { startSite } from '../support/site.js';
import { bboxOfTileset, BLOCK, tilesetRoutes } from '../support/tileset.js';
import { PLACE } from './support.js';

const openMap = useMaps(NO_WEBGL);
const name = 'Buildings';
const kasc = `base: none\n3dtiles: ${name} | high/tileset.json | PLATEAU\n3dtiles: Lost | lost/tileset.json`;

test('3D Tiles without WebGL', async (t) => {
  const routes = await tilesetRoutes('/city/high/', { ...PLACE, height: 900 });
  const tileset = routes['/city/high/tileset.json'];
  const map = await openMap(t, {
    device: DESKTOP,
    kasc,
    routes: { ...routes, '/city/wrong/tileset.json': collection() },
  });
  const { call, page } = map;
  const failure = async (...args) => (await call(...args)).error.message;
  const text = async () => (await call('exportInspector', { download: false })).text;

  await t.test('the map opens over the roofs, and knows the extent and the fields', async () => {
    const [layer, lost] = (await call('listLayers')).layers;
    const { camera } = await call('getCamera');

    assert.deepEqual(
      [layer.type, layer.status, layer.bbox, layer.fields],
      ['3dtiles', 'ready', bboxOfTileset(tileset), Object.keys(BLOCK[0].properties)],
    );
    assert.ok(
      Math.abs(camera.latitude - 35) < 1e-3 && camera.height > 1000 && camera.height < 2000,
      JSON.stringify(camera),
    );
    assert.equal(lost.status, 'failed');
    assert.match(lost.error, /lost\/tileset\.json \(HTTP 404\)/);
  });

  await t.test('what cannot be done is refused, and changes nothing', async () => {
    const before = await text();

    assert.match(
      await failure('addLayer', { title: 'A', target: 'wrong/tileset.json' }),
      /is not the tileset\.json/,
    );
    assert.match(
      await failure('styleLayer', { name, colorBy: 'measuredHeight' }),
      /Did you mean "bldg:measuredHeight"/,
    );
    assert.match(
      await failure('styleLayer', { name, sizeBy: '用途' }),
      /3D Tiles, which can be coloured/,
    );
    assert.match(
      await failure('setLayerFilter', { name, filter: "用 = 'a'" }),
      /Did you mean "用途"/,
    );
    assert.match(await failure('setLayerFilter', { name: 'Lost', filter: 'a = 1' }), /HTTP 404/);
    assert.match(
      await failure('queryLayers', { sql: `SELECT count(*) FROM ${name}` }),
      /is 3D Tiles/,
    );
    assert.match(await failure('getLayerGeoJson', { name }), /is 3D Tiles/);
    assert.equal(await text(), before);
  });

  await t.test(
    'the forms of the layer panel write the line, and Undo takes that back',
    async () => {
      const id = 'inspector-layer-0';

      for (const step of ['open-layers', `tools-${id}`, `style-${id}`])
        await control(page, step).click();
      await control(page, 'style-colorBy').selectOption('用途');
      await control(page, 'style-palette').waitFor();
      await control(page, `filter-${id}`).click();
      await control(page, 'filter-field-0').selectOption('用途');
      await control(page, 'filter-value-0').fill('住宅');
      await control(page, 'filter-apply').click();
      await control(page, 'filter-clear').waitFor();
      await assertAccessible(page);
      assert.match(await text(), /PLATEAU \| color_by=用途 \| where=.*用途.*住宅/);

      await call('undo');
      assert.match(await text(), /PLATEAU \| color_by=用途\n/);
    },
  );

  await t.test('a link carries the filter and the colours to another visitor', async (t) => {
    await call('setLayerFilter', { name, filter: '"bldg:measuredHeight" > 15' });

    const { search, hash } = new URL((await call('getShareUrl')).url);
    const other = await openMap(t, { kasc, routes, body: ' ' });

    other.site.routes['/index.html'] = map.site.routes['/index.html'];
    await other.page.goto(`${other.site.origin}/index.html${search}${hash}`);
    await other.idle();
    assert.equal((await other.call('exportInspector', { download: false })).text, await text());
  });

  await t.test("the user is asked before a model's tileset names another origin", async (t) => {
    const other = await startSite(routes);
    const root = {
      ...tileset.root,
      children: [],
      content: { uri: `${other.origin}/city/high/tileset.json` },
    };
    const adding = async (answer) => {
      const pending = map.callAsModel('addLayer', { title: 'Far', target: 'far/tileset.json' });

      await page.getByText(new URL(other.origin).host).first().waitFor();
      assert.deepEqual(other.requests, []);
      await page.getByRole('button', { name: answer, exact: true }).click();

      return (await pending).result;
    };

    t.after(() => other.close());
    map.site.routes['/city/far/tileset.json'] = { ...tileset, root };
    assert.equal((await adding('Deny')).error.code, 'denied');
    assert.deepEqual((await adding('Allow')).layer.fields, Object.keys(BLOCK[0].properties));
  });
});
