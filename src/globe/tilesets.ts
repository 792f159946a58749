import type { GlobeContext, GlobePart } from './part.ts';

export class Tilesets implements GlobePart {
  constructor(readonly context: GlobeContext) {}

  draw(): void {}
}
