import { transfer } from 'comlink';
import type { Analyst } from '../data/analysis/analyst.ts';
import type { DataEngine } from '../data/contract.ts';
import { createEngine } from '../data/engine.ts';
import type { Sql } from '../data/sql/contract.ts';
import { reporting } from './progress.ts';
import { serve } from './serve.ts';

let sql: Promise<Sql> | undefined;
let analyst: Promise<Analyst> | undefined;

async function startSql(): Promise<Sql> {
  const [{ createSql }, { startWorker }] = await Promise.all([
    import('../data/sql/client.ts'),
    import('./start.ts'),
  ]);

  return createSql(() => startWorker('query'));
}

async function startAnalyst(): Promise<Analyst> {
  const [{ Analyst }, { startWorker }] = await Promise.all([
    import('../data/analysis/analyst.ts'),
    import('./start.ts'),
  ]);

  return new Analyst(() => startWorker('analysis'));
}

const engine = createEngine(
  () => (sql ??= startSql()),
  () => (analyst ??= startAnalyst()),
);

const moved = (bitmap: ImageBitmap | null) => bitmap && transfer(bitmap, [bitmap]);

serve({
  ...engine,

  load: (key, source, options, report) =>
    reporting(report, (local) => engine.load(key, source, options, local)),
  analyze: (job, request, report) =>
    reporting(report, (local) => engine.analyze(job, request, local)),
  paint: (...tile) => engine.paint(...tile).then(moved),
  drape: (...tile) => engine.drape(...tile).then(moved),
  async solids(...request) {
    const solids = await engine.solids(...request);
    const arrays = solids.meshes.flatMap((mesh) => Object.values(mesh).filter(ArrayBuffer.isView));

    return transfer(
      solids,
      arrays.map(({ buffer }) => buffer),
    );
  },
} satisfies DataEngine);
