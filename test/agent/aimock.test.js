// Streams written by someone else, so that our client and our stand-ins cannot share a mistake.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LLMock } from '@copilotkit/aimock';
import { PROVIDERS } from '../support/models/index.js';
import { Conversation, FLY } from './conversation.js';

const ANSWER = '最寄りの避難所は焼津東小学校で、直線距離で 420 m です。';

for (const provider of PROVIDERS) {
  test(`${provider} completes two turns with tool calls against aimock`, async (t) => {
    const mock = new LLMock({ port: 0, host: '127.0.0.1' });
    const toolCalls = [
      { name: FLY.name, arguments: JSON.stringify(FLY.args) },
      { name: 'getCamera', arguments: '{}' },
    ];
    const hasResult = ({ messages }) =>
      messages.at(-1).role === 'tool' && messages.at(-1).content.includes('arrived');
    mock.addFixture({ match: { predicate: hasResult }, response: { content: ANSWER } });
    mock.addFixture({ match: { userMessage: '避難所' }, response: { toolCalls } });
    await mock.start();
    t.after(() => mock.stop());

    const endpoint = provider === 'gemini' ? mock.url : `${mock.url}/v1`;
    const run = () => ({ ok: true, arrived: true });
    const chat = new Conversation({ provider, endpoint, model: 'm1', key: 'k' }, { run });

    for (const question of ['避難所はどこ？', 'ほかの避難所は？']) {
      assert.deepEqual(await chat.ask(question), { reason: 'done' });
      assert.deepEqual(chat.calls.splice(0), [FLY, { name: 'getCamera', args: {} }]);
      assert.equal(chat.text, ANSWER);
    }
  });
}
