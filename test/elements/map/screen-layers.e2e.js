import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { assertAccessible, control, DESKTOP, PHONE } from '../../support/browser.js';
import { collection, failWith, NO_WEBGL, useMaps } from '../../support/map-page.js';
import {
  assertFocused,
  assertTouchable,
  darken,
  layerOf,
  openTools,
  projectText,
  setMode,
  SHELTERS,
  SHELTERS_CSV,
  VILLAGE,
  zone,
  ZONES,
} from './screen-site.js';

const openMap = useMaps(NO_WEBGL);

const notice = (page, text) => page.locator('[part="message"]', { hasText: text });
const shelterCount = async (map) => (await layerOf(map, 'Shelters')).featureCount;

async function filterBy(page, field, condition, value) {
  await control(page, 'filter-field-0').selectOption(field);
  await control(page, 'filter-test-0').selectOption(condition);
  if (value) await control(page, 'filter-value-0').fill(value);
  await control(page, 'filter-apply').click();
}

test("a resident filters without SQL, within the site's own filter, and the map says so", async (t) => {
  const kasc = VILLAGE.kasc.replace('shelters.csv', '$& | where=seats > 100 OR seats < 0');
  const map = await openMap(t, { ...VILLAGE, kasc, device: DESKTOP });
  const { page } = map;

  assert.equal(await notice(page, 'filtered').count(), 0);
  await openTools(page, SHELTERS, 'filter');
  await control(page, 'filter-apply').click();
  await page.getByRole('alert').getByText('Enter a value.').waitFor();
  await filterBy(page, 'seats', 'atLeast', '1000㎡');
  await page.getByRole('alert').getByText('Enter a number.').waitFor();

  for (const [field, condition, value, words, count] of [
    ['seats', 'atMost', '４５０', 'seats is at most 450', 2],
    ['kind', 'isNot', 'School', 'kind is not School', 2],
    ['kind', 'contains', '%', 'kind contains %', 1],
    ['name', 'contains', 'ＳＣＨＯＯＬ ', 'name contains ＳＣＨＯＯＬ', 2],
    ['name', 'is', 'southgym', 'name is southgym', 1],
    ['kind', 'empty', '', 'kind is empty', 1],
    ['seats', 'is', '1,200', 'seats is 1200', 1],
    ['seats', 'contains', '0', 'seats contains 0', 3],
  ]) {
    await filterBy(page, field, condition, value);
    await notice(page, words).waitFor();
    assert.equal(await shelterCount(map), count, words);
  }
  await control(page, 'filter-add').click();
  await control(page, 'filter-value-1').fill('South gym');
  await control(page, 'filter-value-1').press('Enter');
  await notice(page, 'seats contains 0 and name is South gym').waitFor();
  await assertAccessible(page);
  await control(page, 'filter-remove-1').click();
  await assertFocused(page, 'filter-add');

  await notice(page, 'Shelters is filtered').getByRole('button', { name: 'Clear' }).click();
  await notice(page, 'filtered').waitFor({ state: 'detached' });
  assert.equal(await projectText(map), kasc);
});

test("conditions narrow an sql layer's query, and Clear brings the query back", async (t) => {
  const kasc = `base: none\nsql: Shelters | SELECT name || '!' AS name, lat, lon FROM 'shelters.csv' | off`;
  const map = await openMap(t, { ...VILLAGE, kasc, device: DESKTOP });
  const { page } = map;

  await openTools(page, SHELTERS, 'filter');
  await filterBy(page, 'name', 'contains', 'School!');
  await page.getByText('2 on the map').waitFor();
  await control(page, 'filter-clear').click();
  await control(page, 'filter-clear').waitFor({ state: 'detached' });
  await assertFocused(page, 'filter-apply');
  assert.equal(await projectText(map), kasc);
});

test("an author's bad SQL shows its error in place, and leaves the old filter", async (t) => {
  const map = await openMap(t, { ...VILLAGE, device: PHONE, lang: 'ja' });
  const { page } = map;
  const sql = control(page, 'filter-sql');

  await Promise.all([setMode(page, 'author'), darken(page)]);
  await openTools(page, SHELTERS, 'filter');
  await control(page, 'filter-value-0').waitFor();
  await assertTouchable(page);
  await control(page, 'filter-as-sql').tap();
  await sql.fill('seats BETWEEN 50 AND 300');
  await sql.press('Enter');
  await page.getByText('2 件を表示中').waitFor();

  await sql.fill('saets > 1');
  await sql.press('Enter');
  await page.getByRole('dialog').getByRole('alert').getByText(/saets/).waitFor();
  assert.equal(await sql.inputValue(), 'saets > 1');
  assert.equal(await shelterCount(map), 2);
  await assertAccessible(page);
});

