import assert from 'node:assert/strict';
import { control } from '../../support/browser.js';
import { collection, feature, ring } from '../../support/map-page.js';

export const SHELTERS = 'inspector-layer-0';
export const ZONES = 'inspector-layer-1';

export const SHELTERS_CSV = `name,address,lat,lon,kind,seats
North school,1 Hill Road,35.01,138,School,300
East hall,2 Port Street,35,138.002,Hall,80
South gym,3 Park Lane,34.98,138,Gym 100%,1200
Lost house,静岡県焼津市本町2-16-32,,,Hall,15
West school,5 River Way,35,137.99,,450
`;

export const zone = (depth, west) =>
  feature('Polygon', [ring(west, 34.99, west + 0.01, 35)], { depth });

/** A small project for the tests of the screen. */
export const VILLAGE = {
  kasc: `base: none
csv: Shelters | shelters.csv
geojson: Zones | zones.geojson | color_by=depth
`,
  routes: {
    '/city/shelters.csv': SHELTERS_CSV,
    '/city/zones.geojson': collection(zone('Deep', 138), zone('Shallow', 138.01)),
  },
};

export async function openTools(page, id, tool) {
  await control(page, 'open-layers').click();
  await control(page, `tools-${id}`).click();
  if (tool) await control(page, `${tool}-${id}`).click();
}

export const assertFocused = (page, name) =>
  control(page, name).and(page.locator(':focus')).waitFor();

export const setMode = (page, mode) =>
  page.locator('kasugai-map').evaluate((map, mode) => void (map.mode = mode), mode);

export const darken = (page) =>
  page.evaluate(() => void (document.documentElement.style.colorScheme = 'dark'));

export async function layerOf(map, title) {
  await map.idle();

  return (await map.call('listLayers')).layers.find((layer) => layer.title === title);
}

export async function projectText(map) {
  return (await map.call('exportInspector', { download: false })).text;
}

/** Every control is big enough for a finger, and within the width of the screen. */
export async function assertTouchable(page) {
  const misfits = await page
    .locator('kasugai-map :is(button, label, select, .entry):visible')
    .evaluateAll((all) =>
      all
        .filter((one) => {
          const { width, height, left, right } = one.getBoundingClientRect();

          return Math.min(width, height) < 43.5 || left < 0 || right > innerWidth;
        })
        .map((one) => one.outerHTML),
    );

  assert.deepEqual(misfits, []);
}
