import type { Problem } from '../../errors.ts';
import type { Column } from '../attributes.ts';
import type { Bbox } from '../contract.ts';
import type { Dataset } from '../dataset.ts';

/**
 * The SQL engine, as the data worker uses it. It runs in a worker of its own, which is ended when
 * `signal` aborts or a query passes its time limit. Failures are `KasugaiError`s.
 */
export interface Sql {
  /** 1 for each feature that meets the condition. `:bbox` stands for `view`, or for the world. */
  filter(dataset: Dataset, where: string, signal: AbortSignal, view?: Bbox): Promise<Uint8Array>;
  /**
   * The value of each QGIS expression for each feature; a condition gives 1, 0 or null. One that
   * cannot be evaluated gives its problem, and leaves the others alone.
   */
  evaluate(
    dataset: Dataset,
    expressions: string[],
    signal: AbortSignal,
  ): Promise<(Column | Problem)[]>;
  /** A query's rows as features. `files` are by the `id` that `filesIn` gives each. */
  select(
    sql: string,
    files: Map<string, Dataset>,
    signal: AbortSignal,
    view?: Bbox,
  ): Promise<Dataset>;
}
