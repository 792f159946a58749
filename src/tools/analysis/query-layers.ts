/** Runs work on a query whose tables are layers. */
import type { LayerQuery } from '../../data/sql/contract.ts';
import { problemOf } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { Job } from '../../layers/layers.ts';
import type { Layer } from '../../project/model.ts';
import type { ToolContext } from '../tool.ts';
import { compute, type Basis } from './analyze.ts';
import { habitsIn } from './query-habits.ts';
import { layersIn, namesOf } from './query-names.ts';

/** A sheet of statistics fails as a layer, for want of positions, and can be joined all the same. */
async function asTable(layer: Layer, { layers, signal }: ToolContext): Promise<Layer> {
  const { source } = layer;
  if (source.kind !== 'vector') return layer;

  const { origin } = source.data;
  if (origin.format !== 'csv' && origin.format !== 'xlsx') return layer;

  const problem = await layers.load(layer, signal).catch(problemOf);
  if (problem?.code !== 'invalidData') return layer;

  const data = { ...source.data, origin: { ...origin, isTable: true } };

  return { ...layer, source: { ...source, data } };
}

/**
 * The layers that the query names are read whole, and cited. `layers` are in the order of `query.layers`.
 * `warning` has the work's `warnings`, and whatever else may have made the answer wrong.
 */
export async function computeQuery<Result extends object>(
  context: ToolContext,
  task: Phrase,
  text: string,
  work: (job: Job, query: LayerQuery, layers: Layer[]) => Promise<Result & { warnings?: Phrase[] }>,
): Promise<Result & { warning: string; basis: Basis }> {
  const { sql, written } = layersIn(text, context.store.state);
  const named = [...written.keys()];
  const layers = await Promise.all(named.map((layer) => asTable(layer, context)));

  return compute(context, task, layers, async (job) => {
    const tables = named.map((layer, place) => ({
      key: job.readings[place]!.key,
      label: job.readings[place]!.style.label,
      written: written.get(layer)!,
      names: namesOf(layer),
    }));
    const result = await work(job, { sql, layers: tables }, layers);
    const warnings = [
      habitsIn(text),
      ...(result.warnings ?? []).map(({ en }) => en),
      ...layers
        .filter((layer) => !named.includes(layer))
        .map(({ title }) => `"${title}" has no positions, so its geometry is NULL.`),
    ];

    return Object.assign(result, { warning: warnings.filter(Boolean).join(' ') });
  });
}
