/** Finds things by the names that people and models give them. */
import { KasugaiError } from '../errors.ts';
import type { Phrase } from '../language.ts';
import { notFound } from '../names.ts';
import { fold } from '../text.ts';
import type { Basemap, Layer, Theme, Titled, VectorSource } from './model.ts';
import { layersOf, projectOf, type ProjectState } from './state.ts';
import type { TilesetSource } from './tileset-source.ts';
import { matching } from './titles.ts';

function findTitled<Item extends Titled>(kind: Phrase, items: readonly Item[], name: string): Item {
  const found = matching(items, name);
  if (found.length === 1) return found[0]!;
  if (found.length === 0) {
    throw notFound(
      kind,
      name,
      items.map(({ title }) => title),
    );
  }

  const candidates = found.map(({ id, fullTitle }) => `"${fullTitle}" (${id})`).join(', ');

  throw new KasugaiError('ambiguous', {
    en: `"${name}" names more than one ${kind.en}: ${candidates}. Use the full title or the id.`,
    ja: `「${name}」に当てはまる${kind.ja}が複数あります：${candidates}。完全な名前か ID で指定してください。`,
  });
}

export function findLayer(state: ProjectState, name: string): Layer {
  return findTitled({ en: 'layer', ja: 'レイヤー' }, layersOf(state), name);
}

export function findBasemap(state: ProjectState, name: string): Basemap {
  const { basemaps } = projectOf(state);
  const partial = basemaps.filter(
    ({ fullTitle, source }) => source.kind === 'tiles' && fold(fullTitle).includes(fold(name)),
  );
  if (matching(basemaps, name).length === 0 && partial.length === 1) return partial[0]!;

  return findTitled({ en: 'basemap', ja: '背景地図' }, basemaps, name);
}

/** The item of that name, else the first whose name contains it. */
export function findNamed<Item extends { name: string }>(
  kind: Phrase,
  items: readonly Item[],
  name: string,
): Item {
  const found =
    items.find((item) => item.name === name) ??
    items.find((item) => fold(item.name) === fold(name)) ??
    items.find((item) => fold(item.name).includes(fold(name)));
  if (found) return found;

  throw notFound(
    kind,
    name,
    items.map((item) => item.name),
  );
}

/** The layers that a theme shows. */
export function themeLayers(state: ProjectState, { titles }: Theme): Layer[] {
  const { layers } = projectOf(state);

  return titles.includes('*') ? layers : titles.flatMap((title) => matching(layers, title));
}

/** The layer's vector source; an error if it has no features to read. */
export function vectorSourceOf({ source, title }: Layer): VectorSource {
  if (source.kind === 'vector') return source;
  if (source.kind === 'unsupported') throw new KasugaiError('unsupported', source.reason);
  if (source.kind === 'tileset') {
    throw new KasugaiError('unsupported', {
      en: `"${title}" is 3D Tiles, which load only as far as the view needs, so its features cannot be listed, counted or analysed. styleLayer and setLayerFilter work on it.`,
      ja: `「${title}」は表示範囲だけを読み込む 3D Tiles のため、地物の一覧や集計、解析はできません。色分けと絞り込みは使えます。`,
    });
  }

  throw new KasugaiError('unsupported', {
    en: `"${title}" is made of picture tiles and has no features to read.`,
    ja: `「${title}」は画像タイルのため、地物のデータがありません。`,
  });
}

/** The source of a layer that can be filtered and styled by its attributes; else an error. */
export function attributedSourceOf(layer: Layer): VectorSource | TilesetSource {
  return layer.source.kind === 'tileset' ? layer.source : vectorSourceOf(layer);
}

export function thematicIn(source: VectorSource | TilesetSource) {
  return (source.kind === 'tileset' ? source.recipe : source.data).thematic;
}
