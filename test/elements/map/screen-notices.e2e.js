import assert from 'node:assert/strict';
import { test } from 'node:test';
import { control } from '../../support/browser.js';
import { NO_WEBGL, useMaps } from '../../support/map-page.js';

const openMap = useMaps(NO_WEBGL);

test('the map says when a cut or see-through ground takes layers away, and clears it', async (t) => {
  const { page, call, context } = await openMap(t);
  const saying = (text) => page.locator('.message', { hasText: text });

  await call('setClip', { type: 'h' });
  await call('setUnderground', { transparency: 0.9 });
  assert.match((await context()).situation, /cross-section/);

  for (const [name, text] of [
    ['cut', 'A cross-section hides'],
    ['seeThrough', 'see-through'],
  ]) {
    await saying(text).waitFor();
    await control(page, `message-${name}-clear`).click();
    await saying(text).waitFor({ state: 'detached' });
  }
  assert.doesNotMatch((await context()).situation, /cross-section/);
});
