import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { assertAccessible, control, PHONE } from '../../support/browser.js';
import {
  collection,
  feature,
  isNear,
  pixelsOf,
  ring,
  tilesOf,
  useMaps,
} from '../../support/map-page.js';
import { startModel } from '../../support/models/index.js';
import { startSite } from '../../support/site.js';

const openMap = useMaps();

const RED = [255, 0, 0];
const routes = {
  '/flood/*': tilesOf([0, 0, 255]),
  '/zones.geojson': collection(
    feature('Polygon', [ring(137.99, 34.99, 138.01, 35.01)], { name: 'Port', seats: 80 }),
  ),
};
const KASC = `base: none
terrain: none
geojson: Zones | /zones.geojson | The city | fill=red | fill_opacity=1 | updated=2026-04-01
geojson: Close up | /zones.geojson | maxscale=1 | minscale=10
xyz: Flood | /flood/{z}/{x}/{y}.png | legend=#0000ff:Deep`;
const BRIEFING = `<style>p { color: red }</style><p style="position: fixed">Overview</p>

| Zone | Seats |
|---|--:|
| [Port](view:35.005,138.005,700) | 80 |

![The zones](map:) ![Seats by zone](CHART) ![Elsewhere](/remote.png)`;

async function assertShowsRed(picture) {
  const pixels = await pixelsOf(picture);

  assert.ok(isNear(pixels.at(pixels.width / 2, pixels.height / 2), RED));
}

/** The downloaded file, opened from a site of its own. */
async function openDownload(t, page) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    control(page, 'report-download').click(),
  ]);
  const site = await startSite({ '/file.html': await readFile(await download.path()) });
  const file = await page.context().newPage();
  const requested = [];

  t.after(() => site.close());
  file.on('request', (request) => requested.push(request.url().replace(site.origin, '')));
  await file.goto(`${site.origin}/file.html`);

  return { file, requested, name: download.suggestedFilename() };
}

