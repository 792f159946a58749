import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, framesRequested } from '../../support/browser.js';
import { feature, isNear, pixelsOf, useMaps } from '../../support/map-page.js';
import { assertFocused } from './screen-site.js';

const openMap = useMaps();
const [LINE, GROUND] = [
  [11, 92, 173],
  [0, 255, 0],
];
/** From 5,000 m, with 60° across 700 pixels. */
const METERS_PER_PIXEL = (2 * 5000 * Math.tan(Math.PI / 6)) / 700;

test('measuring, and pointing at places', async (t) => {
  const map = await openMap(t, {
    kasc: `base: none\nbackground: #00ff00\ncam: Above | 0 | 0 | h=5000 | p=-90
geojson: Pins | pins.geojson`,
    routes: { '/city/pins.geojson': feature('Point', [0, 0], { name: 'Middle' }) },
    device: { viewport: { width: 700, height: 500 }, hasTouch: true },
  });
  const { page } = map;
  const globe = control(page, 'globe');
  const colorAt = async (...point) => (await map.idle().then(() => pixelsOf(page))).at(...point);
  const assertFigure = async (name, expected) => {
    const text = await page.locator(`.figures div:has(dt:text("${name}")) dd`).innerText();
    const actual = parseFloat(text.replaceAll(',', ''));

    assert.ok(Math.abs(actual / expected - 1) < 0.01, `${name}: ${text} is not ${expected}`);
  };

  await t.test('clicks draw a line, even on a pin, and one on its start closes it', async () => {
    await control(page, 'open-probe').click();
    await control(page, 'probe-measure').click();
    await page.mouse.click(350, 250);
    await page.mouse.dblclick(550, 250);
    await page.touchscreen.tap(550, 400);
    await page.getByRole('status').getByText('3 points').waitFor();
    await assertFigure('Distance', (350 * METERS_PER_PIXEL) / 1000);
    assert.ok(isNear(await colorAt(480, 250), LINE));

    await page.mouse.click(352, 252);
    await assertFigure('Area', (15_000 * METERS_PER_PIXEL ** 2) / 1e6);
    await assertFigure('Perimeter', (600 * METERS_PER_PIXEL) / 1000);
    assert.ok(!isNear(await colorAt(510, 300), GROUND));
    await assertAccessible(page);
  });

  await t.test('the line follows the camera, and costs no frames at rest', async () => {
    await map.call('moveCamera', { zoom: 0.5 });
    assert.ok(isNear(await colorAt(450, 300), LINE));
    assert.ok(isNear(await colorAt(550, 300), GROUND));

    const requested = await framesRequested(page);
    assert.equal(requested, 0);
  });

  await t.test('keys add and remove points, and Escape ends it', async () => {
    await control(page, 'measure-clear').click();
    for (const key of ['Enter', 'ArrowRight', 'Enter', 'ArrowUp', 'Enter']) await globe.press(key);
    await page.getByText('3 points').waitFor();
    await globe.press('Backspace');
    await page.getByText('2 points').waitFor();
    await assertFigure('Distance', 16 * 2 * METERS_PER_PIXEL);

    await globe.press('Escape');
    await assertFocused(page, 'open-probe');
    assert.equal(await page.locator('.globe canvas').count(), 2);
  });

  await t.test('a right click, a long press and Shift+Enter each ask about a place', async () => {
    const touch = await page.context().newCDPSession(page);
    const touched = (type, ...touchPoints) =>
      touch.send('Input.dispatchTouchEvent', { type, touchPoints });
    const ways = [
      [() => page.mouse.click(550, 250, { button: 'right' }), 'Place: 0.00000, 0.02964'],
      [() => touched('touchStart', { x: 450, y: 250 }), 'Place: 0.00000, 0.01482'],
      [() => globe.press('Shift+Enter'), 'Place: 0.00000, 0.00000'],
    ];

    await map.call('flyTo', { latitude: 1e-7, longitude: 1e-7, height: 10_000, pitch: -90 });
    for (const [point, place] of ways) {
      await point();
      await page.getByText(place).waitFor();
      if (point === ways[1][0]) await touched('touchEnd');
      await control(page, 'close-probe').click();
    }
  });
});
