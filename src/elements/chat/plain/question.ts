/** Reads the few shapes of question that can be answered without a model. */
import { HAZARD_WORD, hazardsIn } from '../../../hazard-words.ts';
import type { Hazard } from '../../../shelter.ts';

/** `flood` is flooding of any kind. `any`: the question was whether a place is safe. */
export type Topic = Hazard | 'riverFlood' | 'any';

export type Question =
  | { type: 'find'; words: string }
  /** Without `from`, the centre of the view. */
  | { type: 'nearest'; what: string; from?: string; hazard?: Hazard }
  /** Without `at`, the centre of the view. */
  | { type: 'here'; at?: string; hazard?: Topic };

const CLOSING_MARKS = /[\s?!.。、]+$/;
const QUOTES = /^["'“「『]|["'”」』]$/g;

const OPENING_FILLER = new RegExp(
  `^(${[
    'please',
    '(can|could) you',
    "(where|what|which)( is| are|'s)",
    'where can i find',
    'how do i get to',
    '(show|tell)( me)?',
    'find|display|locate',
    '(search|look) for',
    '(go|fly|zoom|take me) to',
    'the|an?',
  ].join('|')})\\s+`,
  'i',
);

const CLOSING_FILLER = new RegExp(
  `(${[
    ',?\\s+(please|on the map)',
    '(は|って)?(どこ|何処)(に(ある|あります))?(です|でしょう)?(か|の)?',
    '(の(場所|位置))?を?(地図[でに])?(見せて|みせて|教えて|おしえて|探して|さがして|(表示|検索)して)(ください|下さい)?',
    'を(表示|検索|見たい|知りたい|探す)',
    '(へ|に|まで)(行きたい|行って|移動(して)?|飛んで)(です|ください|下さい)?',
    'の(場所|位置)は?',
  ].join('|')})$`,
  'i',
);

const NEAREST_JA =
  '(?:(?:一番|いちばん|最も|もっとも)?近(?:い|くの)|最寄りの?|もよりの|周辺の|付近の)';
const NEAREST = [
  /^(?:nearest|closest)\s+(?<what>.+?)(?:\s+(?:to|from|near)\s+(?<from>.+))?$/i,
  /^(?:which |what )?(?<what>.+?)\s+(?:is |are )?(?:the )?(?:nearest|closest)(?:\s+to\s+(?<from>.+))?$/i,
  /^(?<what>.+?)\s+near\s+(?<from>.+)$/i,
  new RegExp(
    `^(?:(?<from>.+?)(?:から|に|の|(?=周辺|付近))、?\\s*)?${NEAREST_JA}、?\\s*(?<what>.+?)は?$`,
  ),
];

const OPEN_JA = '(?:(?:開|あ|空)いて|開設(?:されて|して))(?:いる|る|います|ます)';
/** The sources of patterns: for what stands before the name of an open place, and for a shelter of any kind. */
export const OPEN = `\\bopen\\s+|${OPEN_JA}|開設中の`;
export const ANY_SHELTER =
  '(?:(?:evacuation )?shelters?|evacuation (?:site|cent(?:er|re))s?|避難(?:所|場所))';

const IS_IT_JA = '(?:です|でしょう)?(?:か|の)?';
const NOW_JA = '(?:(?:今|いま|現在)、?)?';
/** Each with the words to look for the nearest by. */
const SHELTER_QUESTIONS = Object.entries({
  'open shelter': [
    `^(?:(?:is|are) there (?:an |any )?)?open ${ANY_SHELTER}(?: now)?$`,
    `^(?:which |what |(?:is|are) (?:there )?(?:any |an? |the )?)?${ANY_SHELTER} (?:is |are )?open(?: now)?$`,
  ],
  開いている避難所: [
    `^${NOW_JA}(?:${OPEN})${ANY_SHELTER}(?:は|[はが](?:ある|あります)${IS_IT_JA})?$`,
    `^${NOW_JA}(?:どの|どこの)?${ANY_SHELTER}[はが](?:どこが)?${OPEN_JA}${IS_IT_JA}$`,
  ],
  'evacuation site': [
    '^where (?:(?:should|do|can) (?:i|we)|to) (?:evacuate|flee|escape|run|go|take shelter)(?: to)?(?: from (?<from>.+))?$',
  ],
  避難場所: [
    '^(?:(?<from>.+?)(?:からは?|は|なら)、?)?(?:どこ|何処)[にへ](?:逃げ|にげ|避難).*$',
    '^(?:(?<from>.+?)(?:からの|の))?(?:避難先|逃げる(?:場所|ところ))は?$',
  ],
}).map(([what, shapes]) => ({ what, shapes: shapes.map((shape) => new RegExp(shape, 'i')) }));

const HAZARDS = `${HAZARD_WORD}(?:(?:[・やとで、]|\\s+(?:and|or)\\s+)${HAZARD_WORD})*`;
/** "in a flood", "洪水のとき": the circumstances of a question, wherever in it they stand. */
const OCCASION = new RegExp(
  [
    `(?:^|,?\\s+)(?:in case of|in the event of|in|for|during|(?:if|when)(?: there is| there's)?)\\s+(?:an?\\s+)?(?:river )?${HAZARDS}(?: (?:comes|hits|strikes|is coming))?(?:,|$|(?=\\s+(?:to|from|near|is|where|which|what)\\b))`,
    `${HAZARDS}(?:(?:の|発生|が(?:起きた|来た|きた|発生した))?(?:とき|時|際|場合)(?:には|[にはの])?|が(?:起きた|来た|きた)ら|[のでに](?=${NEAREST_JA}))、?\\s*(?:使える|開く|開設される)?`,
  ].join('|'),
  'i',
);

const ZONE_JA = '(?:の?(?:浸水|想定|特別|警戒|危険|ハザード))*';
const AT = [
  `^(?:is|am)\\s+(?<at>.+?)\\s+(?:in|inside|within)\\s+(?:the |an? )?(?<hazard>(?:river )?${HAZARD_WORD})[ -]?(?:\\w+ )?(?:area|zone|plain)s?(?:,? and how deep)?$`,
  `^(?:does|will|could|can|would)\\s+(?<at>.+?)\\s+(?:be |get )?(?<hazard>flood)(?:ed)?$`,
  `^how deep (?:is|would|will|does) (?:the |a )?(?<hazard>${HAZARD_WORD})(?: be| get)? at (?<at>.+)$`,
  `^what(?: is|'s)\\s+(?:at\\s+(?<at>.+)|here)$`,
  `^(?<at>.+?)(?:は|って)、?(?<hazard>${HAZARD_WORD})(?:(?:で浸水)?(?:する|します|しない|しません)|${ZONE_JA}(?:区域|エリア|地域|範囲)(?:内|の中|に(?:入って(?:いる|る|います)|入る|入ります|ある|あります))?|の?(?:危険|おそれ|恐れ|リスク)[はが]?(?:ある|あります))${IS_IT_JA}(?:[?、。]\\s*深さは)?$`,
  `^(?<at>.+?)の(?<hazard>浸水)(?:深|の深さ)は?$`,
  `^(?<at>.+?)には?(?:何|なに)が(?:ある|あります)${IS_IT_JA}$`,
].map((shape) => new RegExp(shape, 'i'));

const SAFE = [
  '^is it (?:safe|dangerous) (?:(?:at|in) )?(?<at>.+)$',
  `^(?:is|am|are) (?<at>.+?) (?:safe|dangerous|at risk)(?: from (?:an? )?(?<hazard>(?:river )?${HAZARD_WORD}))?$`,
  `^(?<at>.+?)(?:は|って)、?(?:(?<hazard>${HAZARD_WORD})(?:でも|[にはで]))?(?:安全|大丈夫|危険|危ない)な?${IS_IT_JA}$`,
].map((shape) => new RegExp(shape, 'i'));

const RIVER = /洪水|外水|河川|氾濫|river/i;
/** These mean the centre of the view. */
const HERE = /^(it|here|this (place|spot|point|area)|この(場所|地点|辺り?|あたり)?|ここ)$/i;

function withoutFiller(text: string): string {
  const shorter = text
    .replace(CLOSING_MARKS, '')
    .replace(OPENING_FILLER, '')
    .replace(CLOSING_FILLER, '')
    .trim();

  // Words that are nothing but filler may be a name.
  return shorter && shorter !== text ? withoutFiller(shorter) : text;
}

const nameIn = (text: string) => withoutFiller(text).replace(QUOTES, '');

const matchOf = (shapes: RegExp[], text: string) =>
  shapes.map((shape) => shape.exec(text)).find(Boolean)?.groups;

const placeIn = (words?: string) => (words && !HERE.test(words) ? nameIn(words) : undefined);

// In "地震で津波が来たら", the last is the one to flee from.
const hazardIn = (words: string) => hazardsIn(words).at(-1);

function topicIn(words: string): Topic | undefined {
  const hazard = hazardIn(words);

  return hazard === 'flood' && RIVER.test(words) ? 'riverFlood' : hazard;
}

function shelterAskedIn(text: string): Partial<Record<string, string>> | undefined {
  for (const { what, shapes } of SHELTER_QUESTIONS) {
    const match = shapes.map((shape) => shape.exec(text)).find(Boolean);
    if (match) return { what, ...match.groups };
  }

  return undefined;
}

export function readQuestion(message: string): Question {
  const whole = message.normalize('NFKC').replaceAll('’', "'").trim();
  const sentence = whole.replace(CLOSING_MARKS, '');
  const occasion = OCCASION.exec(sentence)?.[0] ?? '';
  const rest = sentence.replace(occasion, '').trim();
  const asked = matchOf(AT, sentence);
  const here = asked ?? matchOf(SAFE, rest);

  if (here) {
    const at = placeIn(here.at);
    const hazard = asked ? topicIn(here.hazard ?? '') : (topicIn(here.hazard ?? occasion) ?? 'any');

    return { type: 'here', ...(at && { at }), ...(hazard && { hazard }) };
  }

  const nearest = matchOf(NEAREST, withoutFiller(rest)) ?? shelterAskedIn(withoutFiller(rest));

  if (nearest) {
    const [what, from, hazard] = [nameIn(nearest.what!), placeIn(nearest.from), hazardIn(occasion)];

    return { type: 'nearest', what, ...(from && { from }), ...(hazard && { hazard }) };
  }

  const text = withoutFiller(whole);

  return { type: 'find', words: nameIn(text) || text };
}
