/** A source and its date, in words. */
import type { Citation } from './evidence.ts';
import type { Language } from './language.ts';

export const AI_SOURCE = 'AI-generated, not official data';

const UNKNOWN = {
  source: { en: 'source unknown', ja: '出典不明' },
  date: { en: 'date unknown', ja: '更新日不明' },
};

/** A moment is given in the reader's time zone; a day, a month or a year is the same everywhere. */
export function dateText(iso: string, language: Language): string {
  const [, month, day] = iso.split('-');
  const format: Intl.DateTimeFormatOptions = iso.includes('T')
    ? { dateStyle: 'long', timeStyle: 'short' }
    : {
        year: 'numeric',
        month: month ? 'long' : undefined,
        day: day ? 'numeric' : undefined,
        timeZone: 'UTC',
      };

  return new Date(iso).toLocaleString(language, format);
}

export function updatedText(updated: string | null, language: Language): string {
  const date = updated && dateText(updated, language);

  return (date ? { en: `updated ${date}`, ja: `${date} 更新` } : UNKNOWN.date)[language];
}

/** What follows the layer's name: its publisher, its date, and what an answer from it leaves out. */
export function citationText(citation: Citation, language: Language): string {
  const { source, updated, filter, unplacedCount, stale } = citation;
  const date = updatedText(updated, language);
  const parts = [
    source ? { en: source, ja: source } : UNKNOWN.source,
    { en: date, ja: date },
    filter && { en: `filtered by ${filter}`, ja: `絞り込み中（${filter}）` },
    unplacedCount && {
      en: `${unplacedCount} without a position`,
      ja: `位置のないデータ ${unplacedCount} 件`,
    },
    stale && { en: 'may be out of date', ja: '最新でない可能性があります' },
  ];

  return parts
    .flatMap((part) => (part ? part[language] : []))
    .join(language === 'ja' ? '、' : ', ');
}
