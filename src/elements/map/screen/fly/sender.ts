import type { Ui } from '../ui.ts';

const MAX_WAITING = 4;

/** `args` is asked when the call's turn has come, so that each press builds on the last. */
export type Send = (tool: string, args?: () => object) => void;

/** Calls of one tool take turns. A slider or a held key that outruns them loses its oldest. */
export function sender(ui: () => Ui): Send {
  const waiting = new Map<string, (() => object)[]>();

  const work = async (tool: string) => {
    for (let next; (next = waiting.get(tool)!.shift());) await ui().act(tool, next());
    waiting.delete(tool);
  };

  return (tool, args = () => ({})) => {
    const calls = waiting.get(tool);

    waiting.set(tool, [...(calls ?? []), args].slice(-MAX_WAITING));
    if (!calls) void work(tool);
  };
}
