/** Reads the few shapes of question that can be answered without a model. */

export type Question =
  | { type: 'find'; words: string }
  /** Without `from`, the centre of the view. */
  | { type: 'nearest'; what: string; from?: string };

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

/** The chat is not told where the user is, so these all mean the centre of the view. */
const HERE = /^(me|us|here|my location|ここ|この|この辺|このあたり|現在地)$/i;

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

export function readQuestion(message: string): Question {
  const text = withoutFiller(message.normalize('NFKC').replaceAll('’', "'").trim());
  const { what, from } = NEAREST.map((shape) => shape.exec(text)).find(Boolean)?.groups ?? {};
  if (!what) return { type: 'find', words: nameIn(text) || text };

  const isHere = !from || HERE.test(from);

  return { type: 'nearest', what: nameIn(what), ...(!isHere && { from: nameIn(from) }) };
}
