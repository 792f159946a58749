/** The data worker's side of the SQL engine. */
import { problemOf, type Problem } from '../../errors.ts';
import type { RunningWorker } from '../../workers/start.ts';
import type { Column } from '../attributes.ts';
import type { Sql } from './contract.ts';
import type { QueryApi } from './job.ts';
import { unpack } from './packed.ts';
import { Runner } from './runner.ts';
import { asLayer } from './supply.ts';
import { tableOf } from './table.ts';

/** `start` is called at once, and again for a query that finds the worker ended. */
export function createSql(start: () => RunningWorker<QueryApi>, timeLimitMs?: number): Sql {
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
          signal.throwIfAborted();

          const problem = problemOf(error);
          // An engine that does not start for one expression will not for the next.
          if (problem.code === 'unavailable')
            return expressions.map((other) => results.get(other) ?? problem);
          results.set(text, problem);
        }
      }

      return expressions.map((text) => results.get(text)!);
    },

    async select(text, sources, signal, view) {
      const datasets = [...sources.values()];
      const files = new Map([...sources].map(([id, dataset]) => [id, runner.outline(dataset)]));
      const [rows, { featuresOfTable, warningsOfFiles }] = await Promise.all([
        runner.run({ kind: 'select', text, files, view }, datasets, signal),
        import('./result.ts'),
      ]);

      const result = await featuresOfTable(tableOf(rows, runner.byId(datasets)));

      return { ...result, warnings: [...result.warnings, ...warningsOfFiles(text, sources)] };
    },

    async query(text, tables, signal, options) {
      const datasets = tables.map(({ dataset }) => dataset);
      const layers = tables.map(({ dataset, written, names }) => ({
        ...asLayer(runner.outline(dataset)),
        kept: dataset.kept,
        written,
        names,
      }));
      const job = { kind: 'query', text, layers, view: undefined, ...options } as const;
      const rows = await runner.run(job, datasets, signal);

      return tableOf(rows, runner.byId(datasets), layers.length);
    },
  };
}
