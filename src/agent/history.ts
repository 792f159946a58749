/**
 * The conversation as the model knows it, in no provider's form. A call and its result are one
 * record, so no stop, failure or trimming can leave one without the other.
 */
import type { JsonObject } from './json.ts';

/** Characters of history that a request may carry: about 15,000 tokens of English. */
export const HISTORY_BUDGET = 60_000;
/** Trimming changes the start of the prompt and so empties its cache: make room for a while. */
const TRIMMED_SHARE = 0.6;
const SHORTENED_OUTPUT_LENGTH = 300;

export interface AnsweredCall {
  /** Empty if the provider gave none. */
  id: string;
  name: string;
  args: JsonObject;
  ok: boolean;
  /** The result, as JSON text. */
  output: string;
}

/** One reply of the model, with the results of its calls. */
export interface Step {
  text: string;
  calls: AnsweredCall[];
  /** What the model named by `source` wants back unchanged: signatures and reasoning. */
  echo?: { source: string; items: JsonObject[] };
}

export interface Turn {
  id: string;
  question: string;
  /** The state of the map when the question was asked. */
  situation: string;
  steps: Step[];
}

const sizeOf = (value: unknown) => JSON.stringify(value).length;

function shortened(call: AnsweredCall): AnsweredCall {
  const output = JSON.stringify({
    ok: call.ok,
    note: 'Shortened to save space. Call the tool again for the whole result.',
    start: call.output.slice(0, SHORTENED_OUTPUT_LENGTH).toWellFormed(),
  });
  const isShortened = call.output.startsWith(output.slice(0, output.indexOf('"start"')));

  return isShortened || output.length >= call.output.length ? call : { ...call, output };
}

/**
 * Fits the history into `budget` characters. Old results are shortened first, then whole turns go,
 * oldest first. The newest question and the newest step's results always stay whole.
 */
export function trim(history: Turn[], budget = HISTORY_BUDGET): Turn[] {
  let size = sizeOf(history);
  if (size <= budget) return history;

  const target = budget * TRIMMED_SHARE;
  const turns = structuredClone(history);
  const shorten = (steps: Step[], limit: number) => {
    for (const step of steps) {
      if (size <= limit) return;

      size -= sizeOf(step);
      step.calls = step.calls.map(shortened);
      size += sizeOf(step);
    }
  };

  shorten(
    turns.slice(0, -1).flatMap((turn) => turn.steps),
    target,
  );
  while (size > target && turns.length > 1) size -= sizeOf(turns.shift());
  shorten(turns.at(-1)?.steps.slice(0, -1) ?? [], budget);

  return turns;
}

/** A turn ready to be taken up again: without the answer that was broken off. */
export function reopened(turn: Turn): Turn {
  return { ...turn, steps: turn.steps.filter((step) => step.calls.length > 0) };
}
