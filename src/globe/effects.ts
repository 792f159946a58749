import type { GlobeContext, GlobePart } from './part.ts';

export class Effects implements GlobePart {
  constructor(readonly context: GlobeContext) {}

  draw(): void {}
}
