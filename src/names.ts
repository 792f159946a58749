import { distance } from 'fastest-levenshtein';
import { KasugaiError } from './errors.ts';
import type { Phrase } from './language.ts';
import { fold } from './text.ts';

const MAX_LISTED = 12;
const MAX_COMPARED_LENGTH = 200;

/** The error for a name that matches none of `known`, with the closest ones. */
export function notFound(kind: Phrase, name: string, known: readonly string[]): KasugaiError {
  const shown = name.slice(0, MAX_COMPARED_LENGTH);
  const wanted = fold(shown);
  const ranked = [...new Set(known)]
    .map((text) => ({ text, folded: fold(text) }))
    .map(({ text, folded }) => ({
      text,
      gap: folded.includes(wanted) ? 0 : distance(wanted, folded),
    }))
    .sort((a, b) => a.gap - b.gap);
  const close = ranked.filter(({ gap }) => gap <= wanted.length / 3);
  const listed = (close.length > 0 ? close : ranked).slice(0, MAX_LISTED).map(({ text }) => text);

  const en = listed.map((text) => `"${text}"`);
  const ja = listed.map((text) => `「${text}」`).join('');
  let hint = { en: 'There are none.', ja: '' };
  if (close.length > 0) hint = { en: `Did you mean ${en.join(' or ')}?`, ja: `もしかして：${ja}` };
  else if (listed.length > 0) hint = { en: `Choose from ${en.join(', ')}.`, ja: `候補：${ja}` };

  return new KasugaiError('notFound', {
    en: `No ${kind.en} "${shown}". ${hint.en}`,
    ja: `${kind.ja}「${shown}」は見つかりません。${hint.ja}`,
  });
}

/** The one of `known` that a name means: itself, or one that differs only in width, case or kana type. */
export function nameAmong(name: string, known: readonly string[]): string | undefined {
  return known.includes(name) ? name : known.find((text) => fold(text) === fold(name));
}

/** The same, where a name that means none is an error. */
export function findName(kind: Phrase, name: string, known: readonly string[]): string {
  const found = nameAmong(name, known);
  if (found === undefined) throw notFound(kind, name, known);

  return found;
}
