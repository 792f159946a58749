import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, DESKTOP, PHONE } from '../../support/browser.js';
import { collection, feature, NO_WEBGL, useMaps } from '../../support/map-page.js';
import {
  assertTouchable,
  darken,
  layerOf,
  projectText,
  setMode,
  SHELTERS_CSV,
  VILLAGE,
} from './screen-site.js';

const openMap = useMaps(NO_WEBGL);

const WELLS = JSON.stringify(collection(feature('Point', [139, 36], { use: 'tap' })));
const WELL_STYLE = `<qgis version="3.34"><renderer-v2 type="categorizedSymbol" attr="use">
  <categories><category value="tap" label="Drinking water" symbol="0" render="true"/></categories>
  <symbols><symbol name="0" type="marker"><layer class="SimpleMarker">
  <prop k="color" v="0,0,255,255"/></layer></symbol></symbols></renderer-v2></qgis>`;

/** Starts to drag files over the map. Resolves with a function that drops them. */
async function dragOver(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));

    return transfer;
  }, files);

  await page.locator('.globe').dispatchEvent('dragenter', { dataTransfer });

  return () => page.locator('.globe').dispatchEvent('drop', { dataTransfer });
}

test('dropped files are added with their styles, and each that is not says why', async (t) => {
  const map = await openMap(t, { device: DESKTOP });
  const { page } = map;
  const drop = await dragOver(page, {
    'broken.geojson': WELLS.slice(0, 60),
    'wells.geojson': WELLS,
    'wells.qml': WELL_STYLE,
    'survey.geojson': JSON.stringify(collection(feature('Point', [-16000, -126000], {}))),
    'roads.shp': '',
    'roads.dbf': '',
  });

  await page.getByText('Drop to show on the map').waitFor();
  await assertAccessible(page);
  await drop();
  await page.getByText('Added wells.').waitFor();
  await page.getByText(/Could not open broken.geojson. \w/).waitFor();
  await page.getByText(/roads.shp is one part of a Shapefile.*ZIP/).waitFor();
  await map.idle();
  assert.equal((await map.call('getCamera')).center.longitude.toFixed(1), '139.0');
  await assertAccessible(page);

  await page.getByText(/survey.geojson.*Choose its coordinate system/).waitFor();
  assert.equal(await page.getByText('crs=').count(), 0);
  await control(page, 'file-crs').selectOption('JGD2011 zone VIII');
  await control(page, 'file-crs-open').click();
  await page.getByText('Added survey.').waitFor();
  await map.idle();
  assert.equal((await map.call('getCamera')).center.longitude.toFixed(1), '138.3');

  await control(page, 'open-legend').click();
  await page.getByRole('checkbox', { name: 'Drinking water' }).waitFor();
  await control(page, 'open-layers').click();
  await page.getByRole('button', { name: 'Remove wells' }).click();
  await page.getByRole('button', { name: 'Remove survey' }).click();
  await page.getByText('This map has no layers.').waitFor();
});

test('a picked file offers to geocode its rows, says where they go, and can be cancelled', async (t) => {
  const map = await openMap(t, {
    config: { services: { geocoder: '/geo' } },
    routes: { '/geo': () => {} },
    device: PHONE,
    lang: 'ja',
  });
  const { page, site } = map;
  const geocode = page.getByRole('button', { name: '住所から位置を調べる' });

  await control(page, 'open-layers').tap();
  const chooser = page.waitForEvent('filechooser');
  await control(page, 'pick-file').tap();
  await (
    await chooser
  ).setFiles({ name: '避難所.csv', mimeType: 'text/csv', buffer: Buffer.from(SHELTERS_CSV) });
  await page.getByText(`「address」を 1 件ずつ ${new URL(site.origin).host} に送信`).waitFor();
  assert.ok(!site.requests.some(({ path }) => path === '/geo'));
  await assertTouchable(page);

  await geocode.tap();
  await page.getByRole('progressbar').waitFor();
  await assertAccessible(page);
  await page.getByRole('button', { name: '中止' }).tap();
  await page.getByRole('progressbar').waitFor({ state: 'detached' });

  site.routes['/geo'] = [
    {
      geometry: { coordinates: [138.32, 34.86] },
      properties: { title: '静岡県焼津市本町二丁目１６番３２号' },
    },
  ];
  await geocode.tap();
  await geocode.waitFor({ state: 'detached' });
  assert.equal((await layerOf(map, '避難所')).featureCount, 5);
  await map.idle();
  assert.equal((await map.call('getCamera')).center.longitude.toFixed(1), '138.2');
});

test("the inspector is an author's, names bad lines, and keeps a draft until it is applied", async (t) => {
  const map = await openMap(t, { ...VILLAGE, device: DESKTOP });
  const { page } = map;
  const editor = control(page, 'inspector-text');
  const draft = `${VILLAGE.kasc}cam: Bad | north | 138\ncsv: More | more.csv | label=nope\n`;
  const open = () => setMode(page, 'author').then(() => control(page, 'open-inspector').click());

  assert.equal(await control(page, 'open-inspector').count(), 0);
  await open();
  await editor.fill(draft);
  await page.getByRole('button', { name: /Line 4/ }).click();
  assert.equal(await editor.evaluate((area) => area.selectionStart), VILLAGE.kasc.length);

  await editor.press('Control+Enter');
  await page.locator('.standing').getByText(/404/).waitFor();
  assert.equal(await projectText(map), VILLAGE.kasc);
  await assertAccessible(page);

  await page.reload();
  await open();
  assert.equal(await editor.inputValue(), draft);

  map.site.routes['/city/more.csv'] = SHELTERS_CSV;
  await control(page, 'inspector-apply').click();
  await page.getByText(/^Applied/).waitFor();
  assert.equal((await layerOf(map, 'More')).featureCount, 4);

  await page.getByRole('button', { name: /Line 5.*nope/ }).click();
  assert.equal(await editor.evaluate((area) => area.selectionStart), draft.indexOf('csv: More'));

  await editor.fill('base: none\ncsv: Gone | gone.csv');
  await page.getByText('No problems found.').waitFor();
  await editor.press('Control+Enter');
  await control(page, 'inspector-refused-line').click();
  assert.equal(await editor.evaluate((area) => area.selectionStart), 'base: none\n'.length);
  assert.equal(await page.getByText('No problems found.').count(), 0);
});

test('a dropped project opens in the inspector, and the edits that it replaces can be restored', async (t) => {
  const map = await openMap(t, { ...VILLAGE, device: PHONE, lang: 'ja' });
  const { page } = map;
  const editor = control(page, 'inspector-text');

  await Promise.all([setMode(page, 'author'), darken(page)]);
  await control(page, 'open-inspector').tap();
  await editor.fill('title: Mine');
  await (
    await dragOver(page, { 'other.kasc': 'title: Other\ncam: Bad' })
  )();
  await page.getByRole('button', { name: /2 行目/ }).waitFor();
  assert.equal(await projectText(map), VILLAGE.kasc);
  await assertAccessible(page);
  await assertTouchable(page);

  await control(page, 'inspector-restore').tap();
  assert.equal(await editor.inputValue(), 'title: Mine');
});
