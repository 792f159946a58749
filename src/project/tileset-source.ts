/** Reads a `3dtiles` line. */
import * as v from 'valibot';
import type { Symbology, Thematic } from '../data/contract.ts';
import { KasugaiError } from '../errors.ts';
import type { LineContext } from './layer-lines.ts';
import { toColor, type OptionReader } from './option-reader.ts';
import { resolvePath } from './paths.ts';
import { symbologyOf, thematicOf } from './symbology.ts';

const MAX_OFFSET_METERS = 10_000;
const MAX_POINT_SIZE = 64;
const AN_EXPRESSION = {
  en: 'a 3D Tiles style expression without regExp()',
  ja: '3D Tiles のスタイル式（regExp() を除く）',
};
const A_STYLE = {
  en: 'a 3D Tiles style in JSON, without regExp()',
  ja: 'JSON で書いた 3D Tiles のスタイル（regExp() を除く）',
};

const RuleSchema = v.union([
  v.string(),
  v.pipe(v.boolean(), v.transform(String)),
  v.object({ conditions: v.array(v.tuple([v.string(), v.string()])) }),
]);
const RulesSchema = v.object({
  color: v.optional(RuleSchema),
  show: v.optional(RuleSchema),
  defines: v.optional(v.record(v.string(), v.string())),
});

/** In the styling language of 3D Tiles. */
export type TileRules = v.InferOutput<typeof RulesSchema>;

/** What is worked out from the features' attributes. */
export interface TileRecipe {
  where?: string;
  thematic?: Thematic;
}

export interface TilesetSource {
  kind: 'tileset';
  url: string;
  viaProxy?: boolean;
  recipe: TileRecipe;
  style: Pick<Symbology, 'opacity' | 'label' | 'hidden' | 'minScale' | 'maxScale'>;
  /** One colour for all features. Without it or a theme, they keep their own. */
  color?: string;
  rules: TileRules;
  /** In place of the scene's. */
  screenSpaceError?: number;
  /** Metres by which it is raised. */
  offset: number;
  pointSize?: number;
  popupFields?: string[];
}

/** A pattern runs on the page for every feature, where a bad one could not be stopped. */
function parsed<Schema extends v.GenericSchema>(schema: Schema, text: string) {
  const input = v.pipe(v.string(), v.parseJson(), schema);
  const { success, output } = v.safeParse(input, text[0] === '{' ? text : JSON.stringify(text));

  return success && !/regExp/i.test(JSON.stringify(output)) ? output : undefined;
}

function rulesOf(read: OptionReader): TileRules {
  const whole = read.read(['tilestyle'], A_STYLE, (text) => parsed(RulesSchema, text));
  const rule = (key: string) => read.read([key], AN_EXPRESSION, (text) => parsed(RuleSchema, text));

  return {
    defines: whole?.defines,
    color: rule('tilecolor') ?? whole?.color,
    show: rule('tileshow') ?? whole?.show,
  };
}

export function tilesetSource(
  target: string,
  read: OptionReader,
  { id, baseUrl }: LineContext,
): TilesetSource {
  if (target.toLowerCase() === 'osm') {
    throw new KasugaiError('unsupported', {
      en: 'OSM Buildings come from Cesium ion, which this map does not use. Give the URL of a tileset.json.',
      ja: 'OSM Buildings は Cesium ion のデータのため表示できません。tileset.json の URL を指定してください。',
    });
  }

  const { opacity, label, hidden, minScale, maxScale } = symbologyOf(id, {}, read);
  const thematic = thematicOf(read);
  const rules = rulesOf(read);
  const tint = typeof rules.color === 'string' ? toColor(rules.color) : undefined;

  return {
    kind: 'tileset',
    url: resolvePath(target, baseUrl),
    viaProxy: read.flag('proxy'),
    recipe: { where: read.text('where'), thematic: thematic?.colorBy ? thematic : undefined },
    style: { opacity, label, hidden, minScale, maxScale },
    color: read.color('color') ?? tint,
    rules: tint ? { ...rules, color: undefined } : rules,
    screenSpaceError: read.number(['sse'], 1, 128),
    offset: read.number(['zoffset'], -MAX_OFFSET_METERS, MAX_OFFSET_METERS) ?? 0,
    pointSize: read.number(['tilepointsize'], 1, MAX_POINT_SIZE),
    popupFields: read.list('fields'),
  };
}

/** Options of a `3dtiles` line that this version does not apply. */
export const UNAPPLIED_TILESET_OPTIONS =
  /^(ground|edl|clippoly|clipinverse|customshader|colorblend|blendamount|debug|foveated.*|pcshade|tiletime|loader|deckopts|ionkey|size_by|cluster|limit|columns|style|refresh|extrude)$/;
