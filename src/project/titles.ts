/** Titles as paths: `Group/Name`. */
import { KasugaiError } from '../errors.ts';
import { fold } from '../text.ts';
import type { Titled } from './model.ts';

/** The layer of the user's drawings. It answers to its title in either language. */
export const DRAWINGS = { id: 'drawings', title: { en: 'Drawings', ja: '作図' } };

function titleParts(fullTitle: string): string[] {
  return fullTitle
    .split(/[/\\]/)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function titled(id: string, fullTitle: string): Titled {
  const parts = titleParts(fullTitle);
  const title = parts.pop();
  if (!title) {
    throw new KasugaiError('invalidArguments', {
      en: 'The title is empty.',
      ja: 'タイトルが空です。',
    });
  }

  const exclusive = parts.length > 0 && /[/\\]{2}/.test(fullTitle);

  return { id, title, fullTitle, group: parts.join(' / '), exclusive };
}

export const foldPath = (title: string) => titleParts(title).map(fold).join('/');

/** The items that a name means, by the closest kind of match that any of them has. */
export function matching<Item extends Titled>(items: readonly Item[], name: string): Item[] {
  const path = foldPath(name);
  const tests = [
    (item: Item) => item.id === name,
    (item: Item) => item.fullTitle === name || item.title === name,
    (item: Item) => foldPath(item.fullTitle) === path || fold(item.title) === path,
    (item: Item) =>
      item.id === DRAWINGS.id && Object.values(DRAWINGS.title).map(fold).includes(path),
  ];

  return tests.map((test) => items.filter(test)).find((found) => found.length > 0) ?? [];
}
