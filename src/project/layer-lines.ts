/** Reads the lines that declare a layer or a basemap. An unusable line throws. */
import { KasugaiError } from '../errors.ts';
import type { Phrase } from '../language.ts';
import { option, type Declaration } from './kasc.ts';
import { TILE_TYPES, UNAPPLIED_OPTIONS, VECTOR_FORMATS } from './line-types.ts';
import type { Basemap, DefaultStyles, Layer, TileSource } from './model.ts';
import { OptionReader } from './option-reader.ts';
import { resolvePath } from './paths.ts';
import { symbologyOf } from './symbology.ts';
import { titled } from './titles.ts';

const MAX_ZOOM = 25;
const OVERLAY_OPACITY = 0.8;

export interface LineContext {
  id: string;
  baseUrl: string;
  warn: (message: Phrase) => void;
}

function targetOf({ type, rest, values }: Declaration): string {
  if (values[0] && !values[0].includes('｜')) return values[0];

  const fault = rest.includes('｜')
    ? {
        en: 'Fields are separated by a half-width "|".',
        ja: '区切りの「｜」は半角にしてください。',
      }
    : { en: 'The URL is missing.', ja: 'URL がありません。' };

  throw new KasugaiError('invalidData', {
    en: `${fault.en} Write "${type}: title | URL".`,
    ja: `${fault.ja}「${type}: タイトル | URL」の形で書きます。`,
  });
}

function attributionOf(line: Declaration): string {
  return option(line, 'attr', 'attribution') ?? line.values[1] ?? '';
}

function tileSource(line: Declaration, opacity: number, context: LineContext): TileSource {
  const url = resolvePath(targetOf(line), context.baseUrl);
  if (!/\{z\}/i.test(url) || !/\{x\}/i.test(url) || !/\{-?y\}/i.test(url)) {
    throw new KasugaiError('invalidData', {
      en: 'A tile URL needs {z}, {x} and {y}.',
      ja: 'タイルの URL には {z}、{x}、{y} が必要です。',
    });
  }

  const read = new OptionReader(line.options, context.warn);
  const maxZoom = Math.floor(read.number(['maxzoom', 'maximumlevel'], 0, 30) ?? MAX_ZOOM);

  return {
    kind: 'tiles',
    url,
    minZoom: Math.ceil(read.number(['minzoom', 'minimumlevel'], 0, maxZoom) ?? 0),
    maxZoom,
    tileSize: read.number(['tilesize'], 256, 512) === 512 ? 512 : 256,
    opacity: read.number(['opacity'], 0, 1) ?? opacity,
    bbox: read.bbox('bbox', 'bounds', 'extent'),
  };
}

function layerSource(line: Declaration, defaults: DefaultStyles, context: LineContext) {
  if (TILE_TYPES.has(line.type)) return tileSource(line, OVERLAY_OPACITY, context);

  const target = targetOf(line);
  const format = VECTOR_FORMATS.get(line.type);
  if (!format) {
    const url = line.type.endsWith('sql') ? undefined : resolvePath(target, context.baseUrl);

    return { kind: 'unsupported', url } as const;
  }

  const read = new OptionReader(line.options, context.warn);

  return {
    kind: 'vector',
    layerId: context.id,
    format,
    from: resolvePath(target, context.baseUrl),
    lon: read.text('lon', 'lng'),
    lat: read.text('lat'),
    style: symbologyOf(context.id, defaults, read),
    popupFields: read
      .text('fields')
      ?.split(/[,，]/)
      .map((field) => field.trim())
      .filter(Boolean),
  } as const;
}

export function readLayer(line: Declaration, defaults: DefaultStyles, context: LineContext): Layer {
  const warnings = new Map<string, Phrase>();
  const warn = (message: Phrase) => warnings.set(message.en, message);
  const source = layerSource(line, defaults, { ...context, warn });

  const unapplied = [...line.options.keys()].filter((key) => UNAPPLIED_OPTIONS.has(key));
  if (source.kind !== 'unsupported' && unapplied.length > 0) {
    const keys = unapplied.map((key) => `${key}=`).join(', ');

    warn({
      en: `This version does not apply ${keys}.`,
      ja: `このバージョンでは ${keys} は適用されません。`,
    });
  }
  warnings.forEach((message) => context.warn(message));

  return {
    ...titled(context.id, line.title),
    type: TILE_TYPES.has(line.type) ? 'tile' : line.type,
    source,
    attribution: attributionOf(line),
    on: line.on,
    warnings: [...warnings.values()],
  };
}

export function readBasemap(line: Declaration, context: LineContext): Basemap {
  return {
    ...titled(context.id, line.title),
    source: tileSource(line, 1, context),
    attribution: attributionOf(line),
  };
}

/** The special basemap that a `base` line asks for, if it asks for one. */
export function basemapMode({ title, values }: Declaration): 'none' | 'transparent' | undefined {
  const keyword = (values[0] ?? title).toLowerCase();
  if (['none', 'null'].includes(keyword)) return 'none';

  return ['transparent', 'hide', '__hide_globe__'].includes(keyword) ? 'transparent' : undefined;
}
