export type Language = 'ja' | 'en';

/** One text in both languages, for code that cannot know who will read it. */
export type Phrase = Record<Language, string>;

/** Japanese for `ja` and its regional tags, English for any other tag. */
export function languageOf(tag: string): Language {
  return /^ja(-|$)/i.test(tag) ? 'ja' : 'en';
}
