import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, PHONE } from '../../support/browser.js';
import { PROVIDERS } from '../../support/models/index.js';
import { chatPages, FLY, gate, MAP, modelFor } from './chat-page.js';

const open = chatPages();
const never = new Promise(() => {});
const calling =
  (...calls) =>
  ({ results }) =>
    results.length > 0 ? { text: 'Done.' } : { calls };

async function start(t, script, { attributes = '', page, ...options } = {}) {
  const model = await modelFor(t, script, options);
  const body = `${MAP}<kasugai-chat ${model.attributes} ${attributes}></kasugai-chat>`;

  return { model, ...(await open(t, body, page)) };
}

for (const provider of PROVIDERS) {
  test(`${provider}: a question runs a tool and gets an answer in Markdown`, async (t) => {
    const text = '最寄りは**「東小学校」**です。\n\n| a |\n|--:|\n| ![x](http://127.0.0.1/x.png) |';
    const script = ({ results }) => (results.length > 0 ? { text } : { calls: [FLY] });
    const { page, send } = await start(t, script, { provider });

    assert.deepEqual(await send('避難所は？'), {
      text,
      toolCalls: [{ ...FLY, result: { ok: true } }],
      stopReason: 'done',
    });
    assert.equal(await page.locator('[part=answer] strong').textContent(), '「東小学校」');
    assert.equal((await page.locator('[part=tool-call]').innerText()).trim(), 'Ran flyTo');
    assert.equal(page.workers().length, 1);
  });

  test(`${provider}: a server without CORS gets its own message`, async (t) => {
    const { send, sees } = await start(t, () => ({}), {
      provider,
      cors: false,
      page: { lang: 'ja' },
    });

    assert.equal((await send('こんにちは')).stopReason, 'error');
    await sees(/に接続できません.*CORS/);
  });
}

test('text shows as it arrives, Stop ends the stream, and Retry replaces it', async (t) => {
  const replies = [{ text: 'The nearest is', hold: never }, { text: 'A whole answer.' }];
  const { model, page, type, sees, control } = await start(t, () => replies.shift());

  await type('Where?');
  await sees('The nearest is');
  await assertAccessible(page);
  await control('stop').press('Enter');
  await sees('Stopped');
  await model.requests[0].closed;
  assert.equal(await control('input').and(page.locator(':focus')).count(), 1);

  await control('retry').click();
  await sees('A whole answer.');
  assert.equal(await page.locator('[part=answer]').count(), 1);
  assert.deepEqual(model.requests[1].body, model.requests[0].body);
});

test('stop() cancels a running tool, and the next message works', async (t) => {
  const script = (view) =>
    view.userText === 'Wait' ? { calls: [{ name: 'wait' }, FLY] } : { text: 'Hi' };
  const { page, send, sees, calls } = await start(t, script);
  const sent = send('Wait');

  await sees('Working on the map');
  await page.evaluate(() => document.querySelector('kasugai-chat').stop());
  const { stopReason, toolCalls } = await sent;

  assert.deepEqual([stopReason, toolCalls[0].result.error.code], ['stopped', 'aborted']);
  assert.ok(await page.evaluate(() => window.map.calls[0].signal.aborted));
  assert.equal((await calls()).length, 1);
  assert.equal((await send('Hello')).text, 'Hi');
});

test('messages queue, and a stop at once takes only the first', async (t) => {
  const { page, model } = await start(t, ({ userText }) => ({ text: `Re: ${userText}` }));
  const results = await page.evaluate(() => {
    const chat = document.querySelector('kasugai-chat');
    const sent = ['a', 'b', 'c'].map((text) => chat.send(text));
    chat.stop();

    return Promise.all(sent);
  });

  assert.deepEqual(
    results.map(({ text, stopReason }) => `${stopReason} ${text}`),
    ['stopped ', 'done Re: b', 'done Re: c'],
  );
  assert.match(JSON.stringify(model.requests[1].body), /Re: b/);
});

test('the step limit answers a script at once, and Continue grants as many again', async (t) => {
  const { page, send, control, calls, sees } = await start(
    t,
    ({ results }) => (results.length < 5 ? { calls: [FLY] } : { text: 'Finished.' }),
    { attributes: 'max-steps="2"', page: { colorScheme: 'dark', ...PHONE } },
  );

  assert.equal((await send('Tour')).stopReason, 'step-limit');
  await assertAccessible(page);
  await control('continue').click();
  await control('continue').waitFor();
  assert.equal((await calls()).length, 4);

  await page.evaluate(() => window.map.change({ maxSteps: 9 }));
  await control('continue').click();
  await sees('Finished.');
  assert.equal(await control('continue').count(), 0);
});

test('Retry after an error does not run tools again', async (t) => {
  const replies = [{ calls: [FLY] }, { error: { status: 401 } }, { text: 'There.' }];
  const { page, send, control, calls, sees } = await start(t, () => replies.shift());

  assert.match((await send('Go')).text, /needs an API key/);
  await assertAccessible(page);
  await control('retry').click();
  await sees('There.');
  assert.deepEqual(await calls(), [FLY]);
  assert.equal(await page.locator('[part=error]').count(), 0);
});

test('one Undo covers a turn, and the model hears of it', async (t) => {
  const situations = [];
  const { page, send, control, sees } = await start(t, (view) => {
    situations.push(view.situation);

    return (view.userText === 'Go' ? calling(FLY, FLY) : calling({ name: 'getCamera' }))(view);
  });
  await send('Go');
  await send('Where am I?');
  await control('undo').click();
  await sees('Undone');
  await send('And now?');

  const [first, second, reading, undo] = await page.evaluate(() => window.map.calls);
  assert.deepEqual([second.turn, undo.args], [first.turn, { turn: first.turn }]);
  assert.notEqual(reading.turn, first.turn);
  assert.equal(await control('undo').count(), 0);
  assert.match(situations.at(-1), /undid .* "Go"/);
});

