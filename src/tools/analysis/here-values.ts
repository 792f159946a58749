/** Which of a feature's values tell most about the place, in words. */
import type { FeatureAt } from '../../data/query/at.ts';
import type { Phrase } from '../../language.ts';
import { nameAmong } from '../../names.ts';
import { vectorSourceOf } from '../../project/lookup.ts';
import type { Layer } from '../../project/model.ts';

const MAX_VALUES = 3;
const MAX_VALUE_LENGTH = 60;

const HAZARD =
  /浸水|冠水|洪水|氾濫|内水|水害|津波|高潮|土砂|土石流|地すべり|急傾斜|雪崩|液状化|震度|火山|警戒|危険|ハザード|hazard|flood|inundat|tsunami|surge|landslide|debris|liquefaction|danger|\brisk/i;
const DEGREE = /深さ?($|[^\p{L}])|浸水深|ランク|区分|震度|危険度|depth|rank|class|level|severity/iu;
const SERIAL = /^(_?[fg]?id|objectid|no\.?|shape_(area|leng(th)?))$/i;

/** By its title and the names of its fields. It sets how loudly a finding is stated, never what it states. */
export function isHazard({ fullTitle }: Layer, fields: string[]): boolean {
  return [fullTitle, ...fields].some((name) => HAZARD.test(name));
}

function textOf(value: unknown): string {
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value);

  return text.length > MAX_VALUE_LENGTH
    ? `${text.slice(0, MAX_VALUE_LENGTH).toWellFormed()}…`
    : text;
}

/** Its name, with what it is coloured by and any depth or class. Where those do not tell, its first values. */
function phraseOf(layer: Layer, { title, properties }: FeatureAt): Phrase {
  const { data, popupFields } = vectorSourceOf(layer);
  const all = Object.keys(properties);
  const among = (names: string[]) => names.flatMap((name) => nameAmong(name, all) ?? []);
  const listed = popupFields ? among(popupFields) : all.filter((field) => !SERIAL.test(field));
  const telling = new Set([
    ...listed.filter((field) => DEGREE.test(field)),
    ...among([data.thematic?.colorBy ?? []].flat()),
  ]);
  const isTold = telling.size > 0 || (title && !isHazard(layer, all));
  const fields = (isTold ? [...telling] : listed).slice(0, MAX_VALUES);
  const values = fields.map((field) => [field, textOf(properties[field])]);
  const name = title && !values.some(([, value]) => value === textOf(title)) ? [textOf(title)] : [];

  return {
    en: [...name, ...values.map((pair) => pair.join(' '))].join(', '),
    ja: [...name, ...values.map((pair) => pair.join('：'))].join('、'),
  };
}

/** Every different one of `features`, since any may be the deepest. `total` counts those not given too. */
export function describe(layer: Layer, features: FeatureAt[], total: number): Phrase | undefined {
  const phrases = features.map((feature) => phraseOf(layer, feature)).filter(({ en }) => en);
  const distinct = [...new Map(phrases.map((phrase) => [phrase.en, phrase])).values()];
  const more = total - features.length;
  if (distinct.length === 0) return undefined;
  if (more > 0) distinct.push({ en: `and ${more} more, not listed`, ja: `ほか ${more} 件` });

  return {
    en: distinct.map(({ en }) => en).join('; '),
    ja: distinct.map(({ ja }) => ja).join('／'),
  };
}
