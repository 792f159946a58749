import { untilAborted } from '../../abort.ts';
import { problemOf } from '../../errors.ts';
import type { RunningWorker } from '../../workers/start.ts';
import type { Dataset } from '../dataset.ts';
import type { Job, Outline, QueryApi, Rows } from './job.ts';
import { LAYER_TIME_LIMIT_MS, TIME_LIMIT_MS } from './limits.ts';
import { tooSlow } from './problems.ts';
import { outlineOf, supplyOf } from './supply.ts';

/** SQLite stops by itself at the time limit, unless it is inside one long call. */
const GRACE_MS = 500;
/** WebAssembly never gives memory back, and a browser remembers a module that failed to load. */
const FATAL = ['tooLarge', 'unavailable', 'failed'];

/** Runs one job at a time, so that ending the worker costs no job but the one at fault. */
export class Runner {
  private worker: RunningWorker<QueryApi>;
  private queue: Promise<unknown> = Promise.resolve();
  private lastId = 0;
  /** By attributes, then by geometry: a restyled or filtered dataset keeps both. */
  private readonly ids = new WeakMap<object, WeakMap<object, number>>();
  private readonly unused = new FinalizationRegistry((id: number) => {
    this.worker.call((api) => api.drop(id)).catch(() => undefined);
  });

  constructor(
    private readonly start: () => RunningWorker<QueryApi>,
    private readonly timeLimitMs?: number,
  ) {
    this.worker = start();
    // SQLite downloads beside the data. If that fails, the first job says so.
    this.worker.call((api) => api.load()).catch(() => undefined);
  }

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
    if (this.worker.ended.aborted) this.worker = this.start();

    const { worker } = this;

    const stop = () => worker.stop();
    signal.addEventListener('abort', stop);

    try {
      await this.equip(job, datasets);

      return await this.timed(
        job,
        worker.call((api) => api.run(job, this.limitOf(job))),
      );
    } catch (error) {
      if (FATAL.includes(problemOf(error).code)) stop();

      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  /** Gives the worker what the job needs and it does not hold yet. */
  private async equip(job: Job, datasets: Map<number, Dataset>): Promise<void> {
    const { worker } = this;
    await worker.call((api) => api.load());

    for (let isReady = false; !isReady;) {
      const { needs, needsSpatial } = await this.timed(
        job,
        worker.call((api) => api.plan(job)),
      );

      if (needsSpatial) await worker.call((api) => api.loadSpatial());
      for (const need of needs) {
        await worker.call((api) => api.supply(supplyOf(datasets.get(need.id)!, need)));
      }
      isReady = !needsSpatial && needs.length === 0;
    }
  }

  private limitOf({ kind }: Job): number {
    return this.timeLimitMs ?? (kind === 'query' ? LAYER_TIME_LIMIT_MS : TIME_LIMIT_MS);
  }

  private timed<T>(job: Job, work: Promise<T>): Promise<T> {
    const limitMs = this.limitOf(job);
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(tooSlow(limitMs)), limitMs + GRACE_MS);

    return untilAborted(work, limit.signal).finally(() => clearTimeout(timer));
  }
}