test('arguments that are not JSON show as a failed call', async (t) => {
  const { send, sees, calls } = await start(t, calling({ name: 'flyTo', args: '{oops' }));

  assert.equal((await send('Go')).toolCalls[0].result.error.code, 'invalidArguments');
  await sees('not a valid JSON object');
  assert.deepEqual(await calls(), []);
});

test('the permission card takes focus, answers, and gives focus back', async (t) => {
  const { page, model, type, sees, control } = await start(t, calling({ name: 'addLayer' }));
  const card = page.getByRole('alertdialog');

  await type('Add it');
  await card.and(page.locator(':focus')).waitFor();
  await assertAccessible(page);
  await card.getByRole('button', { name: 'Always allow' }).click();
  await sees('Done.');
  assert.match(model.requests[1].body.messages.at(-1).content, /"always"/);
  assert.equal(await control('input').and(page.locator(':focus')).count(), 1);

  await type('Again');
  await card.waitFor();
  await control('stop').click();
  await card.waitFor({ state: 'detached' });
});

test('a hidden chat leaves the permission question to the map', async (t) => {
  const { send } = await start(t, calling({ name: 'addLayer' }), { attributes: 'hidden' });

  assert.equal((await send('Add it')).toolCalls[0].result.answer, 'unanswered');
});

test('a move keeps a turn running; a removal ends it and its worker', async (t) => {
  const held = gate();
  const holds = [held.opened, never];
  const { page, send, sees } = await start(t, ({ userText }) => ({
    text: `Re: ${userText}`,
    hold: holds.shift(),
  }));

  const moved = send('One');
  await sees('Re: One');
  await page.evaluate(() => document.body.append(document.querySelector('kasugai-chat')));
  held.open();
  assert.equal((await moved).stopReason, 'done');

  const removed = send('Two');
  await sees('Re: Two');
  const closed = new Promise((resolve) => page.workers()[0].once('close', resolve));
  await page.evaluate(() => (window.chat = document.querySelector('kasugai-chat')).remove());
  assert.equal((await removed).stopReason, 'stopped');
  await closed;

  await page.evaluate(() => document.body.append(window.chat));
  assert.equal((await send('Three')).text, 'Re: Three');
});

test('a worker that dies ends the turn, and Retry starts another', async (t) => {
  const replies = [{ text: 'Half', hold: never }, { text: 'Whole.' }];
  const { page, send, sees, control } = await start(t, () => replies.shift());
  const sent = send('Go');

  await sees('Half');
  page.removeAllListeners('pageerror');
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error('crash'))));
  assert.equal((await sent).stopReason, 'error');

  await control('retry').click();
  await sees('Whole.');
});

test('a change of project stops a turn, unless the turn made it', async (t) => {
  const switching = calling({ name: 'switchProject', args: { id: 'kasugai' } });
  const { page, send, sees, questions } = await start(t, (view) =>
    view.userText === 'Switch' ? switching(view) : { text: 'Slowly', hold: never },
  );

  assert.equal((await send('Switch')).stopReason, 'done');
  await sees('Done.');

  const sent = send('Tell me');
  await sees('Slowly');
  await page.evaluate(() => window.map.change({ projectKey: 'third' }));
  assert.equal((await sent).stopReason, 'stopped');
  assert.deepEqual(await questions(), []);
});

test('a long answer shows from its start, earlier ones are not redrawn, and the reader may scroll', async (t) => {
  const held = gate();
  const { page, send, sees } = await start(t, async ({ userText }) => {
    if (userText === 'Three') await held.opened;

    return { text: `Re: ${userText}\n\n${'A line.\n\n'.repeat(30)}` };
  });
  const log = page.getByRole('log');
  const painted = () =>
    page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );

  await send('One');
  const first = await page.getByText('Re: One').elementHandle();
  await send('Two');
  await painted();
  const gap = (await page.getByText('Re: Two').boundingBox()).y - (await log.boundingBox()).y;
  assert.ok(gap >= 0 && gap < 20, `the answer starts ${gap} px below the top`);
  assert.ok(await first.evaluate((element) => element.isConnected));

  const sent = send('Three');
  await sees('Working');
  await painted();
  await log.evaluate((element) => (element.scrollTop = 100));
  await painted();
  held.open();
  await sent;
  await painted();
  assert.equal(await log.evaluate((element) => element.scrollTop), 100);
});

test('Retry works once the network is back, even if the provider could not be downloaded', async (t) => {
  const { page, send, sees, control } = await start(t, () => ({ text: 'Hi' }));

  await page.context().route('**/dist/chat-completions-*.js', (route) => route.abort());
  assert.match((await send('Hello')).text, /could not be downloaded/);

  await page.context().unrouteAll();
  await control('retry').click();
  await sees(/^Hi$/);
});

test('text and calls keep their order, and a retried attempt leaves nothing behind', async (t) => {
  const replies = [
    { text: 'Let me look.', calls: [FLY] },
    { text: 'Lost words', late: { error: { code: 502 } } },
    { text: 'Here it is.' },
  ];
  const { page, send } = await start(t, () => replies.shift());

  await send('Go');
  const lines = await page.locator('[part=answer], [part=tool-call]').allInnerTexts();

  assert.deepEqual(
    lines.map((line) => line.trim()),
    ['Let me look.', 'Ran flyTo', 'Here it is.'],
  );
});
