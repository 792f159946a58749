/** Reads the lines that declare a layer or a basemap. An unusable line throws. */
import { KasugaiError, problemOf } from '../errors.ts';
import { extensionOf } from '../formats.ts';
import type { Phrase } from '../language.ts';
import { toIsoDate } from '../dates.ts';
import { coverageOf } from './coverage.ts';
import { option, type Declaration } from './kasc.ts';
import { isVectorType, TILE_TYPES, UNAPPLIED_OPTIONS } from './line-types.ts';
import type { Basemap, DefaultStyles, Layer, Line } from './model.ts';
import { OptionReader } from './option-reader.ts';
import { resolvePath } from './paths.ts';
import { tileSource } from './tile-source.ts';
import { tilesetSource, UNAPPLIED_TILESET_OPTIONS } from './tileset-source.ts';
import { titled } from './titles.ts';
import { vectorSource } from './vector-source.ts';

const OVERLAY_OPACITY = 0.8;
const A_DATE = { en: 'a date such as 2026-04-01', ja: '2026-04-01 のような日付' };

export interface LineContext extends Omit<Line, 'text'> {
  baseUrl: string;
  warn: (message: Phrase) => void;
}

function targetOf({ type, rest, values }: Declaration): string {
  if (values[0] && (type === 'sql' || !values[0].includes('｜'))) return values[0];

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

function layerSource(
  line: Declaration,
  defaults: DefaultStyles,
  context: LineContext,
): Layer['source'] {
  const { type } = line;
  const target = targetOf(line);
  const read = new OptionReader(line.options, context.warn);
  const url = () => resolvePath(target, context.baseUrl);

  try {
    if (isVectorType(type)) return vectorSource({ type, target, read, defaults }, context);
    if (type === '3dtiles') return tilesetSource(target, read, context);
    if (TILE_TYPES.has(type)) return tileSource(type, url(), read, OVERLAY_OPACITY);
  } catch (error) {
    const { code, ...reason } = problemOf(error);
    if (code !== 'unsupported') throw error;

    return { kind: 'unsupported', reason };
  }

  const reason = {
    en: `This version cannot draw "${type}" layers. The line is kept in the project.`,
    ja: `このバージョンでは「${type}」のレイヤーを表示できません。設定の行はそのまま残ります。`,
  };

  return { kind: 'unsupported', reason, url: type === 'ogrsql' ? undefined : url() };
}

export function readLayer(line: Declaration, defaults: DefaultStyles, context: LineContext): Layer {
  const warnings = new Map<string, Phrase>();
  const warn = (message: Phrase) => warnings.set(message.en, message);
  const source = layerSource(line, defaults, { ...context, warn });
  const read = new OptionReader(line.options, warn);
  const updated = read.read(['updated'], A_DATE, (text) =>
    /^(unknown|不明)$/i.test(text) ? null : toIsoDate(text),
  );
  const coverage = coverageOf(read);

  const unapplied = [...line.options.keys()].filter(
    (key) =>
      UNAPPLIED_OPTIONS.has(key) ||
      (source.kind === 'tileset' && UNAPPLIED_TILESET_OPTIONS.test(key)),
  );
  if (source.kind !== 'unsupported' && unapplied.length > 0) {
    const keys = unapplied.map((key) => `${key}=`).join(', ');

    warn({
      en: `This version does not apply ${keys}.`,
      ja: `このバージョンでは ${keys} は適用されません。`,
    });
  }
  warnings.forEach((message) => context.warn(message));

  const { id, held } = context;

  return {
    ...titled(id, held?.title ?? line.title),
    type: held ? 'data' : line.type.replace('xyz', 'tile'),
    source,
    attribution: held?.attribution ?? attributionOf(line),
    on: line.on,
    filter: line.type === 'sql' ? targetOf(line) : (line.options.get('where') ?? ''),
    warnings: [...warnings.values(), ...(held?.made?.warnings ?? [])],
    ...(updated !== undefined && { updated }),
    ...(coverage && { coverage }),
    ...(held?.made && { made: held.made }),
    ...(held?.aiGenerated && { aiGenerated: true }),
  };
}

export function readBasemap(line: Declaration, context: LineContext): Basemap {
  const url = resolvePath(targetOf(line), context.baseUrl);
  const type = extensionOf(url) === 'pmtiles' ? 'pmtiles' : 'xyz';

  return {
    ...titled(context.id, line.title),
    source: tileSource(type, url, new OptionReader(line.options, context.warn), 1),
    attribution: attributionOf(line),
  };
}

/** The special basemap that a `base` line asks for, if it asks for one. */
export function basemapMode({ title, values }: Declaration): 'none' | 'transparent' | undefined {
  const keyword = (values[0] ?? title).toLowerCase();
  if (['none', 'null'].includes(keyword)) return 'none';

  return ['transparent', 'hide', '__hide_globe__'].includes(keyword) ? 'transparent' : undefined;
}
