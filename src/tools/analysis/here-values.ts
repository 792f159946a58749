/** Which of a feature's values tell most about the place, in words. */
import type { FeatureAt } from '../../data/query/at.ts';
import type { Phrase } from '../../language.ts';
import { nameAmong } from '../../names.ts';
import { vectorSourceOf } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';
import { shelterColumnsOf, STATUS_NAMES, type ShelterStatus } from '../../shelter.ts';

const MAX_VALUES = 3;
const MAX_VALUE_LENGTH = 60;

export const HAZARD_HINT =
  /浸水|冠水|洪水|氾濫|内水|水害|津波|高潮|土砂|土石流|地すべり|急傾斜|雪崩|液状化|震度|火山|警戒|危険|ハザード|hazard|flood|inundat|tsunami|surge|landslide|debris|liquefaction|danger|\brisk/i;
const DEGREE = /深さ?($|[^\p{L}])|浸水深|ランク|区分|震度|危険度|depth|rank|class|level|severity/iu;
/** Serial numbers, sizes and coordinates. */
const UNTELLING =
  /^(_?[fg]?id|objectid|no\.?|shape_(area|leng(th)?)|緯度|経度|lat(itude)?|lng|lon(g|gitude)?)$/i;

/** `status` is set where the layer has a column for it. */
export type Described = FeatureAt & { status?: ShelterStatus };

/** By its title and the names of its fields. It sets how loudly a finding is stated, never what it states. */
export function isHazard(layer: Layer, fields: string[]): boolean {
  const names = shelterColumnsOf(layer) ? [] : [layer.fullTitle, ...fields];

  return names.some((name) => HAZARD_HINT.test(name));
}

function textOf(value: unknown): string {
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value);

  return text.length > MAX_VALUE_LENGTH
    ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…`
    : text;
}

/** Its name, with what it is coloured by and any depth or class. Where those do not tell, its first values. */
function phraseOf(layer: Layer, feature: Described, isArea: boolean): Phrase {
  const { title, properties, status } = feature;
  const { data, popupFields } = vectorSourceOf(layer);
  const all = Object.keys(properties);
  const among = (names: string[]) => names.flatMap((name) => nameAmong(name, all) ?? []);
  const listed = popupFields ? among(popupFields) : all.filter((field) => !UNTELLING.test(field));
  const telling = new Set([
    ...listed.filter((field) => DEGREE.test(field)),
    ...among([data.thematic?.colorBy ?? []].flat()),
  ]);
  const isTold = telling.size > 0 || (title && !(isArea && isHazard(layer, all)));
  const fields = (isTold ? [...telling] : listed).slice(0, MAX_VALUES);
  const values = fields.map((field) => [field, textOf(properties[field])]);
  const name = title && !values.some(([, value]) => value === textOf(title)) ? [textOf(title)] : [];

  const en = [...name, ...values.map((pair) => pair.join(' '))].join(', ');
  const ja = [...name, ...values.map((pair) => pair.join('：'))].join('、');
  const state = status && STATUS_NAMES[status];

  return state ? { en: `${en} (${state.en})`.trim(), ja: `${ja}（${state.ja}）` } : { en, ja };
}

/** Every different one of `features`, since any may be the deepest. `total` counts those not given too. */
export function describe(
  layer: Layer,
  features: Described[],
  total: number,
  areAreas = true,
): Phrase | undefined {
  const phrases = features
    .map((feature) => phraseOf(layer, feature, areAreas))
    .filter(({ en }) => en);
  const distinct = [...new Map(phrases.map((phrase) => [phrase.en, phrase])).values()];
  const more = total - features.length;
  if (distinct.length === 0) return undefined;
  if (more > 0) distinct.push({ en: `and ${more} more, not listed`, ja: `ほか ${more} 件` });

  return {
    en: distinct.map(({ en }) => en).join('; '),
    ja: distinct.map(({ ja }) => ja).join('／'),
  };
}
