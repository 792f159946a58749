import { KasugaiError } from '../../errors.ts';
import { excerpt } from '../values.ts';

const MS_PER_SECOND = 1_000;

export function invalid(en: string, ja: string): KasugaiError {
  return new KasugaiError('invalidArguments', { en, ja });
}

/** For something that DuckDB or QGIS has and we lack. `instead` is SQL that does the same. */
export function lacking(form: string, instead?: string): KasugaiError {
  const shown = excerpt(form);

  return new KasugaiError('unsupported', {
    en: `${shown} is not supported. ${instead ? `Use ${instead}.` : 'Write it another way.'}`,
    ja: `${shown} には対応していません。${instead ? `${instead} を使ってください。` : '別の書き方にしてください。'}`,
  });
}

export function unconvertible(text: string, type: string): KasugaiError {
  return invalid(
    `"${excerpt(text)}" cannot be read as ${type}. Check the value. TRY_CAST and try_strptime give NULL instead.`,
    `「${excerpt(text)}」を ${type} に変換できません。値を確認してください。TRY_CAST や try_strptime なら NULL になります。`,
  );
}

export function tooComplex(): KasugaiError {
  return new KasugaiError('tooLarge', {
    en: 'The SQL is too long or too deeply nested. Make it simpler.',
    ja: 'SQL が長すぎるか、入れ子が深すぎます。簡単にしてください。',
  });
}

export function tooMuch(): KasugaiError {
  return new KasugaiError('tooLarge', {
    en: 'The query gives too many rows or needs too much memory. Narrow it with WHERE or LIMIT, or select fewer columns.',
    ja: 'クエリの結果が多すぎるか、メモリが足りません。WHERE や LIMIT で絞り込むか、列を減らしてください。',
  });
}

export function tooSlow(limitMs: number): KasugaiError {
  const seconds = limitMs / MS_PER_SECOND;

  return new KasugaiError('tooLarge', {
    en: `The query was stopped at the time limit of ${seconds} seconds. Make it simpler, or narrow it with WHERE.`,
    ja: `制限時間（${seconds} 秒）を超えたため、クエリを中止しました。簡単にするか、WHERE で絞り込んでください。`,
  });
}
