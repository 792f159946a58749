/** The attributes of loaded tiles, as plain data. */
import type { Cesium3DTile, Cesium3DTileContent, Credit, Model } from 'cesium';
import type { Properties } from '../data/contract.ts';
import type { Batch } from '../layers/tileset-survey.ts';
import { nameAmong } from '../names.ts';
import type { Cesium3DTileFeature } from './tileset-cesium.ts';

const NAME_FIELD = /^((gml[:_])?name|title|名称|名前|建物名)$/i;

/** Metadata may hold 64-bit integers, vectors and typed arrays. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (typeof value !== 'object' || !value) return value ?? null;

  return Symbol.iterator in value
    ? Array.from(value as Iterable<unknown>, plain)
    : Object.fromEntries(Object.entries(value).map(([key, one]) => [key, plain(one)]));
}

export function propertiesOf(feature: Cesium3DTileFeature): Properties {
  return Object.fromEntries(
    feature.getPropertyIds().map((field) => [field, plain(feature.getProperty(field))]),
  );
}

export function titleOf(properties: Properties, label = ''): string {
  const fields = Object.keys(properties);
  const names = [
    nameAmong(label, fields) ?? [],
    fields.filter((one) => NAME_FIELD.test(one)),
  ].flat();
  const title = names.map((field) => properties[field]).find((value) => (value ?? '') !== '');

  return typeof title === 'string' || typeof title === 'number' ? String(title).trim() : '';
}

/** A composite tile holds several. */
export function contentsOf({ content }: Pick<Cesium3DTile, 'content'>): Cesium3DTileContent[] {
  const inner = content.innerContents as Cesium3DTileContent[] | undefined;

  return inner?.flatMap((one) => contentsOf({ content: one })) ?? [content];
}

/** Private members of Cesium, whose version is pinned. */
type Modelled = { _model?: Model & { _gltfCredits?: Credit[] } };

export const modelOf = (content: Cesium3DTileContent) => (content as Modelled)._model;

/** The copyright that a tile's glTF states. Cesium hands it to nothing but its credit display. */
export function creditsOf(content: Cesium3DTileContent): string[] {
  return modelOf(content)?._gltfCredits?.map(({ html }) => html) ?? [];
}

export function batchOf(content: Cesium3DTileContent): Batch {
  const count = content.featuresLength;
  const columns = new Map<string, unknown[]>();
  const read = (field: string, stride: number) =>
    Array.from({ length: Math.ceil(count / stride) }, (_, at) =>
      plain(content.getFeature(at * stride).getProperty(field)),
    );

  return {
    count,
    fields: content.getFeature(0).getPropertyIds(),
    column(field, stride) {
      if (stride > 1) return read(field, stride);

      return columns.get(field) ?? columns.set(field, read(field, 1)).get(field)!;
    },
  };
}
