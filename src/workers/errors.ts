import { transferHandlers } from 'comlink';
import { KasugaiError, problemOf, type Problem } from '../errors.ts';

/** Makes what a worker throws arrive as a `KasugaiError`. Comlink alone keeps only the message. */
export function carryErrors(): void {
  const standard = transferHandlers.get('throw')!;

  transferHandlers.set('throw', {
    canHandle: (value): value is { value: unknown } => standard.canHandle(value),
    serialize: ({ value }: { value: unknown }) => [problemOf(value), []],
    deserialize(problem: Problem) {
      throw new KasugaiError(problem.code, problem);
    },
  });
}
