import { transfer } from 'comlink';
import type { DataEngine } from '../data/contract.ts';
import { createEngine } from '../data/engine.ts';
import { serve } from './serve.ts';

const engine = createEngine();

serve({
  ...engine,
  async paint(...tile) {
    const bitmap = await engine.paint(...tile);

    return bitmap && transfer(bitmap, [bitmap]);
  },
} satisfies DataEngine);
