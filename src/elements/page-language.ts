import { languageOf, type Language } from '../language.ts';

/** The language of the nearest `lang` attribute, through shadow roots; else the browser's. */
export function pageLanguage(element: Element): Language {
  const tag = element.closest('[lang]:not([lang=""])')?.getAttribute('lang');
  if (tag) return languageOf(tag);

  const root = element.getRootNode();

  return root instanceof ShadowRoot ? pageLanguage(root.host) : languageOf(navigator.language);
}
