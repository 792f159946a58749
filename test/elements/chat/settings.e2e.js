import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible } from '../../support/browser.js';
import { chatPages, FLY, MAP, modelFor, stored } from './chat-page.js';

const open = chatPages();
const KEY = 'sk-user-secret';
const PAIR = `${MAP}<kasugai-chat></kasugai-chat>`;

async function fillIn({ control }, endpoint, key) {
  await control('settings').click();
  await control('settings-provider').selectOption('openai');
  await control('settings-endpoint').fill(endpoint);
  await control('settings-key').fill(key);
}

async function save({ control }) {
  await control('settings-save').click();
  await control('input').waitFor();
}

test('a user tests a connection and uses it; the key is stored only on request', async (t) => {
  const script = ({ userText }) => (userText === 'Tour' ? { calls: [FLY] } : { text: 'OK' });
  const model = await modelFor(t, script, { provider: 'openai', key: KEY, models: ['m1'] });
  const chat = await open(t, PAIR);
  const { page, control, sees, send } = chat;

  await fillIn(chat, model.endpoint, 'wrong');
  await control('settings-test').click();
  await sees('did not accept the API key');
  await assertAccessible(page);
  await control('settings-key').fill(KEY);
  await control('settings-test').click();
  await sees('has no model named');
  await control('settings-model').fill('m1');
  await control('settings-test').click();
  await sees('Connected. m1 answered.');
  await control('settings-steps').fill('3');
  await save(chat);

  assert.equal((await send('Tour')).toolCalls.length, 3);
  assert.ok(!(await stored(page)).includes(KEY));
  await page.reload();
  assert.match((await send('Hello')).text, /API key/);

  await control('settings').click();
  await control('settings-key').fill(KEY);
  await control('settings-keep').check();
  await save(chat);
  await page.reload();
  assert.equal((await send('Hello')).text, 'OK');

  await control('settings').click();
  await control('settings-keep').uncheck();
  await save(chat);
  assert.ok(!(await stored(page)).includes(KEY));
});

test("a user's key follows neither a new endpoint nor the page's", async (t) => {
  const start = () => modelFor(t, () => ({ text: 'OK' }), { provider: 'openai' });
  const [own, other] = await Promise.all([start(), start()]);
  const chat = await open(t, PAIR);
  const { page, control, send } = chat;
  const host = page.locator('kasugai-chat');

  await fillIn(chat, own.endpoint, KEY);
  await save(chat);
  await host.evaluate(
    (element, endpoint) => Object.assign(element, { provider: 'openai', endpoint }),
    other.endpoint,
  );
  await send('By the page');

  await host.evaluate((element) => (element.endpoint = null));
  await control('settings').click();
  await control('settings-endpoint').fill(other.endpoint);
  assert.equal(await control('settings-key').inputValue(), '');
  await save(chat);
  await send('By the user');

  assert.deepEqual(
    other.requests.map(({ headers }) => headers.authorization),
    [undefined, undefined],
  );
});

test('an endpoint that is no URL is not saved, and Escape gives focus back', async (t) => {
  const { page, control, sees } = await open(t, PAIR, { lang: 'ja', colorScheme: 'dark' });

  await control('settings').click();
  await control('settings-endpoint').fill('localhost:11434');
  await page.keyboard.press('Enter');
  await sees('URL で入力してください');
  await assertAccessible(page);

  await page.keyboard.press('Escape');
  await control('settings').and(page.locator(':focus')).waitFor();
  await sees('AI ではありません');
});

test('settings are for authors, and for visitors only where the site has no connection', async (t) => {
  const model = await modelFor(t, () => ({ text: 'OK' }));
  const { page, control, send, sees } = await open(t, PAIR);

  for (const [mode, endpoint, count] of [
    ['visitor', null, 1],
    ['kiosk', null, 0],
    ['visitor', model.endpoint, 0],
    ['kiosk', model.endpoint, 0],
    ['author', model.endpoint, 1],
  ]) {
    await page
      .locator('kasugai-chat')
      .evaluate((element, url) => (element.endpoint = url), endpoint);
    await page.evaluate((says) => window.map.change(says), { mode });
    await send('/camera');
    assert.equal(await control('settings').count(), count, `${mode} ${endpoint}`);
  }

  await control('settings').click();
  assert.ok(await control('settings-endpoint').isDisabled());
  await control('settings-test').click();
  await sees('Connected.');
});
