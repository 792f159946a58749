/** The data worker's side of the SQL engine. */
import { untilAborted } from '../../abort.ts';
import { problemOf, type Problem } from '../../errors.ts';
import type { RunningWorker } from '../../workers/start.ts';
import type { Column } from '../attributes.ts';
import type { Dataset } from '../dataset.ts';
import type { Sql } from './contract.ts';
import type { Job, Outline, QueryApi, Rows } from './job.ts';
import { TIME_LIMIT_MS } from './limits.ts';
import { unpack } from './packed.ts';
import { tooSlow } from './problems.ts';
import { outlineOf, supplyOf } from './supply.ts';

/** SQLite stops by itself at the time limit, unless it is inside one long call. */
const GRACE_MS = 500;
/** Failures that say nothing about one expression. */
const GENERAL_FAILURES = ['aborted', 'unavailable'];

/** Runs one job at a time, so that ending the worker costs no job but the one at fault. */
class Runner {
  private worker?: RunningWorker<QueryApi>;
  private queue: Promise<unknown> = Promise.resolve();
  private lastId = 0;
  /** By attributes, then by geometry: a restyled or filtered dataset keeps both. */
  private readonly ids = new WeakMap<object, WeakMap<object, number>>();
  private readonly unused = new FinalizationRegistry((id: number) => {
    this.worker?.call((api) => api.drop(id)).catch(() => undefined);
  });

  constructor(
    private readonly start: () => RunningWorker<QueryApi>,
    private readonly timeLimitMs: number,
  ) {}

  outline(dataset: Dataset): Outline {
    return outlineOf(dataset, this.idOf(dataset));
  }

  byId(datasets: Dataset[]): Map<number, Dataset> {
    return new Map(datasets.map((dataset) => [this.idOf(dataset), dataset]));
  }

  run(job: Job, datasets: Dataset[], signal: AbortSignal): Promise<Rows> {
    const turn = this.queue.then(() => this.runNow(job, this.byId(datasets), signal));
    this.queue = turn.then(
      () => undefined,
      () => undefined,
    );

    return untilAborted(turn, signal);
  }

  private idOf({ attributes, shapes: { arrays } }: Dataset): number {
    const ids = this.ids.get(attributes) ?? new WeakMap<object, number>();

    if (!ids.has(arrays)) {
      this.ids.set(attributes, ids.set(arrays, ++this.lastId));
      this.unused.register(attributes, this.lastId);
    }

    return ids.get(arrays)!;
  }

  private async runNow(
    job: Job,
    datasets: Map<number, Dataset>,
    signal: AbortSignal,
  ): Promise<Rows> {
    signal.throwIfAborted();
    if (!this.worker || this.worker.ended.aborted) this.worker = this.start();

    const { worker } = this;
    const plan = () => worker.call((api) => api.plan(job));
    const stop = () => worker.stop();
    signal.addEventListener('abort', stop);

    try {
      for (let needs = await plan(); needs.length > 0; needs = await plan()) {
        for (const need of needs) {
          await worker.call((api) => api.supply(supplyOf(datasets.get(need.id)!, need)));
        }
      }

      return await this.timed(worker.call((api) => api.run(job, this.timeLimitMs)));
    } catch (error) {
      // WebAssembly never gives memory back, and a browser remembers a module that failed to load.
      if (['tooLarge', 'unavailable', 'failed'].includes(problemOf(error).code)) stop();

      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  private timed(work: Promise<Rows>): Promise<Rows> {
    const limit = new AbortController();
    const timer = setTimeout(
      () => limit.abort(tooSlow(this.timeLimitMs)),
      this.timeLimitMs + GRACE_MS,
    );

    return untilAborted(work, limit.signal).finally(() => clearTimeout(timer));
  }
}

/** `start` is called for the first query, and again whenever its worker has ended. */
export function createSql(start: () => RunningWorker<QueryApi>, timeLimitMs = TIME_LIMIT_MS): Sql {
  const runner = new Runner(start, timeLimitMs);

  return {
    async filter(dataset, text, signal, view) {
      const table = runner.outline(dataset);
      const { columns } = await runner.run(
        { kind: 'filter', text, table, view },
        [dataset],
        signal,
      );
      const kept = new Uint8Array(table.rowCount);

      for (const feature of columns[0]!.values.numbers) kept[feature] = 1;

      return kept;
    },

    async evaluate(dataset, expressions, signal) {
      const table = runner.outline(dataset);
      const results = new Map<string, Column | Problem>();

      for (const text of new Set(expressions)) {
        try {
          const { columns } = await runner.run(
            { kind: 'evaluate', text, table, view: undefined },
            [dataset],
            signal,
          );

          results.set(text, unpack(columns[0]!.values));
        } catch (error) {
          if (signal.aborted || GENERAL_FAILURES.includes(problemOf(error).code)) throw error;

          results.set(text, problemOf(error));
        }
      }

      return expressions.map((text) => results.get(text)!);
    },

    async select(text, sources, signal, view) {
      const datasets = [...sources.values()];
      const files = new Map([...sources].map(([id, dataset]) => [id, runner.outline(dataset)]));
      const [rows, { datasetOf }] = await Promise.all([
        runner.run({ kind: 'select', text, files, view }, datasets, signal),
        import('./result.ts'),
      ]);

      return datasetOf(rows, runner.byId(datasets));
    },
  };
}
