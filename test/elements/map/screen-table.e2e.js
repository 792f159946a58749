import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, DESKTOP, PHONE } from '../../support/browser.js';
import { NO_WEBGL, useMaps } from '../../support/map-page.js';
import {
  assertFocused,
  assertTouchable,
  darken,
  openTools,
  SHELTERS,
  SHELTERS_CSV,
  VILLAGE,
} from './screen-site.js';

const openMap = useMaps(NO_WEBGL);

const firstCells = (page) => page.locator('[role="gridcell"][data-column="0"]').allInnerTexts();
const waitForTop = (page, text) => page.locator('[aria-rowindex="2"]', { hasText: text }).waitFor();

test('the table sorts, searches, follows the layer, and is linked to the map both ways', async (t) => {
  const map = await openMap(t, { ...VILLAGE, device: DESKTOP });
  const { page } = map;

  await openTools(page, SHELTERS, 'table');
  await control(page, 'table-sort-seats').click();
  await waitForTop(page, 'Lost house');
  await control(page, 'table-sort-seats').click();
  await waitForTop(page, 'South gym');
  assert.equal(await control(page, 'table-sort-seats').getAttribute('aria-sort'), 'descending');

  await control(page, 'table-search').fill('ＳＣＨＯＯＬ');
  await page.getByText('2 rows').waitFor();
  assert.deepEqual(await firstCells(page), ['West school', 'North school']);
  assert.equal(await control(page, 'table-export-csv').count(), 0);

  for (const key of ['ArrowDown', 'Enter']) await control(page, 'table-grid').press(key);
  await page.getByRole('heading', { name: 'West school' }).waitFor();
  await map.idle();
  assert.equal((await map.call('getCamera')).center.longitude.toFixed(2), '137.99');
  assert.equal(await page.locator('[role="grid"]:focus').count(), 1);
  await assertAccessible(page);

  await map.call('showFeature', { name: 'Shelters', index: 1 });
  await page.getByRole('row', { name: /East hall/, selected: true }).waitFor();
  assert.equal(await control(page, 'table-search').inputValue(), '');

  await map.call('setLayerFilter', { name: 'Shelters', filter: 'seats < 400' });
  await page.getByText('3 rows').waitFor();
  map.site.routes['/city/shelters.csv'] = `${SHELTERS_CSV}New annex,,35,138,,399\n`;
  await map.call('reloadLayer', { name: 'Shelters' });
  await waitForTop(page, 'New annex');

  await control(page, 'table-grid').press('Escape');
  await page.getByRole('grid').waitFor({ state: 'detached' });
});

test('on a phone, the table lists the rows that are not on the map with line and reason', async (t) => {
  const { page } = await openMap(t, { ...VILLAGE, device: PHONE, lang: 'ja' });

  await darken(page);
  await openTools(page, SHELTERS, 'unplaced');
  await waitForTop(page, 'Lost house');
  const [line, reason] = await page.getByRole('gridcell').allInnerTexts();
  assert.equal(line, '5');
  assert.match(reason, /[ぁ-ん]/);

  await control(page, 'table-unplaced').tap();
  await waitForTop(page, 'North school');
  await control(page, 'table-row-3').getByText('Lost house').tap();
  await page.getByText(`5 行目：${reason}`).waitFor();
  await assertAccessible(page);
  await assertTouchable(page);

  await control(page, 'table-filter').tap();
  await control(page, 'filter-value-0').fill('East hall');
  assert.equal(await page.getByRole('grid').count(), 0);
  await control(page, 'filter-apply').tap();
  await control(page, 'close-panel').tap();
  await waitForTop(page, 'East hall');

  await control(page, 'table-row-1').getByText('East hall').tap();
  const value = await page.getByRole('dialog').getByText('2 Port Street').boundingBox();
  const popup = await page.getByRole('dialog').boundingBox();
  assert.ok(value.y + value.height < popup.y + popup.height);
  await page.getByText('「Shelters」を絞り込み中').waitFor();
  await control(page, 'close-popup').tap();
  await assertFocused(page, 'table-grid');
});

test('the heavy parts load when first opened, and work under a strict policy', async (t) => {
  const policy =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob: 'self'; connect-src 'self'; img-src 'self'";
  const html = `<!doctype html><html lang="en"><link rel="icon" href="/demo/icon.svg">
    <script type="module" src="/dist/kasugai.js"></script>
    <kasugai-map mode="author" src="/city/city.kasc"></kasugai-map>`;
  const headers = { 'content-type': 'text/html', 'content-security-policy': policy };
  const violations = [];
  const { page, site } = await openMap(t, {
    kasc: `${VILLAGE.kasc}terrain: none`,
    routes: { ...VILLAGE.routes, '/index.html': (_, out) => out.writeHead(200, headers).end(html) },
    prepare: (page) =>
      page.on(
        'console',
        (line) => /Security Policy/.test(line.text()) && violations.push(line.text()),
      ),
  });
  const loaded = () => [
    ...new Set(
      site.requests.flatMap(({ path }) => /\/(layer-tools|table|inspector)-/.exec(path)?.[1] ?? []),
    ),
  ];

  assert.deepEqual(loaded(), []);
  await openTools(page, SHELTERS, 'table');
  const [first, second] = [
    await control(page, 'table-row-0').boundingBox(),
    await control(page, 'table-row-1').boundingBox(),
  ];
  assert.equal(second.y, first.y + first.height);
  await control(page, 'open-inspector').click();
  await control(page, 'inspector-text').waitFor();
  assert.deepEqual(loaded(), ['layer-tools', 'table', 'inspector']);
  assert.deepEqual(violations, []);
});

test('a long and wide table holds only the cells in view, and reaches its last one', async (t) => {
  const fields = Array.from({ length: 200 }, (_, place) => `f${place}`);
  const row = (line) => `35,138,${fields.map((field) => `${field}r${line}`)}`;
  const csv = [`lat,lon,${fields}`, ...Array.from({ length: 2000 }, (_, line) => row(line))];
  const { page } = await openMap(t, {
    kasc: 'base: none\ncsv: Wide | wide.csv',
    routes: { '/city/wide.csv': csv.join('\n') },
  });

  await openTools(page, 'inspector-layer-0', 'table');
  await page.getByRole('gridcell', { name: 'f0r0' }).waitFor();
  await control(page, 'table-grid').press('Control+End');
  await page.locator('.active', { hasText: 'f199r1999' }).waitFor();

  const cell = await page.locator('.active').boundingBox();
  assert.ok(cell.x + cell.width <= 701 && cell.y + cell.height <= 501);
  assert.ok((await page.getByRole('gridcell').count()) < 400);
});
