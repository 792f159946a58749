import { atMost, untilAborted } from '../abort.ts';
import type { DataEngine, DatasetInfo, LegendEntry } from '../data/contract.ts';
import { KasugaiError, problemOf, type Problem } from '../errors.ts';
import { SLOW_LOAD_MS } from '../limits.ts';
import type { NetworkPolicy } from '../network.ts';
import type { VectorSource } from '../project/model.ts';
import type { RunningWorker } from '../workers/start.ts';

export type DataWorker = RunningWorker<DataEngine>;

export type Dataset = {
  /** Its name in the worker. A source that is read again gets a new one. */
  key: string;
  settled: Promise<void>;
  settledOrSlow: Promise<void>;
  /** By the JSON of a style. */
  legends: Map<string, LegendEntry[]>;
} & (
  | { status: 'loading' }
  | { status: 'ready'; info: DatasetInfo }
  | { status: 'failed'; problem: Problem }
);

export type ReadyDataset = Extract<Dataset, { status: 'ready' }>;

/** What makes two sources the same data, however they are styled. */
const identityOf = ({ layerId, format, from, lon, lat }: VectorSource) =>
  JSON.stringify([layerId, format, typeof from === 'string' && from, lon, lat]);

/** The sources that the data worker holds. The worker is a cache: all of it can be read again. */
export class Datasets {
  private readonly all = new Map<string, Dataset>();
  private running?: DataWorker;
  private loads = 0;

  constructor(
    private readonly startWorker: () => DataWorker,
    private readonly policy: NetworkPolicy,
    private readonly changed: () => void,
  ) {}

  get worker(): DataWorker {
    if (this.running) return this.running;

    const worker = this.startWorker();
    worker.ended.addEventListener('abort', () => this.onWorkerEnd(worker));

    return (this.running = worker);
  }

  get(source: VectorSource): Dataset | undefined {
    return this.all.get(identityOf(source));
  }

  /** The loads that are under way. */
  get pending(): Dataset[] {
    return [...this.all.values()].filter(({ status }) => status === 'loading');
  }

  /** Begins to read a source, in place of whatever was read from it before. */
  start(source: VectorSource): Dataset {
    const identity = identityOf(source);
    const { format, from, lon, lat, stamp } = source;
    const key = `dataset-${this.loads++}`;
    const address = typeof from === 'string' ? this.policy.address(from) : from;

    const finish = (outcome: Dataset) => {
      if (this.all.get(identity) !== dataset) return;

      this.all.set(identity, outcome);
      this.changed();
    };
    this.drop(identity);
    const settled = this.worker
      .call((engine) => engine.load(key, { format, from: address, lon, lat, stamp }))
      .then(
        (info) => finish({ ...dataset, status: 'ready', info }),
        (error) => finish({ ...dataset, status: 'failed', problem: problemOf(error) }),
      );
    const dataset: Dataset = {
      key,
      settled,
      settledOrSlow: atMost(SLOW_LOAD_MS, settled),
      legends: new Map(),
      status: 'loading',
    };

    this.all.set(identity, dataset);
    this.changed();

    return dataset;
  }

  /** The source's dataset, read now if it has not been or if that failed. */
  async load(source: VectorSource, signal: AbortSignal): Promise<ReadyDataset> {
    let dataset = this.get(source);
    if (!dataset || dataset.status === 'failed') dataset = this.start(source);

    while (dataset?.status === 'loading') {
      await untilAborted(dataset.settled, signal);
      dataset = this.get(source);
    }
    if (dataset?.status === 'ready') return dataset;

    const problem = dataset?.problem ?? problemOf(new DOMException('', 'AbortError'));

    throw new KasugaiError(problem.code, problem);
  }

  /** Frees every dataset but those of `sources`. */
  keepOnly(sources: readonly VectorSource[]): void {
    const wanted = new Set(sources.map(identityOf));

    for (const identity of this.all.keys()) {
      if (!wanted.has(identity)) this.drop(identity);
    }
  }

  /** Ends the worker and forgets what it held. */
  release(): void {
    const worker = this.running;

    this.running = undefined;
    this.all.clear();
    worker?.stop();
  }

  private drop(identity: string) {
    const dataset = this.all.get(identity);
    if (!dataset) return;

    this.all.delete(identity);
    this.running?.call((engine) => engine.drop(dataset.key)).catch(() => {});
  }

  /** Loads under way fail by themselves, so a file that ends the worker is not read in a loop. */
  private onWorkerEnd(worker: DataWorker) {
    if (this.running !== worker) return;

    this.running = undefined;
    for (const [identity, { status }] of this.all) {
      if (status === 'ready') this.all.delete(identity);
    }
    this.changed();
  }
}
