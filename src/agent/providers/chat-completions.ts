/** Chat Completions, as the many servers that copy it speak it. */
import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { JsonObject } from '../json.ts';
import { ModelError, type FailureKind } from '../model-error.ts';
import type { Message, Prompt, Stream } from '../model.ts';
import { ChatDeltas, type Delta } from './chat-deltas.ts';
import { chunksOf } from './openai-client.ts';
import { FOREIGN_SIGNATURE } from './signature.ts';

const COMPLAINTS = {
  /** OpenAI's newer models take tools on this wire only with reasoning off. */
  noReasoning: /reasoning_effort/,
  /** DeepSeek wants the field even on messages that it did not write. */
  reasoningContent: /reasoning_content/,
  /** Gemini wants a signature even on calls that it did not make. */
  signature: /thought_signature/,
};

/** Any other reason is a normal end: some servers say `stop` after calls. */
const FAILED_FINISHES: Record<string, FailureKind> = {
  '': 'cut',
  length: 'length',
  content_filter: 'blocked',
  error: 'malformed',
};

type Needs = (adaptation: keyof typeof COMPLAINTS) => boolean;

interface Chunk {
  choices?: { delta?: Delta; finish_reason?: string | null }[];
}

function wireMessages(message: Message, needs: Needs): JsonObject[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];

  const [messageFields, ...callFields] = message.echo ?? [];
  const signature = { extra_content: { google: { thought_signature: FOREIGN_SIGNATURE } } };
  const calls = message.calls.map(({ id, name, args }, index) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
    ...(index === 0 && needs('signature') && signature),
    ...callFields[index],
  }));

  return [
    {
      role: 'assistant',
      content: message.text || null,
      ...(calls.length > 0 && { tool_calls: calls }),
      ...(needs('reasoningContent') && { reasoning_content: '' }),
      ...messageFields,
    },
    ...message.calls.map(({ id, output }) => ({ role: 'tool', tool_call_id: id, content: output })),
  ];
}

function bodyOf({ instructions, tools, messages }: Prompt, needs: Needs) {
  const system = instructions ? [{ role: 'system', content: instructions }] : [];
  const conversation = messages.flatMap((message) => wireMessages(message, needs));
  const functions = tools.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    function: { name, description, parameters: inputSchema },
  }));

  return {
    ...(needs('noReasoning') && { reasoning_effort: 'none' as const }),
    ...(functions.length > 0 && { tools: functions }),
    messages: [...system, ...conversation] as ChatCompletionMessageParam[],
  };
}

export const stream: Stream = async (connection, prompt, listener) => {
  // The SDK's own accumulator loses calls and reasoning on several servers, so the deltas are read raw.
  const chunks: AsyncIterable<Chunk> = chunksOf(connection, COMPLAINTS, (client, needs) =>
    client.chat.completions.create(
      { model: connection.model, stream: true, ...bodyOf(prompt, needs) },
      { signal: listener.signal },
    ),
  );
  const deltas = new ChatDeltas();
  let finish = '';

  for await (const chunk of chunks) {
    const choice = chunk.choices?.[0];

    deltas.add(choice?.delta ?? {});
    finish = choice?.finish_reason || finish;
    listener.onProgress(deltas.text);
  }

  const failure = FAILED_FINISHES[finish];
  if (failure) throw new ModelError(failure);

  return deltas.reply();
};
