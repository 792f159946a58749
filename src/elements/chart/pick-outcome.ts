import type { ToolOutcome } from '../bus.ts';
import type { OnPick } from './picking.ts';

/** What a chart is told of the call that a bar made on `map`. */
export function pickOutcome(
  { result, caption }: ToolOutcome,
  map: EventTarget | undefined,
): Awaited<ReturnType<OnPick>> {
  const ended = new Promise((resolve) =>
    map?.addEventListener('kasugai-highlight', resolve, { once: true }),
  );

  return { ...caption, ok: result.ok, ended };
}
