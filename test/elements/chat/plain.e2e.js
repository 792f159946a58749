import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible } from '../../support/browser.js';
import { chatPages, MAP, modelFor } from './chat-page.js';

const open = chatPages();
const PAIR = `${MAP}<kasugai-chat></kasugai-chat>`;
const lastCall = ({ toolCalls }) => [toolCalls.at(-1).name, toolCalls.at(-1).args];

test('slash commands work in either width, and never reach the model', async (t) => {
  const model = await modelFor(t, () => ({ text: 'Hi' }));
  const { page, send } = await open(t, `${MAP}<kasugai-chat ${model.attributes}></kasugai-chat>`);

  for (const [command, ...call] of [
    ['/fly 34.87, 138.32', 'flyTo', { latitude: 34.87, longitude: 138.32 }],
    [
      '／ｆｌｙ　ー３３。９　１８．４　５００',
      'flyTo',
      { latitude: -33.9, longitude: 18.4, height: 500 },
    ],
    ['/layer on 浸水 想定', 'setLayerVisible', { name: '浸水 想定', visible: true }],
    ['／Ｌａｙｅｒ　ＯＦＦ　Shelters', 'setLayerVisible', { name: 'Shelters', visible: false }],
    ['/basemap Aerial photo', 'setBasemap', { name: 'Aerial photo' }],
    ['/search east', 'showFeature', { name: 'shelters', index: 0 }],
  ]) {
    assert.deepEqual(lastCall(await send(command)), call);
  }

  for (const [command, text, stopReason] of [
    ['/layers', /^● Shelters\n○ 浸水 想定$/, 'done'],
    ['/basemaps', /^● Pale$/, 'done'],
    ['/camera', /34.86661.*138.30000.*1200 m/, 'done'],
    ['/help', /\/layer on\|off <name>/, 'done'],
    ['/fly north 1', /like this: \/fly/, 'error'],
    ['/layer maybe Shelters', /like this: \/layer/, 'error'],
    ['/layer on missing', /No layer "missing"/, 'error'],
    ['/constructor', /no command \/constructor/, 'error'],
  ]) {
    const result = await send(command);
    assert.match(result.text, text);
    assert.equal(result.stopReason, stopReason);
  }

  await assertAccessible(page);
  await send('Hello');
  assert.deepEqual(
    model.requests.map(({ body }) => body.messages.length),
    [2],
  );
});

test('plain words go to a layer, a feature or a place, and offer the other matches', async (t) => {
  const { page, send, control, calls, sees } = await open(t, PAIR);

  const layer = await send('浸水想定を見せて');
  assert.deepEqual(
    layer.toolCalls.map(({ name }) => name),
    ['listLayers', 'focusLayer'],
  );
  assert.deepEqual(lastCall(await send('Where is Yaizu Station?')), [
    'flyToFeature',
    { latitude: 34.87, longitude: 138.32 },
  ]);
  assert.match((await send('atlantis')).text, /Nothing matches “atlantis”/);

  await send('show me the school');
  await control('choice').getByText('West School').click();
  await page.locator('[part=question]').getByText('West School').waitFor();
  assert.deepEqual((await calls()).at(-1), {
    name: 'showFeature',
    args: { name: 'shelters', index: 1 },
  });
  await sees('Not AI');
  assert.deepEqual(page.workers(), []);
});

test('"nearest" names the place, the distance and the source, and goes there', async (t) => {
  const { page, send } = await open(t, PAIR);
  const result = await send('Which shelter is nearest to Yaizu Station?');

  assert.deepEqual(result.toolCalls.at(-2).args, {
    name: 'shelters',
    latitude: 34.87,
    longitude: 138.32,
    limit: 3,
  });
  assert.deepEqual(lastCall(result), ['showFeature', { name: 'shelters', index: 1 }]);
  assert.match(
    result.text,
    /to Yaizu Station is West School: 420 m to the west, in a straight line/,
  );
  assert.match(result.text, /Source: Yaizu City open data/);
  await assertAccessible(page);
});

test('"nearest" asks which layer rather than guess, and does not guess a starting point', async (t) => {
  const { send, control, sees } = await open(t, PAIR, { lang: 'ja' });

  assert.match((await send('竜宮城から一番近いShelters')).text, /「竜宮城」は見つかりません/);
  assert.match((await send('最寄りの病院は？')).text, /探すレイヤーを選んでください/);
  await control('choice').getByText('Shelters').click();
  await sees(
    '地図の中心から最も近い「Shelters」は「West School」です。西へ直線距離で 420 m です。',
  );
});

test('finding nothing is not claimed when the geocoder has failed', async (t) => {
  const { send } = await open(t, PAIR);
  const { text, stopReason } = await send('missing');

  assert.equal(stopReason, 'error');
  assert.match(text, /part of the search failed/);
});
