import { atMost, untilAborted } from '../abort.ts';
import type { LegendEntry } from '../data/contract.ts';
import { KasugaiError } from '../errors.ts';
import type { Phrase } from '../language.ts';
import { SLOW_LOAD_MS } from '../limits.ts';
import type { Layer } from '../project/model.ts';
import type { TilesetSource } from '../project/tileset-source.ts';
import { isInRange } from '../scale.ts';
import { Tileset, type TilesetHost } from './tileset.ts';

export interface TilesetLayer {
  id: string;
  source: TilesetSource;
}

/** A tileset as a view draws it. The view fetches through `tileset`, and reports to it. */
export interface DrawnTileset extends TilesetLayer {
  tileset: Tileset;
  /** Keys of vectors that are not to be draped: each change of a drape is work on every vertex. */
  undraped: string[];
}

const ADRIFT = {
  en: 'The tileset is not placed on the earth, so it cannot be seen. Its root tile needs a transform.',
  ja: 'この 3D Tiles は地球上の位置を持たないため表示されません。ルートのタイルに transform が必要です。',
};

const NO_FIELDS = {
  en: 'No tile with attributes has been loaded, so there is nothing to filter or colour by.',
  ja: '属性を持つタイルが読み込まれていないため、絞り込みや色分けはできません。',
};

export const isTileset = (layer: Layer): layer is Layer & TilesetLayer =>
  layer.source.kind === 'tileset';

const keyOf = ({ id, source }: TilesetLayer) => JSON.stringify([id, source.url, source.viaProxy]);

/** The 3D Tiles layers. Their own files are read here, with or without a globe; their tiles, by the view. */
export class Tilesets {
  private readonly held = new Map<string, Tileset>();

  constructor(private readonly host: TilesetHost) {}

  get work(): Promise<void>[] {
    return [...this.held.values()].flatMap(({ work }) => work ?? []);
  }

  /** Waits for the files that say where the tilesets are, unless they prove slow. */
  readOrSlow(): Promise<void> {
    const readings = [...this.held.values()].flatMap(({ reading }) => reading ?? []);

    return atMost(
      SLOW_LOAD_MS,
      Promise.all(readings).then(() => {}),
    );
  }

  of(layer: TilesetLayer): Tileset {
    const key = keyOf(layer);
    if (!this.held.has(key)) this.held.set(key, new Tileset(layer.source, this.host));

    return this.held.get(key)!;
  }

  /** Reads those that are `shown`, and forgets all that are not `kept`. */
  follow(shown: readonly Layer[], kept: readonly Layer[]): void {
    const keys = new Set(kept.filter(isTileset).map(keyOf));

    for (const [key, tileset] of this.held) {
      if (keys.has(key)) continue;

      tileset.stop();
      this.held.delete(key);
    }
    for (const layer of shown.filter(isTileset)) {
      const tileset = this.of(layer);

      tileset.follow(layer.source.recipe);
      if (tileset.status.status === 'idle') void tileset.open();
    }
  }

  /** Reads the layer's file, and tries its filter on the fields that are known. */
  async load(layer: TilesetLayer, signal: AbortSignal): Promise<void> {
    const tileset = this.of(layer);
    const { recipe } = layer.source;

    await untilAborted(tileset.open(), signal);

    const { root, problem, survey } = tileset;
    if (!root && problem) throw new KasugaiError(problem.code, problem);
    if (recipe.where && survey.fields.size > 0) await untilAborted(survey.sort(recipe), signal);
  }

  async reload(layer: TilesetLayer): Promise<void> {
    await this.of(layer).reload();
  }

  /** Reads it again if it, or any of its tiles, has failed. */
  retry(layer: TilesetLayer): void {
    const { problem, report } = this.of(layer);

    if (problem ?? report.failed) void this.reload(layer);
  }

  legend(layer: TilesetLayer): LegendEntry[] {
    const { color, recipe } = layer.source;
    const classes = recipe.thematic && this.of(layer).sorting?.legend;

    return classes?.length ? classes : color ? [{ kind: 'polygon', color, count: 0 }] : [];
  }

  /** The ellipsoidal height of the highest among these layers; -Infinity if none has one. */
  top(layers: readonly Layer[]): number {
    const topOf = (layer: TilesetLayer) =>
      (this.of(layer).root?.top ?? -Infinity) + layer.source.offset;

    return Math.max(...layers.filter(isTileset).map(topOf));
  }

  credits(layers: readonly Layer[]): string[] {
    return layers.filter(isTileset).flatMap((layer) => this.of(layer).credits);
  }

  /** What a view is to draw of these layers. */
  drawn(layers: readonly Layer[], scale: number): DrawnTileset[] {
    const undraped = layers.flatMap((layer) => this.host.pointsOf(layer) ?? []);

    return layers
      .filter(isTileset)
      .map((layer) => ({ id: layer.id, source: layer.source, tileset: this.of(layer), undraped }))
      .filter(
        ({ source, tileset: { root } }) => root && !root.isAdrift && isInRange(source.style, scale),
      );
  }

  warnings(layer: TilesetLayer): Phrase[] {
    const { root, sorting, report, survey, work } = this.of(layer);
    const { failed, ruleFault } = report;
    const { where, thematic } = layer.source.recipe;
    const style = sorting?.styleProblem;

    return [
      root?.isAdrift && ADRIFT,
      failed &&
        !failed.isAll && {
          en: `${failed.count} of its tiles could not be loaded, so some buildings are missing. ${failed.problem.en}`,
          ja: `${failed.count} 個のタイルを読み込めず、一部の建物が表示されていません。${failed.problem.ja}`,
        },
      root && !work && survey.fields.size === 0 && (where ?? thematic) && NO_FIELDS,
      ruleFault && {
        en: `Its style expression cannot be used (${ruleFault}).`,
        ja: `スタイル式を適用できません（${ruleFault}）。`,
      },
      style && {
        en: `It is not coloured by a field. ${style.en}`,
        ja: `色分けを適用できません。${style.ja}`,
      },
      ...(sorting?.warnings ?? []),
    ].flatMap((warning) => warning || []);
  }
}
