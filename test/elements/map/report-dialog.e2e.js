import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, PHONE } from '../../support/browser.js';
import { NO_WEBGL, useMaps } from '../../support/map-page.js';
import { startModel } from '../../support/models/index.js';
import { assertFocused, assertTouchable, darken, setMode } from './screen-site.js';

const openMap = useMaps(NO_WEBGL);

const REPORT = { title: 'Briefing', content: 'Words' };

test('a report that the page shows', async (t) => {
  const config = { shareBase: 'https://city.example.org/map/', levels: { getCamera: 'P1' } };
  const { page, call, callAsModel } = await openMap(t, { config, device: PHONE });
  const dialog = page.locator('dialog');
  const isModal = () => dialog.evaluate((one) => one.matches(':modal'));
  const errorOf = async (name, args) => (await call(name, args)).error;

  await t.test('takes the focus, and Escape gives it back', async () => {
    await control(page, 'open-layers').focus();
    assert.deepEqual(
      await page.locator('#map').evaluate((map, report) => map.api.showReport(report), REPORT),
      { ok: true },
    );
    await page.keyboard.press('Tab');
    await assertFocused(page, 'report-download');
    await page.keyboard.press('Escape');
    await assertFocused(page, 'open-layers');
    assert.equal(await dialog.count(), 0);
  });

  await t.test('fits a phone, in the dark and in the language of the moment', async () => {
    const row = `|${' 焼津東小学校 |'.repeat(12)}\n`;

    await darken(page);
    await call('showReport', { ...REPORT, content: `${row}|${'-|'.repeat(12)}\n${row}` });
    await page.evaluate(() => (document.documentElement.lang = 'ja'));
    await page.getByRole('button', { name: 'ダウンロード' }).waitFor();
    await page.evaluate(() => (document.documentElement.lang = 'en'));
    await page.getByRole('button', { name: 'Download' }).waitFor();

    assert.ok(
      await page.locator('.report-scroll').evaluate((one) => one.scrollWidth === one.clientWidth),
    );
    await assertTouchable(page);
    await assertAccessible(page);
  });

  await t.test('fills the window when asked, and gives way to a permission card', async () => {
    await control(page, 'report-size').tap();
    assert.equal(await isModal(), true);

    const asking = callAsModel('getCamera');

    await page.getByRole('button', { name: 'Allow', exact: true }).tap();
    assert.equal((await asking).result.ok, true);
    assert.deepEqual([await isModal(), await dialog.isVisible()], [false, true]);
  });

  await t.test(
    "flies to a permalink of the site's, as the user, and comes back to it",
    async () => {
      const link = `${config.shareBase}?longitude=136.97&latitude=35.24&height=1500&pitch=-40&heading=20`;
      const content = `<!doctype html>${'<p>Words</p>'.repeat(80)}<a href="${link}">There</a>`;

      await call('showReport', { ...REPORT, content });
      const called = page
        .locator('#map')
        .evaluate(
          (map) =>
            new Promise((resolve) =>
              map.addEventListener('kasugai-tool', ({ detail }) => resolve(detail)),
            ),
        );
      await dialog.getByRole('link').tap();
      const { caller, result } = await called;

      assert.deepEqual(
        [caller, result.camera],
        ['user', { latitude: 35.24, longitude: 136.97, height: 1500, pitch: -40, heading: 20 }],
      );
      await assertAccessible(page);
      await control(page, 'report-back').tap();
      assert.ok((await dialog.getByRole('link').boundingBox()).y < PHONE.viewport.height);
    },
  );

  await t.test('without WebGL has a gap for the map, and captureView says why', async () => {
    const { warnings } = await call('showReport', { ...REPORT, content: '![Port](map:)' });

    assert.match(warnings[0], /no WebGL/);
    assert.match(await dialog.innerText(), /Port\s+This figure cannot be shown/);
    assert.equal((await errorOf('captureView')).code, 'unavailable');
  });

  await t.test('is refused if it is empty or too long', async () => {
    assert.equal(
      (await errorOf('showReport', { ...REPORT, content: ' ' })).code,
      'invalidArguments',
    );
    assert.match(
      (await errorOf('showReport', { ...REPORT, content: 'a'.repeat(500_001) })).message,
      /500,001 characters, and the limit is 500,000/,
    );
  });

  await t.test('cannot be saved or printed at a kiosk, and goes with its project', async () => {
    await setMode(page, 'kiosk');
    await control(page, 'report-download').waitFor({ state: 'detached' });
    assert.equal(await control(page, 'report-print').count(), 0);

    await page.locator('#map').evaluate((map) => map.reload());
    assert.equal(await page.locator('dialog, [inert]').count(), 0);
  });
});

test('a report that a model shows', async (t) => {
  const content = '![Port](map:) ![Old](handle:gone) Words';
  const model = await startModel('gemini', ({ userText, results }) => {
    const flight = { name: 'flyToFeature', args: { latitude: 35, longitude: 138 } };
    const calls =
      userText === 'Fly'
        ? [flight]
        : [{ name: 'showReport', args: { ...REPORT, content } }, flight];

    return results.length === 0 ? { calls } : { text: 'Well', hold: new Promise(() => {}) };
  });
  t.after(() => model.close());

  const { page, idle } = await openMap(t, {
    device: PHONE,
    config: { disabled: ['captureView'] },
    body: `<kasugai-map src="/city/city.kasc" config="/config.json">
      <kasugai-chat provider="gemini" endpoint="${model.endpoint}"></kasugai-chat></kasugai-map>`,
  });
  const dialog = page.locator('dialog');
  const box = page.locator('kasugai-chat textarea');
  const stop = page.getByRole('button', { name: 'Stop' });

  await t.test('leaves the focus with someone who is typing, and Stop in reach', async () => {
    await idle();
    await box.fill('Fly');
    const turn = page.locator('kasugai-chat').evaluate((chat) => chat.send('Brief me'));

    await page.getByText('Well').waitFor();
    assert.equal(await dialog.isVisible(), true);
    assert.equal(await box.and(page.locator(':focus')).count(), 1);
    await box.clear();
    await stop.tap();

    const { stopReason, toolCalls } = await turn;

    assert.equal(stopReason, 'stopped');
    assert.match(
      toolCalls[0].result.warnings.join('\n'),
      /turned captureView off.*\n.*has expired/,
    );
  });

  await t.test('steps aside when the next question changes the map', async () => {
    await box.fill('Fly');
    await control(page, 'chat-send').tap();
    await control(page, 'report-back').waitFor();
    await stop.tap();
  });

  await t.test('opens after a reload, with gaps and its own date', async () => {
    const made = await page.locator('dialog time').getAttribute('datetime');

    await page.reload();
    await control(page, 'chat-fold').tap();
    await control(page, 'chat-report').tap();
    await dialog.getByText('opened again').waitFor();
    assert.equal(await dialog.getByText('no longer kept').count(), 2);
    assert.equal(await dialog.locator('time').getAttribute('datetime'), made);
  });
});
