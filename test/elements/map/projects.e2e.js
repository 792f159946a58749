import assert from 'node:assert/strict';
import { test } from 'node:test';
import Encoding from 'encoding-japanese';
import { assertAccessible, control } from '../../support/browser.js';
import { collection, failWith, feature, NO_WEBGL, pngOf, useMaps } from '../../support/map-page.js';
import { startModel } from '../../support/models/index.js';
import { startSite } from '../../support/site.js';
import { CITY, DATA, layersOn, revisit } from './projects-site.js';

const openMap = useMaps(NO_WEBGL);
const kasc = (title, latitude) =>
  `title: ${title}\nbase: none\ncam: A | ${latitude} | 138\ngeojson: ${title} | /city/mine.geojson`;
const PROJECTS = {
  ...DATA,
  '/p/projects.json': [{ id: 'flood', title: 'Flood map' }, { id: 'quake' }, { id: 'gone' }],
  '/p/flood/kasugai_canvas.kasc': kasc('Flood', 35),
  '/p/quake/kasugai_canvas.kasc': kasc('Quake', 36),
  '/p/quake/project.json': { title: 'Earthquake map' },
};

test('a site with several projects', async (t) => {
  const model = await startModel('openai', ({ results }) =>
    results.length > 0
      ? { text: 'Here is the flood map.' }
      : { calls: [{ name: 'switchProject', args: { projectId: 'flood' } }] },
  );
  t.after(() => model.close());
  const map = await openMap(t, {
    body: `<kasugai-map projects="/p/projects.json">
      <kasugai-chat provider="openai" endpoint="${model.endpoint}" model="m"></kasugai-chat>
    </kasugai-map>`,
    device: {},
    routes: { ...PROJECTS },
  });
  const { page } = map;
  const element = page.locator('kasugai-map');

  await t.test('lists them, and opens the first', async () => {
    assert.deepEqual((await map.call('listProjects')).projects, [
      { id: 'flood', title: 'Flood map', selected: true },
      { id: 'quake', title: 'Earthquake map', selected: false },
      { id: 'gone', title: 'gone', selected: false },
    ]);
  });

  await t.test('stays as it is when a switch fails', async () => {
    assert.equal((await map.call('switchProject', { projectId: 'gone' })).error.code, 'http');
    assert.match((await map.call('switchProject', { projectId: 'quak' })).error.message, /quake/);
    assert.deepEqual(await layersOn(map), ['Flood']);
  });

  await t.test("switches, and keeps temporary layers and the page's tools", async () => {
    const geojson = collection(feature('Point', [138, 35]));

    await map.call('addDataLayer', { title: 'Held', geojson });
    await map.call('addLayer', { title: 'Mine', target: '/city/mine.geojson' });
    const seen = await element.evaluate(async (map) => {
      const heard = [];

      map.registerTool({ name: 'ping', description: '', run: () => ({ pong: true }) });
      await map.api.on('project-changed', ({ projectId }) => heard.push(projectId));
      const switched = await map.api.switchProject('quake');
      const { latitude } = await map.api.getCamera();
      await map.ready;

      return [switched, heard, Math.round(latitude), (await map.callTool('ping')).ok];
    });
    await map.call('addDataLayer', { title: 'Later', geojson });
    const { layers } = await map.call('listLayers');

    assert.deepEqual(seen, [true, ['quake'], 36, true]);
    assert.deepEqual((await layersOn(map)).sort(), ['Held', 'Later', 'Quake']);
    assert.equal(new Set(layers.map(({ id }) => id)).size, 3);
    assert.ok(layers.every(({ featureCount }) => featureCount === 1));
    assert.equal(await element.getAttribute('project'), 'quake');
  });

  await t.test(
    "lets a model switch after a card, and ends its turn in that project's chat",
    async () => {
      const sent = page.locator('kasugai-chat').evaluate((chat) => chat.send('Show floods'));

      await page.getByRole('button', { name: 'Allow', exact: true }).click();
      const { stopReason, toolCalls } = await sent;

      assert.deepEqual([stopReason, toolCalls[0].result.project.id], ['done', 'flood']);
      assert.ok((await layersOn(map)).includes('Mine'));
      await page.getByText('Here is the flood map.').first().waitFor();
    },
  );

  await t.test('has a picker that works by keyboard', async () => {
    await control(page, 'open-more').click();
    await control(page, 'open-projects').click();
    await control(page, 'project-quake').waitFor();
    await assertAccessible(page);
    await control(page, 'project-quake').press('Enter');

    await page.locator('[data-ui-bridge="open-more"]:focus').waitFor();
    assert.equal(await page.locator('[part="title"]').innerText(), 'Quake');
  });

  await t.test('keeps temporary layers through two quick changes of the attribute', async () => {
    await element.evaluate(async (map) => {
      map.project = 'flood';
      await map.updateComplete;
      map.project = 'quake';
    });

    assert.deepEqual((await layersOn(map)).sort(), ['Held', 'Later', 'Quake']);
  });

  await t.test("opens the address's project, until the page sets another", async () => {
    await page.goto(`${map.site.origin}/index.html?project=quake`);
    assert.deepEqual(await layersOn(map), ['Quake']);

    await element.evaluate((map) => map.setAttribute('project', 'flood'));
    assert.deepEqual(await layersOn(map), ['Flood', 'Mine']);
  });

  await t.test('falls back on the folder "default" without a list', async () => {
    map.site.routes['/p/projects.json'] = failWith(404);
    map.site.routes['/p/default/kasugai_canvas.kasc'] = kasc('Plain', 34);
    await element.evaluate((map) => map.removeAttribute('project'));

    assert.deepEqual((await map.call('listProjects')).projects, [
      { id: 'default', title: 'Plain', selected: true },
    ]);
  });
});

