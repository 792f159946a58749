/** Compares Japanese addresses and place names as people write them. */
import { fold } from '../text.ts';

/** In the order of their codes. */
const PREFECTURES =
  `北海道 青森県 岩手県 宮城県 秋田県 山形県 福島県 茨城県 栃木県 群馬県 埼玉県 千葉県
  東京都 神奈川県 新潟県 富山県 石川県 福井県 山梨県 長野県 岐阜県 静岡県 愛知県 三重県 滋賀県 京都府
  大阪府 兵庫県 奈良県 和歌山県 鳥取県 島根県 岡山県 広島県 山口県 徳島県 香川県 愛媛県 高知県 福岡県
  佐賀県 長崎県 熊本県 大分県 宮崎県 鹿児島県 沖縄県`.split(/\s+/);

const DIGITS = '〇一二三四五六七八九';
const KANJI_CHOME = /([一二三四五六七八九]?)(十?)([一二三四五六七八九]?)丁目/g;
const BLOCK_SEPARATOR = /(?<=\d)(丁目|番地の?|番|号|の(?=\d)|[‐‑–—―−ー])/g;
const ENDS_AN_AREA = /[都道府県郡市区町村]$/;
const MIN_OVERLAP = 2;

export const RANK = { municipality: 0, exact: 1, contains: 2, prefix: 3 };

/** The prefecture of a municipality code, whose leading zero may be missing. */
export function prefectureOf(code: string): string {
  return PREFECTURES[Number(code.padStart(5, '0').slice(0, 2)) - 1] ?? '';
}

function chomeNumber(whole: string, first: string, ten: string, last: string): string {
  if (!first && !ten) return whole;

  const value = (digit: string) => DIGITS.indexOf(digit);

  return `${ten ? (value(first) || 1) * 10 + value(last) : value(first)}丁目`;
}

/** One spelling for 二丁目16番32号 and 2-16-32. */
export function comparable(text: string): string {
  return fold(text)
    .replace(/[ゖゕ]/g, 'け')
    .replace(KANJI_CHOME, chomeNumber)
    .replace(BLOCK_SEPARATOR, '-')
    .replace(/-+$/, '');
}

/** How many characters at the end of an address begin the query, counted from an area's start. */
function overlap(address: string, query: string): number {
  for (let start = 0; start <= address.length - MIN_OVERLAP; start++) {
    const tail = address.slice(start);
    const startsAnArea = start === 0 || ENDS_AN_AREA.test(address.slice(0, start));
    const splitsANumber = /\d$/.test(tail) && /\d/.test(query.charAt(tail.length));

    if (startsAnArea && query.startsWith(tail) && !splitsANumber) return tail.length;
  }

  return 0;
}

interface Match {
  rank: number;
  approximate?: boolean;
  /** For the query with a town's name before it, or an address that matches up to its numbers. */
  localRank?: number;
}

/** How well a title answers a query, both in comparable form. Lower is better; undefined is junk. */
export function matchRank(title: string, query: string, isAddress: boolean): Match | undefined {
  const shared = isAddress ? overlap(title, query) : 0;
  const asArea = ENDS_AN_AREA.test(query) ? RANK.municipality : RANK.exact;
  const locally = { localRank: RANK.exact };

  if (shared === query.length) return { rank: asArea };
  if (title === query) return { rank: RANK.exact };
  // A town that is divided into chome may have no entry of its own.
  if (isAddress && overlap(title.replace(/\d+$/, ''), query) === query.length)
    return { rank: RANK.contains, localRank: asArea };
  if (title.includes(query)) return { rank: RANK.contains, ...(title.endsWith(query) && locally) };
  if (!shared) return undefined;

  const isMeantLocally = /\d/.test(query.slice(0, shared + 1));

  return { rank: RANK.prefix + 1 / shared, approximate: true, ...(isMeantLocally && locally) };
}
