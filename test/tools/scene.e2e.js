import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, control, PHONE } from '../support/browser.js';
import { collection, feature, NO_WEBGL, ring, useMaps } from '../support/map-page.js';

const openBlind = useMaps(NO_WEBGL);
const open = useMaps();
const TOKYO = 'cam: Tokyo | 35.68 | 139.76 | h=1000 | p=-45';

test("the scene's tools answer without WebGL", async (t) => {
  const { call, callAsModel, page } = await openBlind(t, {
    kasc: [
      'base: none',
      TOKYO,
      'geojson: Lots | lots.geojson',
      'geojson: Stops | stop.geojson',
    ].join('\n'),
    routes: {
      '/city/lots.geojson': collection(
        feature('Polygon', [ring(139, 35, 139.001, 35.001)], { 階数: 3 }),
      ),
      '/city/stop.geojson': feature('Point', [139, 35]),
    },
  });
  const effects = async () => (await call('setEffect', { name: 'fog', enabled: true })).effects;
  const refusal = async (name, args) => (await call(name, args)).error.message;
  const defaults = {
    lighting: false,
    translucency: false,
    fog: true,
    atmosphere: true,
    shadows: false,
    depthTest: true,
  };

  await t.test(
    'a time turns the light and the shadows on, and Undo takes all of it back',
    async () => {
      assert.deepEqual(await effects(), defaults);

      const { result } = await callAsModel('setTime', { time: '2027年12月22日 午後6時' }, 'turn');
      assert.deepEqual([result.time, result.timeZone], ['2027-12-22T18:00:00+09:00', 'Asia/Tokyo']);
      assert.match(
        `${result.sunrise} ${result.sunset} ${result.note}`,
        /T06:4[67].*T16:3[12].*below/,
      );
      assert.deepEqual(await effects(), { ...defaults, lighting: true, shadows: true });

      await call('undo');
      assert.deepEqual(await effects(), defaults);
    },
  );

  await t.test(
    'a cut is through the camera, or through the centre and open towards the camera',
    async () => {
      const clip = async (args) => (await call('setClip', args)).clip;

      assert.deepEqual(await clip({ type: 'h' }), {
        type: 'h',
        latitude: 35.68,
        longitude: 139.76,
        height: 1000,
        keeps: 'above',
      });
      for (const [heading, type, keeps] of [
        [0, 'ew', 'north'],
        [180, 'ew', 'south'],
        [90, 'ns', 'east'],
        [270, 'ns', 'west'],
      ]) {
        const target = { latitude: 35.7, longitude: 139.7 };

        await call('flyToFeature', { ...target, height: 1000, pitch: -45, heading });
        const cut = await clip({ type, through: 'center' });
        assert.equal(cut.keeps, keeps);
        assert.ok(Math.hypot(cut.latitude - 35.7, cut.longitude - 139.7) < 1e-4);
      }
      assert.equal(await clip({ type: 'clear' }), null);
    },
  );

  await t.test('the positional api, and what is refused', async () => {
    const answers = await page.evaluate(async () => {
      const { api } = document.querySelector('kasugai-map');

      return [
        await api.setEffect('shadows', true),
        await api.setUnderground({ transparency: 0.3, dive: true }),
        await api.setClip('ns'),
        await api.setClip(),
        await api.setClip('off'),
      ];
    });

    assert.deepEqual(answers, [true, true, true, true, true]);
    assert.deepEqual(await effects(), { ...defaults, shadows: true, translucency: true });
    assert.match(await refusal('setEffect', { name: 'rain', enabled: true }), /depthTest/);
    assert.match(await refusal('setUnderground', {}), /transparency or dive/);
    assert.match(await refusal('setTime', { time: 'soon' }), /Write it as/);
  });

  await t.test("an extrusion is saved in the layer's line, unless it cannot be drawn", async () => {
    const lineAfter = async (style) => {
      assert.ok((await call('styleLayer', { name: 'Lots', ...style })).ok);

      return /geojson: Lots.*/.exec((await call('exportInspector')).text)[0];
    };

    assert.match(
      await lineAfter({ extrude: '階数', extrudeScale: 3 }),
      /extrude=階数 \| extrude_scale=3$/,
    );
    assert.match(await lineAfter({ extrude: 12 }), /geojson \| extrude=12$/);
    assert.match(await refusal('styleLayer', { name: 'Lots', extrude: 'height' }), /階数/);
    assert.match(await refusal('styleLayer', { name: 'Stops', extrude: 5 }), /only polygons/);
    assert.match(await lineAfter({ extrude: '' }), /lots.geojson$/);
  });
});

test("the scene's panel works by keyboard, on a phone", async (t) => {
  const { page, call } = await open(t, {
    kasc: 'base: none\ncam: Tokyo | 35.68 | 139.76 | h=1000 | p=-90',
    lang: 'ja',
    device: PHONE,
  });
  const press = (name, key = 'Enter') => control(page, name).press(key);
  const isChecked = (name) => page.locator(`[data-ui-bridge="${name}"]:checked`).waitFor();

  for (const name of [
    'open-more',
    'open-scene',
    'scene-clip',
    'scene-underground',
    'scene-effects',
  ])
    await press(name);

  await press('clip-ns');
  await page.locator('[data-ui-bridge="clip-ns"][aria-current="true"]').waitFor();
  assert.ok((await page.getByRole('dialog').boundingBox()).y > PHONE.viewport.height / 2 + 20);
  const notice = await page.locator('.message.narrowed').boundingBox();
  assert.ok(notice.y + notice.height < PHONE.viewport.height / 2 - 20);
  await press('clip-clear');

  await control(page, 'time-date').fill('2027-12-22');
  await page.getByText('太陽は南の空、高度 31° にあります。').waitFor();
  await isChecked('effect-shadows');
  await press('time-clock', 'End');
  await page.getByText('太陽は沈んでいます。').waitFor();
  await assertAccessible(page);
  await press('time-clear');

  await press('effect-fog', 'Space');
  await press('underground-transparency', 'ArrowRight');
  await isChecked('effect-translucency');
  assert.equal((await call('setUnderground', { dive: true })).transparency, 0.05);
  assert.equal((await call('setEffect', { name: 'shadows', enabled: false })).effects.fog, false);
  await isChecked('underground-dive');
});
