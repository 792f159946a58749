/** Tools that open a file from the user's device, place its rows, and save a layer as a file. */
import * as v from 'valibot';
import { KasugaiError } from '../errors.ts';
import { formatOfPath, FORMATS, type Format } from '../formats.ts';
import { MAX_GEOCODED_ADDRESSES } from '../limits.ts';
import { findLayer } from '../project/lookup.ts';
import type { Line } from '../project/model.ts';
import { withHeld } from '../project/state.ts';
import { layerOf, preload } from './admit.ts';
import { described, layerName, text } from './arguments.ts';
import { defineTool } from './define-tool.ts';
import { heldLine } from './held-line.ts';
import { editData } from './layer-edit.ts';
import { caveatsOf, summarize } from './layer-summary.ts';

/** A file with more tables than this stays one layer. */
const MAX_TABLE_LAYERS = 20;

const file = v.instance(File);

export function formatOfFile({ name }: File): Format {
  const format = formatOfPath(name.replace(/[?#]/g, ''));
  if (format) return format;

  throw new KasugaiError('unsupported', {
    en: `"${name}" is not a kind of file that can be opened. The formats are ${FORMATS.join(', ')}.`,
    ja: `「${name}」は開けない種類のファイルです。対応形式は ${FORMATS.join('、')} です。`,
  });
}

export const addFile = defineTool({
  name: 'addFile',
  group: 'data',
  undeclared: true,
  description:
    'Draw a File as a temporary layer, or one for each of its tables. Nothing is uploaded.',
  input: {
    file,
    style: v.optional(described(file, 'A QGIS .qml')),
    crs: v.optional(described(text, "Such as EPSG:6677, in place of the file's own")),
  },
  async run({ file, style, crs = '' }, context) {
    const { store, layers } = context;
    const format = formatOfFile(file);
    const name = file.name.replace(/\.\w+$/, '') || file.name;
    const lineFor = (table = '') => {
      const title = table ? `${name}/${table.replace(/[/\\]/g, ' ')}` : name;

      return heldLine(
        store.ids,
        format,
        { title, data: file, qml: style, attribution: file.name },
        { table, crs },
      );
    };
    const layersFor = (lines: Line[]) =>
      lines.map((line) => layerOf(withHeld(lines, 'top')(store.state), line));
    const commit = (lines: Line[]) => {
      context.update(withHeld(lines, 'top'));
      added = lines;
    };
    const whole = lineFor();
    const [merged] = layersFor([whole]);
    let added: Line[] = [];

    await preload([merged!], context, async () => {
      const { tables = [] } = layers.info(merged!)!;
      if (tables.length < 2 || tables.length > MAX_TABLE_LAYERS) return commit([whole]);

      const parts = async () => {
        const lines = tables.map(lineFor);

        await preload(layersFor(lines), context, () => commit(lines));
      };
      // The single layer has a warning for each table that cannot be drawn.
      await parts().catch(() => commit([whole]));
    });

    return { layers: added.map(({ id }) => summarize(findLayer(store.state, id), context)) };
  },
  caption: (_, { file }) => ({ en: `Opened ${file.name}`, ja: `「${file.name}」を開きました` }),
});

export const exportLayer = defineTool({
  name: 'exportLayer',
  group: 'data',
  description: "Save a layer's features as a file: GeoJSON, or CSV for Excel. Its filter applies.",
  input: { name: layerName, format: v.optional(v.picklist(['geojson', 'csv']), 'geojson') },
  async run({ name, format }, context) {
    const layer = findLayer(context.store.state, name);
    const fileName = `${layer.title}.${format}`;

    const { content, rows } = await context.layers.read(
      layer,
      context.signal,
      async ({ engine, key, info }) => ({
        content: await (format === 'csv' ? engine.toCsv(key) : engine.toGeoJson(key)),
        rows: info.featureCount + info.unplacedCount,
      }),
    );
    context.signal.throwIfAborted();
    context.download(fileName, content);
    context.cite(layer);

    return {
      layer: layer.title,
      fileName,
      rows,
      bytes: content.size,
      ...caveatsOf(layer, context),
    };
  },
  caption: ({ fileName }) => ({ en: `Saved ${fileName}`, ja: `「${fileName}」に書き出しました` }),
});

export const geocodeLayer = defineTool({
  name: 'geocodeLayer',
  group: 'data',
  level: 'P1',
  description:
    'Place the rows that have only a Japanese address, two a second. Only when asked to.',
  input: {
    name: layerName,
    field: v.optional(described(text, 'The address field; default: detected')),
    area: v.optional(described(text, 'The city, for addresses that leave it out')),
  },
  async run({ name, field: wanted, area }, context) {
    const { store, layers, display, signal } = context;
    const layer = findLayer(store.state, name);
    const { field, addresses } = await layers.read(layer, signal, ({ engine, key }) =>
      engine.addresses(key, wanted),
    );
    const total = addresses.length;
    if (total > MAX_GEOCODED_ADDRESSES) {
      throw new KasugaiError('tooLarge', {
        en: `There are ${total} addresses, and the limit is ${MAX_GEOCODED_ADDRESSES} at a time. Filter the layer, and do it in parts.`,
        ja: `住所が ${total} 件あり、1 回の上限（${MAX_GEOCODED_ADDRESSES} 件）を超えています。絞り込んでから、分けて実行してください。`,
      });
    }

    const report = context.task(
      { en: `Placing ${layer.title} by address`, ja: `「${layer.title}」の住所から位置を検索中` },
      layer.id,
    );
    const found = await context.addresses.find(
      addresses,
      { near: display.center, area },
      signal,
      (done) => report({ done, total }),
    );

    const before = layers.info(layer)?.featureCount ?? 0;
    const earlier = store.state.lines.find(({ id }) => id === layer.id)?.geocoded;
    const geocoded = [...(earlier ?? []), { field, found }];
    const placed = total > 0 ? await editData(layer, () => ({ geocoded }), context) : layer;
    const summary = summarize(placed, context);

    return {
      layer: summary,
      field,
      placed: (summary.featureCount ?? 0) - before,
      source: '国土地理院',
    };
  },
  caption: ({ layer, placed }) => ({
    en: `Placed ${placed} ${placed === 1 ? 'row' : 'rows'} of ${layer.title} by address`,
    ja: `「${layer.title}」の ${placed} 件を住所から配置しました`,
  }),
  purpose: ({ name }) => ({
    en: `Send the addresses in "${name}" to the address search, to put its rows on the map.`,
    ja: `「${name}」の住所を住所検索サービスに送信し、地図上の位置を求めます。`,
  }),
});

export const fileTools = [addFile, exportLayer, geocodeLayer];
