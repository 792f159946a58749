import type { GlobeContext, GlobePart } from './part.ts';

export class Terrain implements GlobePart {
  constructor(readonly context: GlobeContext) {}

  draw(): void {}
}
