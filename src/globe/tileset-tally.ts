import type { Cesium3DTile, Cesium3DTileContent } from 'cesium';
import { KasugaiError, type Problem } from '../errors.ts';
import type { TileReport } from '../layers/tileset.ts';
import type { Batch } from '../layers/tileset-survey.ts';
import type { Cesium3DTileset } from './tileset-cesium.ts';
import { batchOf, contentsOf, creditsOf, modelOf } from './tileset-features.ts';

const MAX_CREDITS = 20;
const MAX_TEXT_LENGTH = 200;

const fileOf = (tile: Cesium3DTile) =>
  (tile as { _contentResource?: { url: string } })._contentResource?.url;

/** A tileset file that one of its own tiles names would be loaded without end. */
function isCircular(tile: Cesium3DTile): boolean {
  const file = (tile as { hasTilesetContent?: boolean }).hasTilesetContent && fileOf(tile);

  for (let above = tile.parent; file && above; above = above.parent) {
    if (fileOf(above) === file) return true;
  }

  return false;
}

function rethrow(error: Error) {
  throw error;
}

/**
 * Call before each frame. Cesium only logs a bad mesh or a missing texture, and then draws frames for
 * ever as it waits for the tile. Thrown, the error makes the tile a failed one.
 */
export function failBadModels(primitive: Cesium3DTileset): void {
  const { _processingQueue } = primitive as unknown as { _processingQueue: Cesium3DTile[] };

  for (const content of _processingQueue.filter(({ content }) => content).flatMap(contentsOf)) {
    const errors = modelOf(content)?.errorEvent;

    if (errors?.numberOfListeners === 0) errors.addEventListener(rethrow);
  }
}

/** What has become of one tileset's tiles. */
export class TileTally {
  readonly batches = new Map<Cesium3DTileContent, Batch>();
  /** Why a style expression of the line cannot be evaluated. */
  ruleFault?: string;
  private readonly credits = new Set<string>();
  private failed?: { count: number; problem: Problem };
  /** Why fetches failed. Cesium passes on only their text. */
  private readonly causes: Problem[] = [];
  private hasDrawn = false;

  watch(primitive: Cesium3DTileset): void {
    primitive.tileLoad.addEventListener((tile: Cesium3DTile) => this.loaded(tile));
    primitive.tileUnload.addEventListener((tile: Cesium3DTile) =>
      contentsOf(tile).forEach((content) => this.batches.delete(content)),
    );
    primitive.tileVisible.addEventListener((tile: Cesium3DTile) => {
      this.hasDrawn = true;
      for (const credit of contentsOf(tile).flatMap(creditsOf)) this.credits.add(credit);
    });
    primitive.tileFailed.addEventListener(({ url, message }: { url?: string; message: string }) =>
      this.fail(message, url),
    );
  }

  note(error: unknown): void {
    if (error instanceof KasugaiError && !this.failed) this.causes.push(error.problem);
  }

  fail(message: string, url = ''): void {
    const { causes, failed } = this;
    const [file, detail] = [url, message].map((text) =>
      text.replace(/\?\S*/g, '').replace(/\s+/g, ' ').slice(0, MAX_TEXT_LENGTH),
    );
    const unreadable = {
      code: 'invalidData',
      en: `${file || 'The tileset'} cannot be read as 3D Tiles (${detail}).`,
      ja: `${file || 'このデータ'} を 3D Tiles として読み込めません（${detail}）。`,
    } as const;

    this.failed = {
      count: (failed?.count ?? 0) + 1,
      problem: failed?.problem ?? causes.find(({ en }) => message.includes(en)) ?? unreadable,
    };
  }

  /** Call after each frame. */
  report(isSettled: boolean): TileReport {
    const { failed, hasDrawn } = this;
    const credits = [...this.credits].filter(Boolean).sort().slice(0, MAX_CREDITS);

    this.credits.clear();

    return {
      batches: [...this.batches.values()],
      isSettled,
      ruleFault: this.ruleFault?.slice(0, MAX_TEXT_LENGTH),
      failed: failed && { ...failed, isAll: isSettled && !hasDrawn },
      credits: credits.map((credit) => credit.slice(0, MAX_TEXT_LENGTH)),
    };
  }

  private loaded(tile: Cesium3DTile) {
    if (isCircular(tile)) {
      tile.children.length = 0;
      this.fail('its files name each other in a circle');
    }
    for (const content of contentsOf(tile)) {
      if (content.featuresLength > 0) this.batches.set(content, batchOf(content));
    }
  }
}
