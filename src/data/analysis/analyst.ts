/** The data worker's side of an analysis: it sends the inputs, and makes a layer of what returns. */
import { proxy } from 'comlink';
import { notFound } from '../../names.ts';
import type { RunningWorker } from '../../workers/start.ts';
import { ofColumns, type Attributes, type Column } from '../attributes.ts';
import type { Progress } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { passing } from '../query/conditions.ts';
import { fieldNamed, titlesOf } from '../query/title.ts';
import { computedOf, leadingRows } from '../snapshot.ts';
import type { AnalysisApi, SentInput } from './api.ts';
import type { Analysis, AnalysisRequest } from './contract.ts';
import type { MadeFeatures } from './kernel.ts';
import { atOnce } from './location/at-once.ts';

function extract(dataset: Dataset, input: AnalysisRequest['inputs'][number]) {
  const { title, fields = [], where = [], titles } = input;
  const { shapes, attributes } = dataset;
  const columns = fields.map((name) => {
    const field = fieldNamed(dataset, name);
    if (field === undefined) throw notFound({ en: 'field', ja: '属性' }, name, attributes.fields);

    return attributes.column(field);
  });

  const kept = where.length > 0 ? passing(dataset, where) : undefined;

  return {
    title,
    shapes: kept ? shapes.only(kept) : shapes,
    kept: kept ?? dataset.kept,
    columns: [...columns, ...(titles ? [titlesOf(dataset, titles.label)] : [])],
  };
}

function sent({ title, shapes, kept, columns }: ReturnType<typeof extract>): SentInput {
  const valuesOf = (column: Column) =>
    Array.from({ length: shapes.featureTotal }, (_, feature) => column(feature));

  return { title, arrays: shapes.arrays, kept, columns: columns.map(valuesOf) };
}

/** A field whose name is taken gets a number. The analysis's own keep theirs, so callers know them. */
function attributesOf(
  { origins, columns: own }: Omit<MadeFeatures, 'shapes'>,
  datasets: Dataset[],
): Attributes {
  const taken = new Set(own.map(([name]) => name.toLowerCase()));
  const columns = new Map<string, Column>();

  origins.forEach((origin, input) => {
    const { attributes } = datasets[input]!;

    for (const field of origin ? attributes.fields : []) {
      const column = attributes.column(field);
      let name = field;

      for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${field}_${count}`;
      taken.add(name.toLowerCase());
      columns.set(name, (row) => (origin![row]! < 0 ? null : column(origin![row]!)));
    }
  });
  for (const [name, values] of own) {
    columns.set(name, (row) => (Number.isNaN(values[row]) ? null : values[row]));
  }

  return ofColumns(columns);
}

/** Each running job has a worker to itself, so that a stop ends no other, and none waits its turn. */
export class Analyst {
  private spare?: RunningWorker<AnalysisApi>;

  constructor(private readonly start: () => RunningWorker<AnalysisApi>) {
    // A result is likely to be coloured next, and that code can arrive meanwhile.
    import('../style/rendering.ts').catch(() => {});
    import('../style/thematic/apply.ts').catch(() => {});
  }

  async run(
    request: AnalysisRequest,
    datasets: Dataset[],
    signal: AbortSignal,
    report: (progress: Progress) => void,
  ): Promise<Analysis> {
    const inputs = datasets.map((dataset, place) => extract(dataset, request.inputs[place]!));
    const { features, facts, warnings } =
      (await atOnce(request.kernel, inputs, request.options)) ??
      (await this.withWorker(signal, (worker) =>
        worker.call((api) =>
          api.run(request.kernel, inputs.map(sent), request.options, proxy(report)),
        ),
      ));
    if (!features) return { facts, warnings };

    const { shapes } = features;
    const arrays = typeof shapes === 'number' ? inputs[shapes]!.shapes.arrays : shapes;
    const attributes = attributesOf(features, datasets);
    if (!request.isUndrawn)
      return {
        computed: await computedOf(arrays, attributes, request.preview, signal),
        facts,
        warnings,
      };

    const leading = leadingRows(attributes, arrays.isMulti.length, request.preview);

    return { rows: leading.map((row) => attributes.row(row)), facts, warnings };
  }

  private async withWorker<Result>(
    signal: AbortSignal,
    use: (worker: RunningWorker<AnalysisApi>) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();

    const worker = this.spare && !this.spare.ended.aborted ? this.spare : this.start();
    const stop = () => worker.stop();

    this.spare = undefined;
    signal.addEventListener('abort', stop);
    try {
      const result = await use(worker);

      this.keep(worker);

      return result;
    } catch (error) {
      // A browser remembers a module that failed to load.
      stop();
      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  private keep(worker: RunningWorker<AnalysisApi>) {
    this.spare?.stop();
    this.spare = worker;
  }
}