test('a row sets opacity, moves by keyboard and by drag, and downloads its layer', async (t) => {
  const map = await openMap(t, { ...VILLAGE, device: DESKTOP });
  const { page } = map;

  await openTools(page, SHELTERS);
  await control(page, `opacity-${SHELTERS}`).fill('40');
  await control(page, `move-below-${SHELTERS}`).press('Enter');
  await page.getByText('2 of 2').waitFor();
  assert.match(await projectText(map), /Zones.*\n.*Shelters.*opacity=0.4/);
  await assertFocused(page, `move-below-${SHELTERS}`);

  const rows = page.locator('.layer > .row');
  await rows.last().dragTo(rows.first(), { targetPosition: { x: 100, y: 5 } });
  await page.getByText('1 of 2').waitFor();
  await assertAccessible(page);

  const download = page.waitForEvent('download');
  await control(page, `export-csv-${SHELTERS}`).click();
  assert.match(await readFile(await (await download).path(), 'utf8'), /North school/);

  await setMode(page, 'kiosk');
  assert.equal(await page.getByRole('button', { name: /Download|Open a file/ }).count(), 0);
});

test('a style is chosen on the row, and a class or a layer that is hidden shows on the map', async (t) => {
  const map = await openMap(t, { ...VILLAGE, device: PHONE });
  const { page } = map;

  await openTools(page, SHELTERS, 'style');
  await control(page, 'style-colorBy').selectOption('kind');
  const sizes = control(page, 'style-sizeBy').locator('option');
  await sizes.getByText('seats').waitFor({ state: 'attached' });
  assert.deepEqual(await sizes.allTextContents(), ['None', 'lat', 'lon', 'seats']);
  await control(page, 'style-method').selectOption('equal');
  await page.locator('label:has([data-ui-bridge="style-method"]) + [role="alert"]').waitFor();
  await control(page, 'style-palette').selectOption('tol');
  await page.getByRole('checkbox', { name: 'Gym 100%' }).waitFor();
  await control(page, 'style-cluster').tap();
  await page.getByRole('checkbox', { name: 'Hall' }).waitFor();
  await assertAccessible(page);
  await assertTouchable(page);
  assert.match(await projectText(map), /Shelters.*color_by=kind.*palette=tol.*cluster/);
  await control(page, 'style-reset').tap();
  await control(page, 'style-color').waitFor();

  await control(page, 'open-legend').tap();
  await control(page, `class-${ZONES}-Deep`).tap();
  assert.equal((await notice(page, 'Zones is filtered').boundingBox()).height, 44);
  await assertAccessible(page);
  await control(page, 'close-panel').tap();
  await page.getByText('Hidden: Deep').waitFor();
  map.site.routes['/city/zones.geojson'] = collection(zone('Shallow', 138));
  await map.call('reloadLayer', { name: 'Zones' });
  await map.call('setLayerOpacity', { name: 'Zones', opacity: 0 });
  await notice(page, 'Too faint to see').getByRole('button', { name: 'Clear' }).tap();
  await notice(page, 'Zones').waitFor({ state: 'detached' });
  assert.doesNotMatch(await projectText(map), /legend_off|opacity=0/);
});

test('a failed update is marked with its cause until a retry succeeds', async (t) => {
  const kasc = `${VILLAGE.kasc}czml: Buses | buses.czml | off`;
  const map = await openMap(t, { ...VILLAGE, kasc, device: DESKTOP });
  const { page } = map;
  const panel = page.getByRole('dialog');

  map.site.routes['/city/shelters.csv'] = failWith(503);
  await map.call('reloadLayer', { name: 'Shelters' });
  await notice(page, 'Could not update Shelters').waitFor();
  await control(page, 'open-layers').click();
  await panel.getByText(/The data is from .*503/).waitFor();
  await panel.getByText('Unsupported', { exact: true }).waitFor();
  await assertAccessible(page);

  map.site.routes['/city/shelters.csv'] = SHELTERS_CSV;
  await control(page, `retry-${SHELTERS}`).click();
  await panel.getByText('Not updated').waitFor({ state: 'detached' });
  assert.equal(await notice(page, 'Could not update').count(), 0);
});

test('a slow layer shows its progress, and Cancel switches it off', async (t) => {
  const half = (_, response) =>
    response.writeHead(200, { 'content-length': 2 * SHELTERS_CSV.length }).write(SHELTERS_CSV);
  const map = await openMap(t, {
    kasc: 'base: none\ncsv: Shelters | shelters.csv | off',
    routes: { '/city/shelters.csv': half },
  });
  const { page } = map;

  await control(page, 'open-layers').click();
  await control(page, `toggle-${SHELTERS}`).click();
  await page.getByRole('dialog').getByRole('progressbar').waitFor();
  await assertAccessible(page);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('checkbox', { checked: false }).waitFor();
  await map.idle();
  assert.equal(await page.getByRole('progressbar').count(), 0);
});
