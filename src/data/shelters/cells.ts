/** Reads hazard and status cells as cities type them. What is not understood is never a yes. */
import { HAZARD_WORD, hazardsIn } from '../../hazard-words.ts';
import { HAZARDS, type Hazard, type ShelterStatus } from '../../shelter.ts';
import { fold } from '../../text.ts';
import { excerpt, textOf } from '../values.ts';

/** Whether a shelter is for a hazard. A remark makes it so on a condition. */
export type Fit = 'yes' | 'no' | 'unknown' | { remark: string };

// All of these are matched after `fold`, which turns katakana into hiragana.
const YES =
  /^([○〇◯◎●⚪⭕✓✔☑]|o|1(\.0+)?|true|t|yes|y|ok|(使用|利用|開設|避難)?可能?|(指定|対応)?(有り?|あり)|適|対応|対象|指定|該当|開設(する)?)$/u;
const NO =
  /^([-‐‑–—―−ー─/]*|x|0(\.0+)?|false|f|no?|ng|none|n\/a|(使用|利用|開設|避難)?(不可能?|できない|できません|しない)|(指定|対応|該当)?(無し?|なし)|否|不適|非(対応|該当)|(対象|指定)外|未指定)$|^[×✕✖✗✘☓❌]/u;
const UNSAID = /^(\?+|不明|未定|未確認|(調査|確認|検討)中|unknown|null|tbd)$/;

const STATUS_WORDS: [ShelterStatus, RegExp][] = [
  [
    'closed',
    /^(未開設|未開放|閉鎖(中|済み?)?|閉所|閉設|休止中?|開設(前|なし|終了|して(いない|いません))|closed?|notopen)$/,
  ],
  ['full', /^(満員|満室|満床|満杯|定員(超過|到達)|空き(なし|無し?)|full)$/],
  ['crowded', /^((やや)?混雑(中|しています)?|crowded|busy)$/],
  [
    'open',
    /^((開設|開放|開所)(中|済み?)?|受け?入れ?(中|可能?)|空き(あり|有り?)|空いています|open(ed)?)$/,
  ],
];

const BRACKETED = /\([^()]*\)/g;
/** Runs up to a separator that is not in brackets. */
const LIST_ITEM = /(?:\([^()]*\)|[^,、;/|・\n])+/g;
const HAZARD_OR_FILLER = new RegExp(`${HAZARD_WORD}|及び|および|災害|\\band\\b|[:&と時等]`, 'gi');
const EXCEPTION = /除|以外|except|\bnot\b|\bbut\b/i;
const EVERY_HAZARD = /^((すべて|全て?)(の?災害)?|all(hazards)?)$/;

const plainOf = (value: unknown) => fold(textOf(value)).replace(/\p{Variation_Selector}/gu, '');

/** A cell of a column that stands for a hazard. */
export function fitOf(value: unknown): Fit {
  const text = plainOf(value);
  // "不可（浸水のため）" gives a reason; "○（2階以上）" sets a condition.
  const verdict = text.replace(BRACKETED, '') || text;

  if (YES.test(text)) return 'yes';
  if (NO.test(verdict)) return 'no';

  return UNSAID.test(verdict) ? 'unknown' : { remark: excerpt(textOf(value).trim()) };
}

function itemFit(item: string, hazardCount: number): Fit {
  const rest = item.replace(HAZARD_OR_FILLER, '').trim();
  if (!rest) return 'yes';
  // There is no telling which of them the rest is about.
  if (hazardCount > 1) return 'unknown';

  const fit = fitOf(rest.replace(/^\((.*)\)$/, '$1'));

  return typeof fit === 'string' ? fit : { remark: excerpt(item.trim()) };
}

/** A cell that lists hazards, such as "洪水（2階以上）、地震". Undefined if it cannot be read. */
export function fitsListedIn(value: unknown): [Hazard, Fit][] | undefined {
  const text = (Array.isArray(value) ? value.join() : textOf(value)).normalize('NFKC');
  if (EVERY_HAZARD.test(fold(text))) return HAZARDS.map((hazard) => [hazard, 'yes']);
  if (EXCEPTION.test(text.replace(BRACKETED, ''))) return undefined;

  const fits = (text.match(LIST_ITEM) ?? []).flatMap((item) => {
    const hazards = hazardsIn(item.replace(BRACKETED, ''));

    return hazards.map((hazard): [Hazard, Fit] => [hazard, itemFit(item, hazards.length)]);
  });

  return fits.length > 0 ? fits : undefined;
}

/** Of "開設中（満員）", the worse part counts. Open is believed only if every part is understood. */
export function statusOf(value: unknown): ShelterStatus {
  const parts = plainOf(value).match(/[^(),、/・:;。]+/g) ?? [];
  const said = parts.map((part) => STATUS_WORDS.find(([, words]) => words.test(part))?.[0]);
  const worst = STATUS_WORDS.find(([status]) => said.includes(status))?.[0] ?? 'unknown';

  return worst === 'closed' || worst === 'full' || !said.includes(undefined) ? worst : 'unknown';
}
