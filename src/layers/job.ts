import type { Remote } from 'comlink';
import type { DataEngine, DatasetInfo, StyledDataset } from '../data/contract.ts';
import type { Layer } from '../project/model.ts';
import type { Datasets } from './datasets.ts';
import type { Layers } from './layers.ts';

export interface Reading extends StyledDataset {
  engine: Remote<DataEngine>;
  info: DatasetInfo;
}

/** Work on several whole layers. The worker knows it by `id`. */
export interface Job {
  engine: Remote<DataEngine>;
  id: string;
  readings: Reading[];
}

export async function runJob<Result>(
  host: Pick<Layers, 'read' | 'call'>,
  datasets: Datasets,
  layers: readonly Layer[],
  signal: AbortSignal,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const id = datasets.nextKey();
  const stop = () => datasets.free(id);
  const run = (engine: Remote<DataEngine>, readings: Reading[]) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);

    return work({ engine, id, readings }).finally(() => signal.removeEventListener('abort', stop));
  };
  const holding = (readings: Reading[]): Promise<Result> => {
    const layer = layers[readings.length];

    return layer
      ? host.read(layer, signal, (reading) => holding([...readings, reading]))
      : host.call((engine) => run(engine, readings));
  };

  // Side by side, and so that a layer without features is refused before any is read.
  await Promise.all(layers.map((layer) => host.read(layer, signal, async () => {})));

  return holding([]);
}
