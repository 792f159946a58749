import { LRUCache } from 'lru-cache';
import { looksOf, type Layer } from '../style/looks.ts';
import { LayerPainter } from './layer-painter.ts';
import { blankPixels, bleed, layOver, type Pixels } from './pixels.ts';
import { TILE_PIXELS, type Tile } from './tile.ts';

const CACHE_BYTES = 64 * 1024 * 1024;
/** What remembering that a tile is empty is taken to cost. */
const EMPTY_TILE_BYTES = 1024;

interface CachedTile {
  key: string;
  pixels: Pixels | null;
}

/** Composes tiles of several layers, so that a change to one layer repaints only that one. */
export class Painter {
  private layerPainter?: LayerPainter;
  private readonly cache = new LRUCache<string, CachedTile>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ pixels }) => pixels?.byteLength ?? EMPTY_TILE_BYTES,
  });

  /** The layers, listed from the top down, as one picture. Null if it would be empty. */
  compose(layers: Layer[], tile: Tile): Pixels | null {
    let picture: Pixels | null = null;

    for (const layer of layers.toReversed()) {
      const pixels = this.layerTile(layer, tile);
      const opacity = Math.min(layer.style.opacity, 1);

      if (!pixels) continue;
      if (!picture && opacity === 1) picture = pixels.slice();
      else layOver((picture ??= blankPixels()), pixels, opacity);
    }

    return picture;
  }

  async paint(layers: Layer[], tile: Tile): Promise<ImageBitmap | null> {
    const picture = this.compose(layers, tile);
    if (!picture) return null;

    bleed(picture);

    return createImageBitmap(new ImageData(picture, TILE_PIXELS), {
      imageOrientation: 'flipY',
      premultiplyAlpha: 'none',
      colorSpaceConversion: 'none',
    });
  }

  /** Drops the tiles of a dataset that was replaced or freed. */
  forget(key: string): void {
    for (const [id, tile] of [...this.cache]) if (tile.key === key) this.cache.delete(id);
  }

  private layerTile(layer: Layer, tile: Tile): Pixels | null {
    const id = JSON.stringify([layer.key, tile, looksOf(layer).signature]);
    const cached = this.cache.get(id);
    if (cached) return cached.pixels;

    const pixels = (this.layerPainter ??= new LayerPainter()).paint(layer, tile);
    this.cache.set(id, { key: layer.key, pixels });

    return pixels;
  }
}
