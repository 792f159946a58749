import type { Phrase } from '../../language.ts';
import type { Warning } from '../dataset.ts';

const MAX_LISTED = 8;

/** How a kind of file numbers its records. */
export interface Numbering {
  en: (list: string, several: boolean) => string;
  ja: (list: string) => string;
}

const numbered = (noun: string, ja: string): Numbering => ({
  en: (list, several) => `${noun}${several ? 's' : ''} ${list}`,
  ja: (list) => `${list} ${ja}`,
});

export const BY_LINE = numbered('Line', '行目');
export const BY_ROW = numbered('Row', '行目');
export const BY_FEATURE = numbered('Feature', '番目の地物');

/** The first few names, with an ellipsis if there are more. */
export function shortList(names: string[], limit = MAX_LISTED): string {
  return [...names.slice(0, limit), ...(names.length > limit ? ['…'] : [])].join(', ');
}

/** Why a feature of any format may be off the map. */
export const NO_GEOMETRY = {
  empty: { en: 'not on the map, for lack of a geometry', ja: '図形がないため表示していません' },
  malformed: {
    en: 'not on the map, because the geometry is not valid',
    ja: '図形の形式が正しくないため表示していません',
  },
};

interface Finding {
  count: number;
  listed: { place: number; value?: string }[];
}

/** Gathers what was repaired or left out into one short warning per reason. */
export class Findings {
  /** For `Dataset.unplaced`. */
  readonly unplaced = new Map<number, { line: number; reason: Phrase }>();
  private readonly byReason = new Map<Phrase, Finding>();

  constructor(private readonly numbering: Numbering) {}

  /** Reasons are told apart by identity. `value` is what stood at that place. */
  note(reason: Phrase, place: number, value?: string): void {
    const finding = this.byReason.get(reason) ?? { count: 0, listed: [] };

    if (finding.count++ < MAX_LISTED) finding.listed.push({ place, value });
    this.byReason.set(reason, finding);
  }

  /** Notes why a feature, counted from 0, is not on the map. */
  leaveOut(feature: number, reason: Phrase, place: number, value?: string): void {
    this.note(reason, place, value);
    this.unplaced.set(feature, { line: place, reason });
  }

  warnings(): Warning[] {
    const leftOut = new Set(Array.from(this.unplaced.values(), ({ reason }) => reason));

    return [...this.byReason].map(([reason, { count, listed }]) => {
      const places = listed.map(({ place }) => place);
      const more = count - listed.length;
      const value = listed[0]?.value;

      const en = [
        this.numbering.en(places.join(', '), count > 1),
        more > 0 ? ` and ${more} more` : '',
        `: ${reason.en}`,
        value ? ` (${count > 1 ? 'first: ' : ''}${value}).` : '.',
      ];
      const ja = [
        this.numbering.ja(places.join('、')),
        more > 0 ? `ほか ${more} 件` : '',
        `：${reason.ja}`,
        value ? `（${count > 1 ? '例：' : ''}${value}）。` : '。',
      ];

      return {
        en: en.join(''),
        ja: ja.join(''),
        ...(leftOut.has(reason) && { isAboutUnplaced: true }),
      };
    });
  }
}
