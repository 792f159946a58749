/** One step's request, with the waiting and the retries that it may take. */
import { untilAborted } from '../abort.ts';
import { sourceOf, type Connection } from './connection.ts';
import type { Turn } from './history.ts';
import { ModelError } from './model-error.ts';
import type { Listener, Prompt, Reply, Stream } from './model.ts';
import { messagesOf } from './prompt.ts';

export interface Patience {
  /** Silence that counts as a stalled stream. */
  stallMs: number;
  /** The pause before each retry of a busy server that names none itself. */
  backoffMs: number[];
  /** A server that asks for a longer pause is reported instead. */
  maxWaitMs: number;
}

/** Reasoning models think, and local servers load, for a long time before the first chunk. */
export const PATIENCE: Patience = { stallMs: 120_000, backoffMs: [1000, 3000], maxWaitMs: 30_000 };

export interface Model {
  stream: Stream;
  connection: Connection;
  patience: Patience;
}

export interface RetryListener extends Listener {
  onWait(milliseconds: number): void;
}

function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => (timer = setTimeout(resolve, milliseconds)));

  return untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

async function attempt(model: Model, prompt: Prompt, listener: Listener): Promise<Reply> {
  // Anything else cannot go into a header, and the browser's complaint would quote it.
  if (/[^ -~]/.test(model.connection.key)) throw new ModelError('key');
  listener.signal.throwIfAborted();

  const request = new AbortController();
  const signal = AbortSignal.any([listener.signal, request.signal]);
  const watch = () =>
    setTimeout(() => request.abort(new ModelError('stalled')), model.patience.stallMs);
  let watchdog = watch();

  function onProgress(text: string) {
    if (signal.aborted) return;

    clearTimeout(watchdog);
    watchdog = watch();
    listener.onProgress(text);
  }

  try {
    const streamed = model.stream(model.connection, prompt, { signal, onProgress });
    const reply = await untilAborted(streamed, signal);
    if (!reply.text.trim() && reply.calls.length === 0) throw new ModelError('empty');

    return reply;
  } finally {
    clearTimeout(watchdog);
    // A stream that failed half-way is still open.
    request.abort();
  }
}

/** Asks the model for its next reply. Retries what may pass, and throws the rest. */
export async function requestReply(
  model: Model,
  { history, ...fixed }: Omit<Prompt, 'messages'> & { history: Turn[] },
  listener: RetryListener,
): Promise<Reply> {
  const backoffs = [...model.patience.backoffMs];
  let waitLeftMs = model.patience.maxWaitMs;
  let mayRepeat = true;
  let turns = history;

  for (;;) {
    try {
      const messages = messagesOf(turns, sourceOf(model.connection));

      return await attempt(model, { ...fixed, messages }, listener);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;

      const { kind, retryAfterMs } = error;
      const backoffMs = kind === 'rate' || kind === 'server' ? backoffs.shift() : undefined;
      const waitMs = backoffMs === undefined ? Infinity : (retryAfterMs ?? backoffMs);

      if (waitMs <= waitLeftMs) {
        waitLeftMs -= waitMs;
        listener.onWait(waitMs);
        await pause(waitMs, listener.signal);
      } else if ((kind === 'malformed' || kind === 'empty') && mayRepeat) {
        mayRepeat = false;
      } else if (kind === 'tooLong' && turns.length > 1) {
        turns = turns.slice(Math.ceil(turns.length / 2));
      } else {
        throw error;
      }

      listener.onProgress('');
    }
  }
}