test('under a strict policy, a model makes a briefing with a picture and a chart', async (t) => {
  const cdn = await startSite({ ...routes, '/city.kasc': KASC });
  const model = await startModel('gemini', ({ results }) => {
    const sql = 'SELECT name, seats FROM Zones';
    const content = BRIEFING.replace('CHART', results[1]?.result.handle);
    const first = [
      { name: 'loadTools', args: { groups: ['report'] } },
      { name: 'showChart', args: { sql, type: 'bar', title: 'Seats' } },
    ];

    if (results.length === 0) return { calls: first };

    return results.length === first.length
      ? { calls: [{ name: 'showReport', args: { title: 'Port: a briefing', content } }] }
      : { text: 'Here it is.' };
  });
  t.after(() => Promise.all([cdn.close(), model.close()]));

  const from = cdn.origin;
  const policy = `default-src 'none'; base-uri 'none'; script-src ${from} 'wasm-unsafe-eval'; worker-src blob: ${from}; connect-src ${from} ${new URL(model.endpoint).origin}; img-src ${from}`;
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
    <link rel="icon" href="${from}/demo/icon.svg"><script type="module" src="${from}/dist/kasugai.js"></script>
    <main><h1>Test</h1><kasugai-map src="${from}/city.kasc">
    <kasugai-chat provider="gemini" endpoint="${model.endpoint}"></kasugai-chat></kasugai-map></main>`;
  const complaints = [];
  const { page, site, call, idle } = await openMap(t, {
    body: ' ',
    device: { viewport: { width: 900, height: 700 } },
    routes: {
      '/index.html': (_, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy })
          .end(html),
    },
    async prepare(page) {
      page.on(
        'console',
        (said) => /Security Policy/.test(said.text()) && complaints.push(said.text()),
      );
      await page.addInitScript(() => (window.print = () => (top.printed = window)));
    },
  });
  const dialog = page.getByRole('dialog', { name: 'Port: a briefing' });

  await idle();
  await page.evaluate(() => history.replaceState(null, '', '?token=secret'));
  const { toolCalls } = await page
    .locator('kasugai-chat')
    .evaluate((chat) => chat.send('Brief me'));

  await t.test('it takes three requests, and the model hears what was left out', async () => {
    assert.equal(model.requests.length, 3);
    assert.deepEqual(toolCalls.at(-1).result.warnings, [
      'Close up is not drawn at this scale.',
      '"/remote.png" was left out. Use map: or what captureView or showChart gave.',
    ]);
  });

  await t.test('the picture has its credits and legend, and the sources end it', async () => {
    const text = await dialog.innerText();

    await assertShowsRed(dialog.getByRole('img', { name: 'The zones' }));
    assert.match(
      text,
      /Written by AI[^]*The city \| CesiumJS\s+Zones\s+Flood\s+Deep\s+Close up is not/,
    );
    assert.match(text, /Data consulted\s+Zones: The city, updated April 1, 2026/);
    await assertAccessible(page);
  });

  await t.test(
    'a bar and a view link uncover the map, and the way back keeps the place',
    async () => {
      await control(dialog, 'chart-bar').press('Enter');
      await dialog.waitFor({ state: 'hidden' });
      await page.keyboard.press('Enter');
      await dialog.getByText('Highlighted 1 feature of “Zones”').waitFor();
      await control(dialog, 'chart-bar').and(page.locator(':focus')).waitFor();

      await dialog.getByRole('link', { name: 'Port' }).click();
      await control(page, 'report-back').waitFor();
      await idle();
      const { camera } = await call('getCamera');

      assert.deepEqual([camera.latitude.toFixed(3), Math.round(camera.height)], ['35.005', 700]);
    },
  );

  await t.test("the chat's button opens it as it was, though the map has changed", async () => {
    await call('setLayerVisible', { name: 'Zones', visible: false });
    await control(page, 'report-dismiss').click();
    await control(page, 'chat-report').click();
    await assertShowsRed(dialog.getByRole('img', { name: 'The zones' }));
  });

  await t.test('Print prints the report alone, styled, with its picture', async () => {
    await control(page, 'report-print').click();
    await page.waitForFunction(() => window.printed);

    assert.deepEqual(
      await page.evaluate(() => {
        const { document, getComputedStyle } = window.printed;
        const canvas = document.querySelector('canvas');
        const centre = canvas
          .getContext('2d')
          .getImageData(canvas.width / 2, canvas.height / 2, 1, 1);

        return [
          document.title,
          document.querySelectorAll('button, kasugai-map').length,
          getComputedStyle(document.querySelector('figure')).breakInside,
          [...centre.data],
        ];
      }),
      ['Port: a briefing', 0, 'avoid', [...RED, 255]],
    );
  });

  await t.test('the file stands alone, and its links are permalinks without secrets', async (t) => {
    const { file, requested, name } = await openDownload(t, page);

    assert.equal(name, 'Port a briefing.html');
    await assertShowsRed(file.getByRole('img', { name: 'The zones' }));
    assert.ok((await file.locator('rect.chart-mark').boundingBox()).width > 100);
    assert.equal(await file.locator('script, button, canvas').count(), 0);
    assert.equal(
      await file.getByRole('link', { name: 'Port' }).getAttribute('href'),
      `${site.origin}/index.html?longitude=138.005000&latitude=35.005000&height=700.0&pitch=-90.00&heading=0.00`,
    );
    assert.deepEqual(requested, ['/file.html']);
    assert.match(
      await file.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content'),
      /^default-src 'none'; img-src data:;/,
    );
    await assertAccessible(file);
    assert.match((await file.pdf({ preferCSSPageSize: true })).toString(), /MediaBox \[0 0 59[45]/);
  });

  assert.deepEqual(complaints, []);
  assert.ok(![...site.requests, ...cdn.requests].some(({ path }) => path === '/remote.png'));
});

test('captureView gives a model a handle, and the page a picture with credits', async (t) => {
  const kasc = `${KASC.split('\n', 3).join('\n')}\ngeojson: Lost | /lost.geojson`;
  const body = '<kasugai-map src="/city/city.kasc"></kasugai-map>';
  // With a body of its own, the map has not yet been waited for.
  const { page, call, callAsModel } = await openMap(t, { routes, kasc, body, device: PHONE });
  const { handle, warnings } = JSON.parse((await callAsModel('captureView')).forModel);
  const { dataUrl, credits, height } = await call('captureView');
  const png = PNG.sync.read(Buffer.from(dataUrl.split(',')[1], 'base64'));
  const strip = png.data.subarray(png.width * PHONE.viewport.height * 4);

  assert.match(warnings[0], /^Lost could not be loaded/);
  assert.deepEqual([credits, png.height], [['The city', 'CesiumJS'], height]);
  assert.ok(strip.some((channel) => channel < 128) && strip.includes(255), 'credits are written');

  await call('setLayerVisible', { name: 'Zones', visible: false });
  const own = `data:image/png;base64,${PNG.sync.write(png).toString('base64')}`;
  const content = `![Handle](${handle}) ![Taken](${dataUrl}) <img alt="Own" src="${own}">`;

  assert.equal((await call('showReport', { title: 'Pictures', content })).ok, true);
  for (const name of ['Handle', 'Taken', 'Own'])
    await assertShowsRed(page.getByRole('img', { name }));
  assert.equal(await page.locator('dialog').getByText('Lost could not be loaded').count(), 2);

  const { result } = await callAsModel('showReport', { title: 'Mine', content: `![Own](${own})` });

  assert.match(result.warnings[0], /^"data:image\/png.*was left out/);

  await t.test('a highlight is in the legend, until a result is drawn', async () => {
    const legend = async () => {
      await call('showReport', { title: 'Now', content: '![Now](map:)' });

      return page.locator('dialog .report-legend').innerText();
    };

    await call('setLayerVisible', { name: 'Zones', visible: true });
    await call('highlightRows', { sql: 'SELECT name FROM Zones' });
    assert.match(await legend(), /Selected in a chart/);
    await call('queryLayers', { sql: 'SELECT * FROM Zones', title: 'Copy' });
    assert.doesNotMatch(await legend(), /Selected in a chart/);
  });
});
