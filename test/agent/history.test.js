import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { trim } from '../../src/agent/history.ts';
import { messagesOf } from '../../src/agent/prompt.ts';
import { portableSchema } from '../../src/agent/schema.ts';

const BUDGET = 6000;

const call = (size) => ({
  id: '',
  name: 'scan',
  args: {},
  ok: true,
  output: `"${'x'.repeat(size)}"`,
});
const turn = (question, steps) => ({ id: question, question, situation: '', steps });
const working = fc.array(fc.nat(3000).map(call), { minLength: 1, maxLength: 3 });
const histories = fc
  .array(fc.tuple(fc.array(working, { maxLength: 3 }), fc.boolean()), { minLength: 1 })
  .map((turns) =>
    turns.map(([steps, isAnswered], index) =>
      turn(`Question ${index}`, [
        ...steps.map((calls) => ({ text: '', calls })),
        ...(isAnswered ? [{ text: 'Answer', calls: [] }] : []),
      ]),
    ),
  );

test('trimming keeps the newest turns, and the newest step whole', () => {
  fc.assert(
    fc.property(histories, (history) => {
      const trimmed = trim(history, BUDGET);
      const ids = (turns) => turns.map(({ id }) => id);

      assert.ok(trimmed.length === 1 || JSON.stringify(trimmed).length <= BUDGET);
      assert.deepEqual(ids(trimmed), ids(history.slice(-trimmed.length)));
      assert.equal(
        JSON.stringify(trimmed.at(-1).steps.at(-1)),
        JSON.stringify(history.at(-1).steps.at(-1)),
      );
      assert.deepEqual(trim(trimmed, BUDGET), trimmed);
    }),
  );
});

test('trimming shortens old results before it drops a turn', () => {
  const history = ['One', 'Two'].map((name) => turn(name, [{ text: '', calls: [call(50_000)] }]));
  const [old] = trim([...history, turn('Three', [])]);

  assert.equal(old.question, 'One');
  assert.match(JSON.parse(old.steps[0].calls[0].output).note, /Call the tool again/);
});

test('a question always follows an answer, and every call has an id of its own', () => {
  fc.assert(
    fc.property(histories, (history) => {
      const messages = messagesOf(history, 'any');
      const ids = messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id));

      assert.equal(new Set(ids).size, ids.length);
      messages.slice(1).forEach(({ role }, before) => {
        if (role === 'user') assert.deepEqual(messages[before].calls, []);
      });
    }),
  );
});

test('a schema that refers to itself, or to nothing, is still finite', () => {
  const schema = portableSchema({
    properties: {
      tree: { $ref: '#/$defs/node', description: 'A tree.' },
      lost: { $ref: '#/nowhere' },
      definitions: { default: { $schema: 'data' } },
    },
    $defs: { node: { type: 'array', items: { $ref: '#/$defs/node' } } },
  });

  assert.deepEqual(schema, {
    type: 'object',
    properties: {
      tree: { type: 'array', items: {}, description: 'A tree.' },
      lost: {},
      definitions: { default: { $schema: 'data' } },
    },
  });
});