const bookmarks = `<!DOCTYPE qgis_bookmarks><qgis_bookmarks><bookmark><name>Port</name>
  <xmin>138.3</xmin><ymin>34.8</ymin><xmax>138.4</xmax><ymax>34.9</ymax><sr_id>3452</sr_id>
  </bookmark></qgis_bookmarks>`;

test('the files that a project links to', async (t) => {
  const elsewhere = await startSite({ '/spy.png': pngOf([0, 0, 0]) });
  t.after(() => elsewhere.close());
  const info = `<html><head><meta charset="Shift_JIS"><style>.tab-content { display: none }</style></head>
    <body><h1>防災マップの使い方</h1>
    <button class="tab-button active" onclick="show(0)">概要</button><button class="tab-button">出典</button>
    <div class="tab-content active">避難所の位置を確認できます。<img src="key.png" alt="記号">
      <img src="${elsewhere.origin}/spy.png" alt="外部"></div>
    <section class="tab-content sheet"><a href="../data.html">データ一覧</a>
      <a href="javascript:document.title = 'ran'">実行</a></section>
    <script>document.title = 'ran'</script><form><input></form><iframe src="x.html"></iframe>`;
  const map = await openMap(t, {
    kasc: `${CITY}info: docs/info.html\nlegend: Depths | docs/key.png\nlegend: late.png\nbookmark: marks.xml`,
    routes: {
      ...DATA,
      '/city/docs/info.html': Uint8Array.from(
        Encoding.convert(Encoding.stringToCode(info), 'SJIS', 'UNICODE'),
      ),
      '/city/docs/key.png': pngOf([200, 0, 0]),
      '/city/marks.xml': failWith(500),
    },
  });
  const { page, site } = map;

  await t.test('are not downloaded until they are wanted', () => {
    assert.ok(!site.requests.some(({ path }) => /docs|marks|late/.test(path)));
  });

  await t.test(
    'an info page keeps its text, tabs, links and own images, and runs nothing',
    async () => {
      await control(page, 'open-more').click();
      await control(page, 'open-about').click();
      await page.getByAltText('記号').waitFor();
      await page.getByText('[外部: It is on another site.]').waitFor();
      assert.equal(await page.getByText('データ一覧').isVisible(), false);
      await assertAccessible(page);

      await control(page, 'info-tab-出典').click();
      assert.equal(await page.getByText('避難所の位置').isVisible(), false);
      assert.deepEqual(
        await page.locator('.info a:visible').evaluateAll((links) => links.map(({ href }) => href)),
        [`${site.origin}/city/data.html`],
      );
      assert.equal(await page.locator('.info :is(script, form, input, iframe, .sheet)').count(), 0);
      assert.deepEqual([await page.title(), elsewhere.requests], ['Test', []]);
    },
  );

  await t.test(
    'legend images show, and one that fails is named and can be tried again',
    async () => {
      await control(page, 'open-legend').click();
      assert.equal(await page.getByAltText('Depths').evaluate((image) => image.naturalWidth), 256);
      await page.getByText(/“late.png”.*HTTP 404/).waitFor();
      await assertAccessible(page);

      site.routes['/city/late.png'] = pngOf([0, 0, 200]);
      await control(page, 'retry-legend-1').click();
      await page.getByAltText('late.png').waitFor();
    },
  );

  await t.test('bookmarks become views, and a failure is named', async () => {
    const { presets, warnings } = await map.call('listCameraPresets');
    assert.deepEqual(presets, ['Town']);
    assert.match(warnings[0], /marks.xml.*HTTP 500/);

    site.routes['/city/marks.xml'] = bookmarks;
    const { camera } = await map.call('flyToPreset', { name: 'Port' });
    assert.deepEqual(
      [camera.latitude.toFixed(2), camera.longitude.toFixed(2)],
      ['34.85', '138.35'],
    );

    await revisit(map);
    await control(page, 'open-layers').click();
    await control(page, 'view-Port').waitFor();
  });
});
