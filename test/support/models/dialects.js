/**
 * How servers that speak Chat Completions differ. Each entry may have: `check(body)`, further rules;
 * `calls(calls)`, the deltas that carry tool calls; `before`, what precedes the answer; `finish`,
 * the reason given after calls; `errorBody`.
 */
import { demand, isObject, objectsIn, openAiService, parsed, pieces } from './rules.js';

const SIGNATURE = { google: { thought_signature: 'c2lnbmVk' } };
const REASONING_DETAILS = [
  { type: 'reasoning.text', index: 0, text: 'Think it over.', signature: 'c2ln' },
  { type: 'reasoning.encrypted', index: 1, data: 'b3BhcXVl' },
];
const THOUGHT = 'The user wants the map to move.';

export const chunk = (delta, reason = null) => ({
  choices: [{ index: 0, delta, finish_reason: reason }],
});

const callDelta = (call) => ({ tool_calls: [call] });
const answers = ({ messages }) => messages.filter(({ role }) => role === 'assistant');
const whole = ({ id, name, text }) => ({
  id,
  type: 'function',
  function: { name, arguments: text },
});

/** The usual form: a head with the id and name, then the arguments in pieces. */
export function inPieces(calls, indexOf = (index) => ({ index })) {
  return calls.flatMap((call, index) => [
    callDelta({ ...indexOf(index), ...whole({ ...call, text: '' }) }),
    ...pieces(call.text).map((text) =>
      callDelta({ ...indexOf(index), function: { arguments: text } }),
    ),
  ]);
}

export const DIALECTS = {
  openai: {},

  'openai-reasoning': {
    check: ({ tools, reasoning_effort }) =>
      demand(!tools || reasoning_effort === 'none', 'Function tools do not work with reasoning.', {
        param: 'reasoning_effort',
      }),
  },

  azure: { before: [{ choices: [], prompt_filter_results: [] }] },

  gemini: {
    echoes: 'extra_content',
    finish: 'stop',
    errorBody: (refusal) => [openAiService.errorBody(refusal)],
    calls: ([first, ...others]) => [
      ...inPieces([first], () => ({})),
      callDelta({ extra_content: SIGNATURE }),
      ...inPieces(others, () => ({})),
    ],
    check({ messages }) {
      const current = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
      const accepted = [SIGNATURE.google.thought_signature, 'skip_thought_signature_validator'];

      for (const { tool_calls } of current.filter((message) => message.tool_calls)) {
        const signature = tool_calls[0].extra_content?.google?.thought_signature;
        demand(accepted.includes(signature), 'Function call is missing a thought_signature.');
      }
    },
  },

  deepseek: {
    echoes: 'reasoning_content',
    before: pieces(THOUGHT).map((piece) => chunk({ content: null, reasoning_content: piece })),
    check: (body) =>
      demand(
        answers(body).every((message) => ['', THOUGHT].includes(message.reasoning_content)),
        'The reasoning_content in the thinking mode must be passed back to the API.',
      ),
  },

  openrouter: {
    echoes: 'reasoning_details',
    before: [
      ': OPENROUTER PROCESSING',
      ...[
        { type: 'reasoning.text', index: 0, text: 'Think it' },
        { type: 'reasoning.text', index: 0, text: ' over.', signature: 'c2ln' },
        REASONING_DETAILS[1],
      ].map((detail) => chunk({ reasoning_details: [detail] })),
    ],
    check: (body) =>
      demand(
        answers(body)
          .filter((message) => message.tool_calls)
          .every(
            (message) =>
              JSON.stringify(message.reasoning_details) === JSON.stringify(REASONING_DETAILS),
          ),
        'Reasoning details must be preserved.',
      ),
  },

  ollama: {
    before: [chunk({ content: '', reasoning: THOUGHT })],
    calls: (calls) => calls.map((call, index) => callDelta({ index, ...whole(call) })),
  },

  'llama.cpp': {
    calls: (calls) =>
      calls.map((call, index) =>
        callDelta({ index, ...whole({ ...call, text: parsed(call.text) }) }),
      ),
    check(body) {
      for (const { pattern, $ref } of objectsIn(body.tools)) {
        demand(
          typeof pattern !== 'string' || /^\^.*\$$/.test(pattern),
          'Pattern must be anchored.',
        );
        demand($ref === undefined, 'Error resolving ref.');
      }
    },
  },

  vllm: {
    calls: (calls) =>
      calls.flatMap((call, index) => [
        callDelta({ index, id: call.id, type: 'function', function: { name: call.name } }),
        ...(call.text === '{}' ? [] : [callDelta({ index, function: { arguments: call.text } })]),
      ]),
  },

  'lm-studio': {
    finish: 'stop',
    check: ({ tool_choice }) => demand(!isObject(tool_choice), 'tool_choice must be a string.'),
    calls: (calls) =>
      calls
        .flatMap(({ name, text }) =>
          pieces(`<tool_call>\n{"name": "${name}", "arguments": ${text}}\n</tool_call>`),
        )
        .map((content) => ({ content })),
  },

  'no-ids': {
    calls: (calls) =>
      inPieces(calls.map((call) => ({ name: call.name, text: call.text.replace(/^{}$/, '') }))),
  },

  'index-zero': { calls: (calls) => inPieces(calls, () => ({ index: 0 })) },
};
