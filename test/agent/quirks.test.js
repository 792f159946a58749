import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { DIALECTS } from '../support/models/dialects.js';
import { CAMERA, Conversation, FLY, inOrder, serve, TOOLS } from './conversation.js';

const DONE = { reason: 'done' };
const twoSteps =
  (calls, fields) =>
  ({ results }) =>
    results.length > 0 ? { text: 'Here it is.' } : { calls, ...fields };

describe('Chat Completions servers', () => {
  const CODE = { type: 'object', properties: { pattern: { type: 'string', pattern: '[0-9]+' } } };
  const tools = [...TOOLS, { name: 'byCode', description: 'Look up.', inputSchema: CODE }];
  const ELSEWHERE = { name: 'flyTo', args: { latitude: 35, longitude: 139 } };

  for (const dialect of Object.keys(DIALECTS)) {
    test(`${dialect}: parallel calls, one without arguments, over two turns`, async (t) => {
      const refusals = dialect === 'openai-reasoning' ? 1 : 0;
      const script = twoSteps([FLY, CAMERA, ELSEWHERE]);
      const model = await serve(t, 'openai-compatible', script, { dialect, refusals });
      const chat = new Conversation(model.connection, { tools });

      assert.deepEqual(await chat.ask('One'), DONE);
      assert.deepEqual(chat.calls, [FLY, { ...CAMERA, args: {} }, ELSEWHERE]);
      assert.deepEqual(
        chat.history[0].steps.map(({ text }) => text),
        ['', 'Here it is.'],
      );
      assert.deepEqual(await chat.ask('Two'), DONE);
    });
  }

  for (const [from, to, refusals] of [
    ['deepseek', 'gemini', 1],
    ['gemini', 'deepseek', 1],
    ['openrouter', 'openai', 0],
  ]) {
    test(`${to} takes over a turn of ${from}, and gets none of its fields`, async (t) => {
      const start = (dialect, options) =>
        serve(t, 'openai-compatible', twoSteps([FLY]), { dialect, ...options });
      const chat = new Conversation((await start(from)).connection, { maxSteps: 1 });
      await chat.ask('One');

      chat.connection = (await start(to, { refusals })).connection;
      assert.deepEqual(await chat.resume(), DONE);
    });
  }

  test('reads an error that is wrapped in an array', async (t) => {
    const options = { dialect: 'gemini', models: ['other'] };
    const model = await serve(t, 'openai-compatible', () => ({}), options);

    assert.match((await new Conversation(model.connection).ask('Hi')).problem.en, /no model named/);
  });

  test('a model that has nothing to add after its tools has finished', async (t) => {
    const model = await serve(t, 'openai-compatible', inOrder({ calls: [FLY] }, {}));

    assert.deepEqual(await new Conversation(model.connection).ask('Go'), DONE);
  });
});

describe('Responses', () => {
  test('replays encrypted reasoning before the call that it led to', async (t) => {
    const model = await serve(t, 'openai', twoSteps([FLY]));
    await new Conversation(model.connection).ask('Go');

    assert.deepEqual(
      model.requests[1].body.input.map((item) => item.type ?? item.role),
      ['user', 'reasoning', 'function_call', 'function_call_output'],
    );
  });

  test('stops asking for reasoning from a model that has none', async (t) => {
    const model = await serve(t, 'openai', twoSteps([FLY]), {
      dialect: 'no-reasoning',
      refusals: 1,
    });

    assert.deepEqual(await new Conversation(model.connection).ask('Go'), DONE);
  });

  test('reports a failed response', async (t) => {
    const late = { type: 'response.failed', response: { error: { code: 'insufficient_quota' } } };
    const model = await serve(t, 'openai', () => ({ late }));

    assert.match((await new Conversation(model.connection).ask('Go')).problem.en, /used up/);
  });
});

describe('Gemini', () => {
  test('hides thoughts, and returns a closing signature on its own part', async (t) => {
    const model = await serve(t, 'gemini', () => ({
      thought: 'Hmm.',
      text: 'A long enough answer.',
    }));
    const chat = new Conversation(model.connection);
    await chat.ask('One');
    await chat.ask('Two');

    const [, text, closing] = model.requests[1].body.contents[1].parts;
    assert.equal(chat.text, 'A long enough answer.');
    assert.deepEqual(text, { text: 'A long enough answer.' });
    assert.deepEqual(Object.keys(closing), ['text', 'thoughtSignature']);
  });

  test('answers calls that have no ids', async (t) => {
    const model = await serve(t, 'gemini', twoSteps([FLY, CAMERA], { withoutIds: true }));

    assert.deepEqual(await new Conversation(model.connection).ask('Go'), DONE);
  });

  test("reads past a proxy's keep-alive and a Unicode line separator", async (t) => {
    const model = await serve(t, 'gemini', () => ({ before: [': ping'], text: 'a\u2028b' }));
    const chat = new Conversation(model.connection);

    assert.deepEqual(await chat.ask('Hi'), DONE);
    assert.equal(chat.text, 'a\u2028b');
  });

  test('takes bare JSON after the events as a cut stream', async (t) => {
    const model = await serve(t, 'gemini', () => ({
      text: 'Hi',
      late: '{"error": {"code": 500}}',
    }));

    assert.match((await new Conversation(model.connection).ask('Hi')).problem.en, /broke/);
  });

  test('keeps nothing of a malformed call, retries once, then reports', async (t) => {
    const model = await serve(t, 'gemini', () => ({ finish: 'MALFORMED_FUNCTION_CALL' }));
    const chat = new Conversation(model.connection);

    assert.match((await chat.ask('Hi')).problem.en, /could not be used/);
    assert.deepEqual([model.requests.length, chat.history[0].steps], [2, []]);
  });

  test('reports a blocked prompt', async (t) => {
    const late = { promptFeedback: { blockReason: 'SAFETY' } };
    const model = await serve(t, 'gemini', () => ({ late }));

    assert.match((await new Conversation(model.connection).ask('Hi')).problem.en, /filter/);
  });

  test('asks for a free-form object as text, and accepts both forms', async (t) => {
    const geojson = { type: 'Point', coordinates: [138, 35] };
    const inputSchema = { type: 'object', properties: { geojson: { type: 'object' } } };
    const calls = [JSON.stringify(geojson), geojson].map((given) => ({
      name: 'draw',
      args: { geojson: given },
    }));
    const model = await serve(t, 'gemini', twoSteps(calls));
    const tools = [{ name: 'draw', description: 'Draw.', inputSchema }];
    const chat = new Conversation(model.connection, { tools });
    await chat.ask('Draw');

    const [declaration] = model.requests[0].body.tools[0].functionDeclarations;
    assert.equal(declaration.parametersJsonSchema.properties.geojson.type, 'string');
    assert.deepEqual(
      chat.calls.map(({ args }) => args),
      [{ geojson }, { geojson }],
    );
  });
});
