import { proxy } from 'comlink';
import { untilAborted } from '../../abort.ts';
import type { Connection } from '../../agent/connection.ts';
import type { Turn } from '../../agent/history.ts';
import type { Ending, Host } from '../../agent/loop.ts';
import { problemOf } from '../../errors.ts';
import type { AgentApi } from '../../workers/agent.ts';
import { startWorker, type RunningWorker } from '../../workers/start.ts';

/** The loop's worker. It holds nothing between turns, so a new one can always take its place. */
export class AgentWorker {
  private worker?: RunningWorker<AgentApi>;
  private runCount = 0;

  /** Runs the last turn of `history`. Never rejects. */
  async run(
    connection: Connection,
    history: Turn[],
    host: Host,
    signal: AbortSignal,
  ): Promise<Ending> {
    const id = ++this.runCount;
    const stop = () => void this.worker?.call((agent) => agent.stop(id)).catch(() => {});

    try {
      signal.throwIfAborted();
      if (!this.worker || this.worker.ended.aborted) this.worker = startWorker<AgentApi>('agent');

      // A worker that is still starting cannot hear a stop.
      const { worker } = this;
      await untilAborted(
        worker.call(() => Promise.resolve()),
        signal,
      );

      const running = worker.call<Ending>((agent) =>
        agent.run(id, connection, history, proxy(host)),
      );
      if (signal.aborted) stop();
      signal.addEventListener('abort', stop);
      const ending = await running;
      // A worker remembers that a module failed to load, so the next try needs a new one.
      if (ending.reason === 'error' && ending.problem.code === 'unavailable') worker.stop();

      return signal.aborted ? { reason: 'stopped' } : ending;
    } catch (error) {
      return signal.aborted
        ? { reason: 'stopped' }
        : { reason: 'error', problem: problemOf(error) };
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  end(): void {
    this.worker?.stop();
  }
}
