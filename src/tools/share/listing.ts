import type { Phrase } from '../../language.ts';

const MAX_NAMES = 5;
const MAX_NAME_CHARACTERS = 40;

/** A heading and a few of the names, or nothing if there are none. A link may have written them. */
export function listing(heading: Phrase, names: readonly (string | Phrase)[]): Phrase[] {
  const list = (language: keyof Phrase, comma: string, more: (count: number) => string) => {
    const all = [
      ...new Set(names.map((name) => (typeof name === 'string' ? name : name[language]))),
    ];
    const first = all.slice(0, MAX_NAMES).map((name) => name.slice(0, MAX_NAME_CHARACTERS));

    return first.join(comma) + (all.length > MAX_NAMES ? more(all.length - MAX_NAMES) : '');
  };
  const en = `${heading.en}: ${list('en', ', ', (count) => ` and ${count} more`)}`;
  const ja = `${heading.ja}：${list('ja', '、', (count) => ` ほか ${count} 件`)}`;

  return names.length > 0 ? [{ en, ja }] : [];
}
