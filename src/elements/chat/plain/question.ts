/** Reads the few shapes of question that can be answered without a model. */
import { HAZARD_WORD, hazardsIn } from '../../../hazard-words.ts';
import type { Hazard } from '../../../shelter.ts';

export type Question =
  | { type: 'find'; words: string }
  /** Without `from`, the centre of the view. */
  | { type: 'nearest'; what: string; from?: string; hazard?: Hazard }
  /** Without `at`, the centre of the view. */
  | { type: 'here'; at?: string; hazard?: Hazard };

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

const HAZARDS = `${HAZARD_WORD}(?:(?:[・やとで、]|\\s+(?:and|or)\\s+)${HAZARD_WORD})*`;
/** "in a flood", "洪水のとき": the circumstances of a question, wherever in it they stand. */
const OCCASION = new RegExp(
  [
    `(?:^|,?\\s+)(?:in case of|in the event of|in|for|during)\\s+(?:an?\\s+)?${HAZARDS}(?:,|$|(?=\\s+(?:to|from|near|is|where|which|what)\\b))`,
    `${HAZARDS}(?:(?:の|発生|が(?:起きた|来た|きた|発生した))?(?:とき|時|際|場合)(?:には|[にはの])?|が(?:起きた|来た|きた)ら|[のでに](?=${NEAREST_JA}))、?\\s*(?:使える|開く|開設される)?`,
  ].join('|'),
  'i',
);

const ZONE_JA = '(?:の?(?:浸水|想定|特別|警戒|危険|ハザード))*';
const IS_IT_JA = '(?:です|でしょう)?(?:か|の)?';
const AT = [
  `^(?:is|am)\\s+(?<at>.+?)\\s+(?:in|inside|within)\\s+(?:the |an? )?(?<hazard>${HAZARD_WORD})[ -]?(?:\\w+ )?(?:area|zone|plain)s?(?:,? and how deep)?$`,
  `^(?:does|will|could|can|would)\\s+(?<at>.+?)\\s+(?:be |get )?(?<hazard>flood)(?:ed)?$`,
  `^how deep (?:is|would|will|does) (?:the |a )?(?<hazard>${HAZARD_WORD})(?: be| get)? at (?<at>.+)$`,
  `^what(?: is|'s)\\s+(?:at\\s+(?<at>.+)|here)$`,
  `^(?<at>.+?)(?:は|って)、?(?<hazard>${HAZARD_WORD})(?:(?:で浸水)?(?:する|します|しない|しません)|${ZONE_JA}(?:区域|エリア|地域|範囲)(?:内|の中|に(?:入って(?:いる|る|います)|入る|入ります|ある|あります))?|の?(?:危険|おそれ|恐れ|リスク)[はが]?(?:ある|あります))${IS_IT_JA}(?:[?、。]\\s*深さは)?$`,
  `^(?<at>.+?)の(?<hazard>浸水)(?:深|の深さ)は?$`,
  `^(?<at>.+?)には?(?:何|なに)が(?:ある|あります)${IS_IT_JA}$`,
].map((shape) => new RegExp(shape, 'i'));

/** The chat is not told where the user is, so these all mean the centre of the view. */
const HERE =
  /^(i|me|us|here|my location|this (place|spot|point)|この(場所|地点)|ここ|この|この辺|このあたり|現在地)$/i;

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

export function readQuestion(message: string): Question {
  const whole = message.normalize('NFKC').replaceAll('’', "'").trim();
  const sentence = whole.replace(CLOSING_MARKS, '');
  const occasion = OCCASION.exec(sentence)?.[0] ?? '';
  const nearest = matchOf(NEAREST, withoutFiller(sentence.replace(occasion, '').trim()));
  const here = matchOf(AT, sentence);
  // In "地震で津波が来たら", the last is the one to flee from.
  const hazard = hazardsIn(here?.hazard ?? occasion).at(-1);
  const [at, from] = [placeIn(here?.at), placeIn(nearest?.from)];

  if (here) return { type: 'here', ...(at && { at }), ...(hazard && { hazard }) };
  if (nearest) {
    const what = nameIn(nearest.what!);

    return { type: 'nearest', what, ...(from && { from }), ...(hazard && { hazard }) };
  }

  const text = withoutFiller(whole);

  return { type: 'find', words: nameIn(text) || text };
}
