/** Runs work on a query whose tables are layers. */
import type { LayerQuery } from '../../data/sql/contract.ts';
import type { Phrase } from '../../language.ts';
import type { Job } from '../../layers/layers.ts';
import type { Layer } from '../../project/model.ts';
import type { ToolContext } from '../tool.ts';
import { compute } from './analyze.ts';
import { layersIn, namesOf } from './query-names.ts';

/** The layers that the query names are read whole, and cited. `layers` are in the order of `query.layers`. */
export async function computeQuery<Result>(
  context: ToolContext,
  task: Phrase,
  text: string,
  work: (job: Job, query: LayerQuery, layers: Layer[]) => Promise<Result>,
): Promise<Result> {
  const { sql, written } = layersIn(text, context.store.state);
  const layers = [...written.keys()];

  return compute(context, task, layers, (job) => {
    const tables = layers.map((layer, place) => ({
      key: job.readings[place]!.key,
      label: job.readings[place]!.style.label,
      written: written.get(layer)!,
      names: namesOf(layer),
    }));

    return work(job, { sql, layers: tables }, layers);
  });
}
