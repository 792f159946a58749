import { releaseProxy, type Remote } from 'comlink';
import type { Connection } from '../agent/connection.ts';
import type { Turn } from '../agent/history.ts';
import { runTurn, type Ending, type Host } from '../agent/loop.ts';
import { PATIENCE } from '../agent/request.ts';
import { stream } from '../agent/stream.ts';
import { serve } from './serve.ts';

const running = new Map<number, AbortController>();

const api = {
  /** Runs the last turn of `history`. The ending comes after every event has been delivered. */
  async run(id: number, connection: Connection, history: Turn[], host: Host): Promise<Ending> {
    const turn = new AbortController();
    let delivered: void | Promise<void> = undefined;
    running.set(id, turn);

    const ending = await runTurn(
      { stream, connection, patience: PATIENCE },
      history,
      {
        context: () => host.context(),
        callTool: (name, args) => host.callTool(name, args),
        emit: (event) => (delivered = host.emit(event)),
      },
      turn.signal,
    );

    // Events and the ending travel on different ports, so nothing else keeps them in order.
    await Promise.resolve(delivered);
    running.delete(id);
    (host as Remote<Host>)[releaseProxy]();

    return ending;
  },

  stop(id: number): void {
    running.get(id)?.abort();
  },
};

export type AgentApi = typeof api;

serve(api);
