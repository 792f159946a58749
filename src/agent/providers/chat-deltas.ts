/** Puts a Chat Completions reply together, however the server has cut it up. */
import { parseObject, type JsonObject } from '../json.ts';
import type { Reply, RequestedCall } from '../model.ts';

const LEAKED_CALL = /<tool_call>(.*?)<\/tool_call>/gs;
const LEAK_START = '<tool_call>';

interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

type ReasoningDetail = JsonObject & { text?: string; summary?: string };

export interface Delta {
  content?: string | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
  reasoning_content?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
}

interface PartialCall extends RequestedCall {
  index?: number;
  extra: JsonObject;
}

export class ChatDeltas {
  private content = '';
  private readonly calls: PartialCall[] = [];
  private readonly reasoning: { reasoning_content?: string; reasoning_details?: JsonObject[] } = {};

  /** The text to show while the reply arrives. */
  get text(): string {
    return this.content.split(LEAK_START, 1).join('');
  }

  add(delta: Delta): void {
    this.content += delta.content ?? delta.refusal ?? '';
    for (const call of delta.tool_calls ?? []) this.addCall(call);
    for (const detail of delta.reasoning_details ?? []) this.addDetail(detail);

    if (typeof delta.reasoning_content === 'string') {
      this.reasoning.reasoning_content ??= '';
      this.reasoning.reasoning_content += delta.reasoning_content;
    }
  }

  /** The echo holds the fields to send back: first the message's, then each call's. */
  reply(): Reply {
    const calls = this.calls.map(({ id, name, args }) => ({ id, name, args }));
    const echo = [this.reasoning, ...this.calls.map((call) => call.extra)];
    if (calls.length > 0) return { text: this.content, calls, echo };

    // A server that fails to parse its model's calls passes them on as text.
    const text = this.content.replace(LEAKED_CALL, (leak, json: string) => {
      const { name, arguments: args } = parseObject(json) ?? {};
      if (typeof name !== 'string') return leak;

      calls.push({ id: '', name, args });

      return '';
    });

    return { text, calls, echo };
  }

  private callFor({ id, index, function: called }: CallDelta): PartialCall | undefined {
    const last = this.calls.findLast((call) => index === undefined || call.index === index);
    if (id) return last?.id === id && !this.startsAnother(last, called) ? last : undefined;

    return last && this.startsAnother(last, called) ? undefined : last;
  }

  /** Where ids and indexes tell nothing, a name after whole arguments does. */
  private startsAnother(last: PartialCall, called: CallDelta['function']): boolean {
    if (!called?.name || !last.name) return false;
    if (called.name !== last.name) return true;

    return Boolean(called.arguments && (typeof last.args !== 'string' || parseObject(last.args)));
  }

  private addCall(delta: CallDelta): void {
    let call = this.callFor(delta);
    if (!call) {
      const isNewId = this.calls.every(({ id }) => id !== delta.id);
      call = { id: (isNewId && delta.id) || '', index: delta.index, name: '', args: '', extra: {} };
      this.calls.push(call);
    }

    const { name, arguments: args } = delta.function ?? {};
    call.name ||= name ?? '';
    if (typeof args !== 'string') call.args = args ?? call.args;
    else if (typeof call.args === 'string') call.args += args;
    if (delta.extra_content) call.extra = { extra_content: delta.extra_content };
  }

  /** A block of reasoning text comes in pieces, and its signature covers the whole. */
  private addDetail(detail: ReasoningDetail): void {
    const details: ReasoningDetail[] = (this.reasoning.reasoning_details ??= []);
    const last = details.at(-1);
    const field = detail.type === 'reasoning.summary' ? 'summary' : 'text';
    const continues =
      detail.type !== 'reasoning.encrypted' &&
      last?.type === detail.type &&
      last?.index === detail.index;

    if (last && continues) {
      Object.assign(last, detail, { [field]: (last[field] ?? '') + (detail[field] ?? '') });
    } else {
      details.push({ ...detail });
    }
  }
}
