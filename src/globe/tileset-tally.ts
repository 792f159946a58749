import type { Cesium3DTile, Cesium3DTileContent } from 'cesium';
import { KasugaiError, type Problem } from '../errors.ts';
import type { TileReport } from '../layers/tileset.ts';
import type { Batch } from '../layers/tileset-survey.ts';
import type { Cesium3DTileset } from './tileset-cesium.ts';
import { batchOf, contentsOf, creditsOf } from './tileset-features.ts';

/** Far deeper than any real tree: its files name each other in a circle. */
const MAX_DEPTH = 100;
const MAX_CREDITS = 20;
const MAX_TEXT_LENGTH = 200;

const depthOf = ({ parent }: Cesium3DTile): number => (parent ? depthOf(parent) + 1 : 0);

/** What has become of one tileset's tiles. */
export class TileTally {
  readonly batches = new Map<Cesium3DTileContent, Batch>();
  /** Why a style expression of the line cannot be evaluated. */
  ruleFault?: string;
  private readonly credits = new Set<string>();
  private failed?: { count: number; problem: Problem };
  /** Why the latest fetch failed. Cesium passes on only its text. */
  private cause?: Problem;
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
    if (error instanceof KasugaiError) this.cause = error.problem;
  }

  fail(message: string, url = ''): void {
    const { cause, failed } = this;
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
      problem: failed?.problem ?? (cause && message.includes(cause.en) ? cause : unreadable),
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
    if (depthOf(tile) > MAX_DEPTH) {
      tile.children.length = 0;
      this.fail('its files name each other in a circle');
    }
    for (const content of contentsOf(tile)) {
      if (content.featuresLength > 0) this.batches.set(content, batchOf(content));
    }
  }
}
