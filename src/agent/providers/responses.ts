/** OpenAI's Responses API. Nothing is stored there, so each request replays the earlier items. */
import type { ResponseInputItem } from 'openai/resources/responses/responses';
import type { JsonObject } from '../json.ts';
import { ModelError } from '../model-error.ts';
import type { Message, ModelMessage, RequestedCall, Stream } from '../model.ts';
import { chunksOf, errorOf } from './openai-client.ts';

const COMPLAINTS = { noReasoning: /encrypted content is not supported|"param":"include"/i };

function itemsOf({ text, calls, echo }: ModelMessage): JsonObject[] {
  const callItems = calls.map(({ id, name, args }) => ({
    type: 'function_call',
    call_id: id,
    name,
    arguments: JSON.stringify(args),
  }));

  // Reasoning can be replayed only with its content, and the other items' ids only with it.
  const isReplayable = echo?.every((item) => item.type !== 'reasoning' || item.encrypted_content);
  if (!echo?.length || !isReplayable) {
    return [...(text ? [{ role: 'assistant', content: text }] : []), ...callItems];
  }

  return echo.map((item) =>
    item.type === 'function_call' ? { ...item, ...callItems.shift() } : item,
  );
}

function inputOf(message: Message): JsonObject[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];

  const results = message.calls.map(({ id, output }) => ({
    type: 'function_call_output',
    call_id: id,
    output,
  }));

  return [...itemsOf(message), ...results];
}

export const stream: Stream = async (connection, { instructions, tools, messages }, listener) => {
  const declarations = tools.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    parameters: inputSchema,
    // Strict mode would make every optional argument required.
    strict: false,
  }));
  const events = chunksOf(connection, COMPLAINTS, (client, needs) =>
    client.responses.create(
      {
        model: connection.model,
        stream: true,
        store: false,
        include: needs('noReasoning') ? undefined : ['reasoning.encrypted_content'],
        instructions: instructions || undefined,
        tools: declarations.length > 0 ? declarations : undefined,
        input: messages.flatMap(inputOf) as unknown as ResponseInputItem[],
      },
      { signal: listener.signal },
    ),
  );

  const calls: RequestedCall[] = [];
  const echo: JsonObject[] = [];
  let text = '';

  for await (const event of events) {
    switch (event.type) {
      case 'response.output_item.added':
        if (text && event.item.type === 'message') text += '\n\n';
        break;
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        text += event.delta;
        break;
      case 'response.output_item.done': {
        const { item } = event;
        echo.push({ ...item });
        if (item.type === 'function_call') {
          calls.push({ id: item.call_id, name: item.name, args: item.arguments });
        }
        break;
      }
      case 'response.completed':
        return { text, calls, echo };
      case 'response.incomplete': {
        const isBlocked = event.response.incomplete_details?.reason === 'content_filter';
        throw new ModelError(isBlocked ? 'blocked' : 'length');
      }
      case 'response.failed':
        throw errorOf(event.response.error);
      case 'error':
        throw errorOf(event);
    }

    listener.onProgress(text);
  }

  throw new ModelError('cut');
};
