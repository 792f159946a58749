import { releaseProxy, transfer, type Remote } from 'comlink';
import type { DataEngine, Progress } from '../data/contract.ts';
import { createEngine } from '../data/engine.ts';
import type { Sql } from '../data/sql/contract.ts';
import { serve } from './serve.ts';

const PROGRESS_INTERVAL_MS = 100;

let sql: Promise<Sql> | undefined;

function startSql(): Promise<Sql> {
  // To be: createSql(() => startWorker('query')), with both imported here, on first use.
  return Promise.reject(new Error('The SQL engine is not wired yet.'));
}

const engine = createEngine(() => (sql ??= startSql()));

const moved = (bitmap: ImageBitmap | null) => bitmap && transfer(bitmap, [bitmap]);

serve({
  ...engine,

  async load(key, source, options, report) {
    const remote = report as Remote<(progress: Progress) => void> | undefined;
    let nextAt = 0;

    try {
      return await engine.load(key, source, options, (progress) => {
        if (performance.now() < nextAt) return;

        nextAt = performance.now() + PROGRESS_INTERVAL_MS;
        void remote?.(progress);
      });
    } finally {
      nextAt = Infinity;
      remote?.[releaseProxy]();
    }
  },

  paint: (...tile) => engine.paint(...tile).then(moved),
  drape: (...tile) => engine.drape(...tile).then(moved),
} satisfies DataEngine);
