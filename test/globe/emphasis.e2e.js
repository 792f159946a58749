import assert from 'node:assert/strict';
import { test } from 'node:test';
import { control } from '../support/browser.js';
import {
  collection,
  feature,
  isNear,
  pixelsOf,
  ring,
  tilesOf,
  useMaps,
} from '../support/map-page.js';

const openMap = useMaps();
const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const HIGHLIGHT = [214, 0, 126];
/** The highlight's fill over blue. */
const TINTED = [17, 0, 245];
const [WEST, EAST, PIN, BARE] = [
  [215, 300],
  [485, 300],
  [350, 250],
  [350, 420],
];

const zone = (name, west) =>
  feature('Polygon', [ring(west, -0.006, west + 0.008, -0.001)], {
    name,
    fill: '#0000ff',
    'fill-opacity': 1,
  });

const SITE = {
  kasc: `cam: Above | 0 | 0 | h=5000 | p=-90
base: Green | /green/{z}/{x}/{y}.png
geojson: Pins | pins.geojson
geojson: Zones | zones.geojson`,
  routes: {
    '/green/*': tilesOf(GREEN),
    '/city/pins.geojson': feature('Point', [0, 0], { 'marker-color': '#ff0000' }),
    '/city/zones.geojson': collection(zone('West', -0.014), zone('East', 0.006)),
  },
};

function assertColors(pixels, ...expectations) {
  for (const [point, color] of expectations) {
    assert.ok(isNear(pixels.at(...point), color), `at ${point}: ${pixels.at(...point)}`);
  }
}

test('highlights and pictures', async (t) => {
  const map = await openMap(t, SITE);
  const { page } = map;
  const onScreen = () => map.idle().then(() => pixelsOf(page));
  const highlight = (byTitle) =>
    page.evaluate((byTitle) => {
      const { display } = document.querySelector('kasugai-map').opened.session;

      return display.highlight(
        Object.entries(byTitle).map(([title, indexes]) => ({
          layer: display.shownLayers.find((layer) => layer.title === title),
          indexes: Uint32Array.from(indexes),
        })),
      );
    }, byTitle);
  const captured = () =>
    pixelsOf({
      screenshot: async () =>
        Buffer.from(
          await page.evaluate(async () => {
            const { view } = document.querySelector('kasugai-map').opened.session.display;

            return new Uint8Array(await (await view.capture()).arrayBuffer());
          }),
        ),
    });

  await t.test('a highlight lies over its features, and a click opens the real one', async () => {
    await highlight({ Pins: [0], Zones: [0] });
    assertColors(await onScreen(), [PIN, HIGHLIGHT], [WEST, TINTED], [EAST, BLUE]);

    await highlight({ Zones: [1] });
    assertColors(await onScreen(), [PIN, RED], [WEST, BLUE], [EAST, TINTED]);

    await page.mouse.click(...EAST);
    await page.getByRole('dialog', { name: 'East' }).getByText('Zones').waitFor();
    await control(page, 'close-popup').click();
  });

  await t.test('Escape, a click on bare ground and a filter each end it', async () => {
    const endings = [
      () => control(page, 'globe').press('Escape'),
      () => page.mouse.click(...BARE),
      () => map.call('setLayerFilter', { name: 'Zones', filter: "name = 'East'" }),
    ];

    for (const end of endings) {
      await highlight({ Zones: [1] });
      await end();
      await page.waitForFunction(
        () => !document.querySelector('kasugai-map').opened.session.display.hasHighlight,
      );
    }
    assertColors(await onScreen(), [EAST, BLUE]);
  });

  await t.test('a picture has the ground and the pins, and no controls', async () => {
    assertColors(await captured(), [PIN, RED], [EAST, BLUE], [[100, 30], GREEN]);
  });

  await t.test('a tab that gets no frames is drawn for its picture', async () => {
    await page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      window.requestAnimationFrame = () => 0;
      document.dispatchEvent(new Event('visibilitychange'));
    });
    await map.call('setLayerFilter', { name: 'Zones', filter: "name = 'West'" });
    assertColors(await captured(), [PIN, RED], [WEST, BLUE], [EAST, GREEN]);
  });
});
