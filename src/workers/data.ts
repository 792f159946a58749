import { transfer } from 'comlink';
import type { DataEngine } from '../data/contract.ts';
import { createEngine } from '../data/engine.ts';
import { serve } from './serve.ts';

const engine = createEngine();

const moved = (bitmap: ImageBitmap | null) => bitmap && transfer(bitmap, [bitmap]);

serve({
  ...engine,
  paint: (...tile) => engine.paint(...tile).then(moved),
  drape: (...tile) => engine.drape(...tile).then(moved),
} satisfies DataEngine);
