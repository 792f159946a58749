import { problemOf } from '../errors.ts';
import type { Picture } from '../layers/view.ts';
import type { GlobeContext, GlobePart } from './part.ts';

/** 3D Tiles. Their code is an eighth of Cesium, so it waits until a picture has some. */
export class Tilesets implements GlobePart {
  private part?: GlobePart;
  private picture?: Picture;
  private isLoading = false;

  constructor(private readonly context: GlobeContext) {}

  get isWaiting(): boolean {
    return this.isLoading || !!this.part?.isWaiting;
  }

  draw(picture: Picture): void {
    this.picture = picture;
    this.part?.draw(picture);
    if (!this.part && !this.isLoading && picture.tilesets.length > 0) void this.load();
  }

  pick(x: number, y: number): boolean {
    return !!this.part?.pick?.(x, y);
  }

  private async load() {
    const { context } = this;

    this.isLoading = true;
    try {
      const { TilesetScene } = await import('./tileset-scene.ts');
      if (context.signal.aborted) return;

      this.part = new TilesetScene(context);
      this.part.draw(this.picture!);
    } catch (error) {
      for (const { tileset } of this.picture!.tilesets) tileset.fail(problemOf(error));
    } finally {
      this.isLoading = false;
    }
  }
}
