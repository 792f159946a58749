import type { GlobeContext, GlobePart } from './part.ts';

export class Extrusions implements GlobePart {
  constructor(readonly context: GlobeContext) {}

  draw(): void {}
}
