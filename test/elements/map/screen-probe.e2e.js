import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, PHONE } from '../../support/browser.js';
import { collection, failWith, feature, NO_WEBGL, ring, useMaps } from '../../support/map-page.js';
import { assertFocused, assertTouchable, darken, layerOf, openTools } from './screen-site.js';

const openMap = useMaps(NO_WEBGL);

const shelters = (farStatus) => `name,lat,lon,flood,tsunami,status
Near hall,35.001,138,yes,yes,closed
Hill gym,35.002,138,no,yes,open
Far school,35,138.01,yes,no,${farStatus}
`;
const area = (west, south, properties) =>
  collection(feature('Polygon', [ring(west, south, west + 0.002, south + 0.002)], properties));

const site = () => ({
  kasc: `base: none
csv: Shelters | shelters.csv | City hall | hazards=flood,tsunami | status=status | updated=2025-04-01
geojson: Flood | flood.geojson | River office | updated=2024
geojson: Landslide | slide.geojson | off
geojson: Tsunami | far.geojson
geojson: Surge | gone.geojson | off`,
  routes: {
    '/city/shelters.csv': shelters('open'),
    '/city/flood.geojson': area(137.999, 34.999, { depth: '3 m' }),
    '/city/slide.geojson': area(138.002, 35),
    '/city/far.geojson': area(140, 36),
    '/city/gone.geojson': failWith(404),
  },
});

async function askAtPlace({ page, call }) {
  await call('flyToFeature', { latitude: 35, longitude: 138 });
  await control(page, 'probe-spot').click();
}

test('on a phone, without a model or WebGL', async (t) => {
  const map = await openMap(t, { ...site(), device: PHONE });
  const { page } = map;
  const sheet = page.getByRole('dialog');
  const finding = (subject) => page.locator('.findings li', { hasText: subject }).innerText();

  await t.test('a found place tells the four answers apart, with sources', async () => {
    await askAtPlace(map);
    await assertFocused(page, 'probe-here');
    assert.match(await finding('Flood'), /Inside.*3 m/);
    assert.match(await finding('Landslide'), /Outside/);
    assert.match(await finding('Tsunami'), /No data here/);
    assert.match(await finding('Surge'), /Could not be read/);
    await sheet.getByText('Flood: River office, updated 2024').waitFor();
    assert.ok((await sheet.boundingBox()).y > PHONE.viewport.height / 2);
    await assertAccessible(page);
  });

  await t.test('the nearest match the hazard, and say what was passed over', async () => {
    await control(page, 'probe-nearest').click();
    assert.match(await control(page, 'nearest-1').innerText(), /Hill gym\s+N 222\sm\s+Open/);

    await control(page, 'nearest-hazard').selectOption('flood');
    await control(page, 'nearest-1').waitFor({ state: 'detached' });
    assert.match(await control(page, 'nearest-2').innerText(), /Far school\s+E 913\sm\s+Open/);
    assert.match(await finding('Near hall'), /closed/);
    assert.match(await finding('Hill gym'), /not designated for flood/);
    await sheet.getByText('straight lines').waitFor();
    await darken(page);
    await assertAccessible(page);
    await assertTouchable(page);
  });

  await t.test('a row opens its feature, and the list is back when that closes', async () => {
    await control(page, 'nearest-2').click();
    await page.getByRole('dialog', { name: 'Far school' }).waitFor();
    await control(page, 'close-popup').click();
    await assertFocused(page, 'probe-nearest');
    assert.equal(await control(page, 'nearest-hazard').inputValue(), 'flood');
  });

  await t.test('the list follows new data, and a failure can be retried', async () => {
    map.site.routes['/city/shelters.csv'] = shelters('full');
    await map.call('reloadLayer', { name: 'Shelters' });
    await control(page, 'nearest-2').getByText('Full').waitFor();
    assert.match(await finding('Every match'), /closed or full/);

    await control(page, 'nearest-layer').selectOption('Surge');
    await control(page, 'retry-question').waitFor();
    map.site.routes['/city/gone.geojson'] = area(137.999, 34.999, { name: 'Harbour' });
    await control(page, 'retry-question').click();
    assert.match(await control(page, 'nearest-0').innerText(), /Harbour\s+At this place/);
  });

  await t.test('the answer follows a search to another place', async () => {
    await map.call('flyToFeature', { latitude: 35.009, longitude: 138 });
    await control(page, 'nearest-0')
      .getByText(/S 888\sm/)
      .waitFor();
    await control(page, 'close-probe').click();
  });

  await t.test('a computed layer tells how it was made, and is a layer like any', async () => {
    const args = { name: 'Shelters', distanceMeters: 100, title: 'Around' };
    const { id } = (await map.call('bufferLayer', args)).layer;

    await openTools(page, id);
    assert.match(
      await page.locator('.provenance').innerText(),
      /Computed .*100 m.*Made .*Shelters: City hall, updated April 1, 2025/s,
    );
    await assertAccessible(page);

    const download = page.waitForEvent('download');
    await control(page, `export-csv-${id}`).click();
    assert.equal((await download).suggestedFilename(), 'Around.csv');

    await control(page, `style-${id}`).click();
    await page.locator('.tools select').first().selectOption('status');
    await control(page, 'open-legend').click();
    await control(page, `class-${id}-full`).waitFor();

    await control(page, 'open-layers').click();
    await control(page, `table-${id}`).click();
    await page.getByRole('gridcell', { name: 'Hill gym' }).waitFor();
    await control(page, 'open-layers').click();
    await control(page, `remove-${id}`).click();
    assert.equal(await layerOf(map, 'Around'), undefined);

    await control(page, 'tools-inspector-layer-1').click();
    await page.getByText('Source River office, updated 2024').waitFor();
    await control(page, 'close-panel').click();
  });

  await t.test('a long analysis shows how far it is, and Cancel leaves no layer', async () => {
    const rows = Array.from(
      { length: 50_000 },
      (_, at) => `${35 + (at % 250) / 1e3},${138 + at / 1e5}`,
    );

    map.site.routes['/many.csv'] = ['lat,lon', ...rows].join('\n');
    await map.call('addLayer', { title: 'Many', target: '/many.csv' });
    const outcome = map.call('bufferLayer', {
      name: 'Many',
      distanceMeters: 80,
      dissolve: true,
      title: 'Long',
    });

    await page
      .locator('.message .progress')
      .getByText(/^\d+%$/)
      .waitFor();
    await control(page, 'message-task-0-cancel').click();
    assert.equal((await outcome).error.code, 'aborted');
    assert.equal(await layerOf(map, 'Long'), undefined);
  });
});

test('the nearest are from the site’s layer, though a selection of it is on top', async (t) => {
  const map = await openMap(t, site());

  await map.call('selectByLocation', { name: 'Shelters', other: 'Flood', distanceMeters: 50 });
  await askAtPlace(map);
  await control(map.page, 'probe-nearest').click();
  assert.equal(
    await control(map.page, 'nearest-layer').inputValue(),
    (await layerOf(map, 'Shelters')).id,
  );
});

test('a disabled tool has no tab, in Japanese too', async (t) => {
  const map = await openMap(t, { ...site(), lang: 'ja', config: { disabled: ['featuresAt'] } });

  await askAtPlace(map);
  assert.match(await control(map.page, 'nearest-1').innerText(), /北 222\sm\s+開設中/);
  assert.deepEqual(await map.page.locator('.tabs button').allInnerTexts(), ['最寄り']);
});
