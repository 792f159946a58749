/** Runs work on whole layers in the workers, as a task that shows its progress and can be stopped. */
import { proxy } from 'comlink';
import type { Analysis, AnalysisRequest, Extract } from '../../data/analysis/contract.ts';
import type { FactsOf, KernelName, OptionsOf } from '../../data/analysis/kernels.ts';
import type { Progress } from '../../data/contract.ts';
import type { Phrase } from '../../language.ts';
import type { Job } from '../../layers/layers.ts';
import type { Layer, Making } from '../../project/model.ts';
import { citationsOf } from '../layer-summary.ts';
import type { ToolContext } from '../tool.ts';

/** The rows of a new layer that a result shows. `queryLayers` reads the rest. */
const PREVIEW_ROWS = 50;

/** The layers that work rests on, as they were when it began: one may be updated before it ends. */
export type Basis = Pick<Making, 'sources' | 'editions'> & { aiGenerated: boolean };

/** The layers are cited, and read in full whether or not they are visible. */
export async function compute<Result extends object>(
  context: ToolContext,
  task: Phrase,
  layers: Layer[],
  work: (job: Job, report: (progress: Progress) => void) => Promise<Result>,
): Promise<Result & { basis: Basis }> {
  const done = new AbortController();
  const report = context.task(task, undefined, done.signal);

  layers.forEach((layer) => context.cite(layer));

  return context.layers
    .compute(layers, context.signal, async (job) => {
      const basis = {
        sources: citationsOf(layers, context),
        editions: context.layers.editions(layers),
        aiGenerated: layers.some(({ aiGenerated }) => aiGenerated),
      };

      return Object.assign(await work(job, report), { basis });
    })
    .finally(() => done.abort());
}

interface Request<Name extends KernelName> {
  kernel: Name;
  task: Phrase;
  inputs: ({ layer: Layer } & Extract)[];
  options: OptionsOf<Name>;
  preview?: Partial<AnalysisRequest['preview']>;
  isUndrawn?: boolean;
}

export function analyze<Name extends KernelName>(
  { kernel, task, inputs, options, preview, isUndrawn }: Request<Name>,
  context: ToolContext,
) {
  const layers = inputs.map(({ layer }) => layer);

  return compute(context, task, layers, ({ engine, id, readings }, report) => {
    const request: AnalysisRequest = {
      kernel,
      inputs: inputs.map(({ layer, ...extract }, place) => ({
        key: readings[place]!.key,
        title: layer.title,
        ...extract,
      })),
      options,
      preview: { limit: PREVIEW_ROWS, ...preview },
      isUndrawn,
    };

    return engine.analyze(id, request, proxy(report)) as Promise<Analysis<FactsOf<Name>>>;
  });
}
