import { releaseProxy, transfer, type Remote } from 'comlink';
import type { DataEngine, Progress } from '../data/contract.ts';
import { createEngine } from '../data/engine.ts';
import type { Sql } from '../data/sql/contract.ts';
import { serve } from './serve.ts';

const PROGRESS_INTERVAL_MS = 100;

let sql: Promise<Sql> | undefined;

async function startSql(): Promise<Sql> {
  const [{ createSql }, { startWorker }] = await Promise.all([
    import('../data/sql/client.ts'),
    import('./start.ts'),
  ]);

  return createSql(() => startWorker('query'));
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
