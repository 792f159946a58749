import type { Problem } from '../../errors.ts';
import type { Phrase } from '../../language.ts';
import type { Column } from '../attributes.ts';
import type { Bbox } from '../contract.ts';
import type { Dataset } from '../dataset.ts';

/** What a query may call a layer. */
export interface TableNames {
  /** As its FROM clauses have it. */
  written: string[];
  /** Its id and titles, each of which may stand before a column's name. */
  names: string[];
}

/** A query over loaded layers, as the page sends it. `computeQuery` makes one. */
export interface LayerQuery {
  sql: string;
  layers: (TableNames & { key: string; label?: string })[];
}

export interface QueryOptions {
  /** Rows past this many are counted, and not kept. */
  limit?: number;
  /** Asks for `featuresOf`. `sole` is cheaper: it gives at most a row's only feature of a table. */
  trace?: 'all' | 'sole';
}

/** The result of a query over layers. */
export interface SqlTable {
  fields: string[];
  /** Those of the fields whose values are GeoJSON geometries. */
  geometryFields: string[];
  /** Those of the fields that the outermost SELECT groups by. */
  keyFields: string[];
  /** Of cells that the query could not read as it needed them. */
  warnings: Phrase[];
  /** The rows that can be read. */
  rowCount: number;
  /** With those past `limit`. */
  total: number;
  /** A missing value is null. */
  column(field: string): Column;
  /**
   * For each of the query's layers, the ascending indexes of the features that a row came from: through
   * joins, groups, DISTINCT, set operations, WITH and subqueries in FROM. A subquery that stands for a
   * value or a condition adds none, nor does a recursive table. All are empty without `trace`.
   */
  featuresOf(row: number): Uint32Array[];
}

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
  /** A query whose tables are layers, as filtered. It measures in metres, and can read no file. */
  query(
    sql: string,
    layers: (TableNames & { dataset: Dataset })[],
    signal: AbortSignal,
    options?: QueryOptions,
  ): Promise<SqlTable>;
}
