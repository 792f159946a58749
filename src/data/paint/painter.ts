import { LRUCache } from 'lru-cache';
import { looksOf, type Layer, type Looks } from '../style/looks.ts';
import { geographicTile } from './geographic.ts';
import { LayerPainter } from './layer-painter.ts';
import { blankPixels, bleed, layOver, type Pixels } from './pixels.ts';
import { metersPerPixelOf, TILE_PIXELS, type Tile } from './tile.ts';

const CACHE_BYTES = 64 * 1024 * 1024;
/** What remembering that a tile is empty is taken to cost. */
const EMPTY_TILE_BYTES = 1024;

interface CachedTile {
  key: string;
  pixels: Pixels | null;
}

async function textureOf(picture: Pixels | null): Promise<ImageBitmap | null> {
  if (!picture) return null;

  const image = new ImageData(picture, picture.length / 4 / TILE_PIXELS);
  bleed(image.data, image.width);

  return createImageBitmap(image, {
    imageOrientation: 'flipY',
    premultiplyAlpha: 'none',
    colorSpaceConversion: 'none',
  });
}

/** Composes tiles of several layers, so that a change to one layer repaints only that one. */
export class Painter {
  private layerPainter?: LayerPainter;
  private readonly cache = new LRUCache<string, CachedTile>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ pixels }) => pixels?.byteLength ?? EMPTY_TILE_BYTES,
  });

  /** The layers, listed from the top down, as one picture. Null if it would be empty. */
  private compose(layers: Layer[], tile: Tile): Pixels | null {
    let picture: Pixels | null = null;

    for (const layer of layers.toReversed()) {
      const looks = looksOf(layer, metersPerPixelOf(tile));
      const pixels = looks.isBlank ? null : this.layerTile(layer, looks, tile);
      const opacity = Math.min(layer.style.opacity, 1) * looks.opacity;

      if (!pixels) continue;
      if (!picture && opacity === 1) picture = pixels.slice();
      else layOver((picture ??= blankPixels()), pixels, opacity);
    }

    return picture;
  }

  paint(layers: Layer[], tile: Tile): Promise<ImageBitmap | null> {
    return textureOf(this.compose(layers, tile));
  }

  drape(layers: Layer[], tile: Tile): Promise<ImageBitmap | null> {
    return textureOf(geographicTile(tile, (source) => this.compose(layers, source)));
  }

  /** Drops the tiles of a dataset that was replaced or freed. */
  forget(key: string): void {
    for (const [id, tile] of [...this.cache]) if (tile.key === key) this.cache.delete(id);
  }

  private layerTile(layer: Layer, looks: Looks, tile: Tile): Pixels | null {
    const id = JSON.stringify([layer.key, tile, looks.signature]);
    const cached = this.cache.get(id);
    if (cached) return cached.pixels;

    const pixels = (this.layerPainter ??= new LayerPainter()).paint(layer.dataset, looks, tile);
    this.cache.set(id, { key: layer.key, pixels });

    return pixels;
  }
}
