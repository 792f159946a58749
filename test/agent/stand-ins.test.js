// The other tests mean something only if the stand-ins refuse what the real services refuse.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { startModel } from '../support/models/index.js';
import { CAMERA, Conversation, FLY } from './conversation.js';

const script = ({ results }) => (results.length > 0 ? { text: 'Done.' } : { calls: [FLY, CAMERA] });
const declared = (body) => body.tools[0].functionDeclarations[0];
const callsOf = (body) => body.messages[2].tool_calls;

/** Each case spoils the second request of a good turn: [what, how, status, complaint, dialect]. */
const CASES = {
  gemini: [
    ['an unsigned call', (b) => delete b.contents[1].parts[0].thoughtSignature, 400, /missing/],
    ['a signed part that was changed', (b) => (b.contents[1].parts[0].text = 'Hi'), 400, /Corrupt/],
    ['the role "function"', (b) => (b.contents[2].role = 'function'), 400, /user turn|Role/],
    ['a missing result', (b) => b.contents[2].parts.pop(), 200, /one result/],
    ['a wrong id', (b) => (b.contents[2].parts[0].functionResponse.id = 'x'), 200, /one result/],
    [
      'a text response',
      (b) => (b.contents[2].parts[0].functionResponse.response = ''),
      400,
      /object/,
    ],
    [
      'a $ref in a response',
      (b) => (b.contents[2].parts[0].functionResponse.response = { output: [{ $ref: 'a' }] }),
      400,
      /\$ref/,
    ],
    [
      'interleaved parallel calls',
      ({ contents }) =>
        contents.push(
          ...contents.slice(1).map(({ role, parts }) => ({ role, parts: parts.splice(1) })),
        ),
      400,
      /missing a thought_signature/,
    ],
    ['a history that ends with the model', (b) => b.contents.pop(), 400, /end with a user/],
    ['a history that starts with a call', (b) => b.contents.shift(), 400, /follow a user/],
    ['an orphan result', (b) => b.contents.splice(1, 1), 400, /follow its call/],
    [
      'JSON Schema in "parameters"',
      (b) => {
        declared(b).parameters = declared(b).parametersJsonSchema;
        delete declared(b).parametersJsonSchema;
      },
      400,
      /additionalProperties/,
    ],
    ['both kinds of schema', (b) => (declared(b).parameters = {}), 400, /excludes/],
    ['$schema', (b) => (declared(b).parametersJsonSchema.$schema = ''), 400, /\$schema/],
    ['a name with a digit first', (b) => (declared(b).name = '3d'), 400, /function name/],
    ['a sampling field', (b) => (b.generationConfig = { temperature: 0 }), 400, /temperature/],
  ],
  openai: [
    ['a strict tool', (b) => delete b.tools[0].strict, 400, /strict/],
    ['a nested tool', (b) => (b.tools = [{ function: b.tools[0] }]), 400, /function name/],
    ['reasoning without content', (b) => delete b.input[1].encrypted_content, 404, /not found/],
    ['a call without its reasoning', (b) => b.input.splice(1, 1), 400, /required reasoning/],
    ['a missing result', (b) => b.input.pop(), 400, /No tool output/],
    ['an orphan result', (b) => b.input.splice(3, 1), 400, /No tool call/],
    ['a stored conversation', (b) => delete b.store, 400, /stored/],
  ],
  'openai-compatible': [
    ['a missing result', (b) => b.messages.pop(), 400, /no 'tool' message/],
    ['an orphan result', (b) => b.messages.splice(2, 1), 400, /preceding call/],
    ['empty arguments', (b) => (callsOf(b)[1].function.arguments = ''), 500, /parse/],
    ['129 tools', (b) => (b.tools = Array(129).fill(b.tools[0])), 400, /too long/],
    ['a name with a dot', (b) => (b.tools[0].function.name = 'a.b'), 400, /function name/],
    ['empty parameters', (b) => (b.tools[0].function.parameters = {}), 400, /object schema/],
    ['max_tokens', (b) => (b.max_tokens = 100), 400, /max_tokens/],
    ["another's reasoning", (b) => (b.messages[2].reasoning_content = ''), 400, /another service/],
    [
      'tools with reasoning',
      (b) => delete b.reasoning_effort,
      400,
      /reasoning/,
      'openai-reasoning',
    ],
    ['an unsigned call', (b) => delete callsOf(b)[0].extra_content, 400, /signature/, 'gemini'],
    ['lost reasoning', (b) => delete b.messages[2].reasoning_content, 400, /passed/, 'deepseek'],
    ['lost details', (b) => b.messages[2].reasoning_details.pop(), 400, /preserved/, 'openrouter'],
    [
      'a loose pattern',
      (b) => (b.tools[0].function.parameters.pattern = 'a'),
      400,
      /anch/,
      'llama.cpp',
    ],
    ['a named tool_choice', (b) => (b.tool_choice = {}), 400, /string/, 'lm-studio'],
  ],
};

for (const [provider, cases] of Object.entries(CASES)) {
  describe(`the ${provider} stand-in`, () => {
    for (const [what, spoil, status, complaint, dialect] of cases) {
      test(`refuses ${what}`, async (t) => {
        const model = await startModel(provider, script, { dialect });
        t.after(() => model.close());
        const { endpoint } = model;
        const ending = await new Conversation({ provider, endpoint, model: 'm', key: '' }).ask(
          'Go',
        );
        assert.equal(ending.reason, 'done');

        const { path, body } = model.requests.at(-1);
        model.violations.length = 0;
        spoil(body);
        const init = { method: 'POST', body: JSON.stringify(body) };

        assert.equal((await fetch(new URL(path, endpoint), init)).status, status);
        assert.match(model.violations.join(), complaint);
      });
    }

    test("lets in only loopback pages, and not an SDK's own headers", async (t) => {
      const model = await startModel(provider, script);
      t.after(() => model.close());
      const headers = {
        origin: 'https://example.org',
        'access-control-request-headers': 'x-stainless-os',
      };
      const response = await fetch(model.endpoint, { method: 'OPTIONS', headers });

      assert.equal(response.headers.get('access-control-allow-origin'), null);
      assert.match(model.violations.join(), /x-stainless-os/);
    });
  });
}
