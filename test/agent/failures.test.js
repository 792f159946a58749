import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { PROVIDERS } from '../support/models/index.js';
import { Conversation, inOrder, serve } from './conversation.js';

const KEY = 'sk-secret-0123456789';
const HELLO = { text: 'Hello' };

async function problemOf(model, connection = {}) {
  const { problem } = await new Conversation({ ...model.connection, ...connection }).ask('Hi');

  return problem;
}

for (const provider of PROVIDERS) {
  const tooMany = (seconds, quota) => ({
    error: {
      status: 429,
      ...(provider === 'gemini'
        ? { details: [{ retryDelay: `${seconds}s` }, { violations: [{ quotaId: quota }] }] }
        : { headers: { 'retry-after': seconds }, code: quota && 'insufficient_quota' }),
    },
  });

  describe(provider, () => {
    test('sends the key in its header alone, and no such header without a key', async (t) => {
      const model = await serve(t, provider, () => HELLO);
      await new Conversation({ ...model.connection, key: KEY }).ask('Hi');
      await new Conversation(model.connection).ask('Hi');

      const [{ headers, path, body }, keyless] = model.requests;
      const name = provider === 'gemini' ? 'x-goog-api-key' : 'authorization';
      assert.ok(headers[name].endsWith(KEY));
      assert.ok(!JSON.stringify([path, body]).includes(KEY));
      assert.deepEqual(
        Object.keys(keyless.headers).filter((header) => /^(x-|authorization)/.test(header)),
        [],
      );
    });

    test('does not follow a redirect with the key', async (t) => {
      const other = await serve(t, provider, () => HELLO);
      const error = { status: 307, headers: { location: other.endpoint } };
      const model = await serve(t, provider, () => ({ error }));

      assert.equal((await problemOf(model, { key: KEY })).code, 'network');
      assert.deepEqual(other.requests, []);
    });

    test('names a wrong key, without quoting it or trying again', async (t) => {
      const model = await serve(t, provider, () => HELLO, { key: 'right' });

      for (const key of [KEY, `${KEY}キー`]) {
        const { en, ja } = await problemOf(model, { key });
        assert.match(en, /did not accept the API key/);
        assert.match(ja, /API キー/);
        assert.ok(!(en + ja).includes(KEY));
      }
      assert.equal(model.requests.length, 1);
      assert.match((await problemOf(model, { key: '' })).en, /API key, and none is set/);
    });

    test("quotes the server's words for an unknown refusal, less the key", async (t) => {
      const model = await serve(t, provider, () => ({
        error: { message: `No ${KEY} on Sundays` },
      }));

      assert.match(
        (await problemOf(model, { key: KEY })).en,
        /refused the request. \(HTTP 400: No \*\*\* on Sundays\)$/,
      );
    });

    test('names a wrong model', async (t) => {
      const model = await serve(t, provider, () => HELLO, { models: ['m1'] });
      const { en, ja } = await problemOf(model, { model: 'm2' });

      assert.match(en, /no model named "m2"/);
      assert.match(ja, /「m2」というモデル/);
    });

    test('tells a wrong path from a wrong model', async (t) => {
      const model = await serve(t, provider, () => HELLO, { refusals: 1 });
      const missing = await serve(t, provider, () => ({ error: { status: 404 } }));

      assert.ok(await problemOf(model, { endpoint: `${model.endpoint}/nothing` }));
      assert.match((await problemOf(missing)).en, /no model service at this address/);
    });

    test('names a server that cannot be reached', async (t) => {
      const model = await serve(t, provider, () => HELLO);
      model.close();

      assert.match((await problemOf(model)).en, /Could not reach 127\.0\.0\.1.*CORS/);
    });

    test('waits as long as a rate limit asks, then goes on', async (t) => {
      const model = await serve(t, provider, inOrder(tooMany('0.02'), HELLO));
      const chat = new Conversation(model.connection);

      assert.equal((await chat.ask('Hi')).reason, 'done');
      assert.deepEqual(chat.events[0], { type: 'waiting', milliseconds: 20 });
    });

    test('a stop ends the wait', async (t) => {
      const model = await serve(t, provider, () => tooMany('3600'));
      const chat = new Conversation(model.connection, { onEvent: () => chat.stop() });
      chat.patience = { ...chat.patience, maxWaitMs: Number.MAX_SAFE_INTEGER };

      assert.equal((await chat.ask('Hi')).reason, 'stopped');
    });

    for (const [name, reply, message, requests] of [
      ['a rate limit that lasts', tooMany('0'), /too many requests/, 3],
      ['a rate limit with a long wait', tooMany('3600'), /too many requests/, 1],
      ['a spent quota', tooMany('0', 'RequestsPerDayPerProject'), /quota .* used up/, 1],
      ['a server that keeps failing', { error: { status: 503 } }, /having trouble.*503/, 3],
      ['an error in mid-stream', { ...HELLO, late: { error: { code: 502 } } }, /trouble/, 3],
    ]) {
      test(`reports ${name} after ${requests} requests`, async (t) => {
        const model = await serve(t, provider, () => reply);

        assert.match((await problemOf(model)).en, message);
        assert.equal(model.requests.length, requests);
      });
    }

    test('takes back the text of an attempt that is retried', async (t) => {
      const failing = { text: 'Wrong', late: { error: { code: 502 } } };
      const model = await serve(t, provider, inOrder(failing, HELLO));
      const chat = new Conversation(model.connection);
      await chat.ask('Hi');

      const texts = chat.events.filter(({ type }) => type === 'text').map(({ text }) => text);
      assert.deepEqual(texts, ['Wrong', '', 'Hello']);
    });

    test('leaves old turns out for a model with a small context', async (t) => {
      const error = { message: 'The request exceeds the available context size.' };
      const model = await serve(t, provider, inOrder(HELLO, { error }, HELLO, { error }));
      const chat = new Conversation(model.connection);
      await chat.ask('Earlier');

      assert.equal((await chat.ask('Later')).reason, 'done');
      assert.doesNotMatch(JSON.stringify(model.requests.at(-1).body), /Earlier/);
      assert.match((await chat.ask('Last')).problem.en, /too long for this model/);
    });
  });
}
