import { KasugaiError, problemOf } from '../../../errors.ts';
import { excerpt } from '../../values.ts';
import { MAX_IMAGES, MAX_LENGTH } from './limits.ts';
import type { Notes } from './notes.ts';
import { parseXml, type Node } from './xml.ts';

export type LoadImage = (path: string) => Promise<Blob>;

const EMBEDDED = /^(base64:|data:[^,]*;base64,)/;
/** A path on the author's own computer. */
const LOCAL = /^([a-z]:\/|\/|file:)/i;
/** Enough for the largest marker on a fine screen. */
const MAX_BITMAP_PIXELS = 2 * MAX_LENGTH;

async function decode(blob: Blob): Promise<Node | ImageBitmap> {
  if (/^\s*</.test(await blob.slice(0, 1024).text())) return parseXml(await blob.text(), 'svg');

  const bitmap = await createImageBitmap(blob);
  const share = MAX_BITMAP_PIXELS / Math.max(bitmap.width, bitmap.height);
  if (share >= 1) return bitmap;

  return createImageBitmap(bitmap, {
    resizeWidth: Math.ceil(bitmap.width * share),
    resizeHeight: Math.ceil(bitmap.height * share),
    resizeQuality: 'high',
  });
}

/** The SVG and raster images that a style names: inside it, or in files beside it. */
export class Images {
  private readonly images = new Map<string, Node | ImageBitmap | undefined>();

  constructor(private readonly loadImage: LoadImage | undefined) {}

  /** Undefined before `load`, and if the image cannot be had. */
  get(path: string): Node | ImageBitmap | undefined {
    if (!this.images.has(path)) this.images.set(path, undefined);

    return this.images.get(path);
  }

  /** Fetches all that were asked for. False if there are none. */
  async load(notes: Notes): Promise<boolean> {
    const paths = [...this.images.keys()];
    const results = await Promise.allSettled(
      paths.slice(0, MAX_IMAGES).map((path) => this.fetch(path)),
    );

    results.forEach((result, at) => {
      const path = paths[at]!;
      if (result.status === 'fulfilled') return void this.images.set(path, result.value);

      const name = EMBEDDED.test(path) ? 'base64' : excerpt(path.split(/[/\\]/).at(-1)!);
      const { en, ja } = problemOf(result.reason);

      notes.add({
        en: `the image "${name}" cannot be used, so a plain symbol stands for it. ${en}`,
        ja: `画像「${name}」を使えないため、単純な記号で代用しています。${ja}`,
      });
    });
    if (paths.length > MAX_IMAGES) {
      notes.leftOut({
        en: `every image after the first ${MAX_IMAGES}`,
        ja: `${MAX_IMAGES} 個を超える画像`,
      });
    }

    return paths.length > 0;
  }

  /** By the path as it is written, else by the file's name alone. */
  private async fetch(written: string): Promise<Node | ImageBitmap> {
    if (EMBEDDED.test(written)) {
      const bytes = Uint8Array.from(atob(written.replace(EMBEDDED, '')), (byte) =>
        byte.charCodeAt(0),
      );

      return decode(new Blob([bytes]));
    }

    const { loadImage } = this;
    if (!loadImage) {
      throw new KasugaiError('notFound', {
        en: 'Embed it in the style.',
        ja: '画像をスタイルに埋め込んでください。',
      });
    }

    const path = written.replaceAll('\\', '/');
    const name = path.split('/').at(-1)!;
    const read = (one: string) => loadImage(one).then(decode);
    if (LOCAL.test(path) || name === path) return read(name);

    return read(path).catch((error: unknown) =>
      read(name).catch(() => Promise.reject(error as Error)),
    );
  }
}
