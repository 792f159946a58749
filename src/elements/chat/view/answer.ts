import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { until } from 'lit/directives/until.js';
import type { Place } from '../../../evidence.ts';
import { withChips, type Visit } from './places.ts';

let render: ((markdown: string) => DocumentFragment | null) | undefined;
let loading: Promise<void> | undefined;

/** Never rejects: without the parser, answers stay readable as plain text. */
export function loadMarkdown(): Promise<void> {
  return (loading ??= import('./markdown.ts').then(
    (module) => void (render = module.renderMarkdown),
    () => {},
  ));
}

/** A model's words. They are parsed again only when they change. */
export function renderAnswer(markdown: string, places: readonly Place[] | undefined, visit: Visit) {
  const best = () => {
    const parsed = render?.(markdown);

    return parsed ? withChips(parsed, places ?? [], visit) : html`<p class="plain">${markdown}</p>`;
  };

  return html`<div class="answer" part="answer">
    ${guard([markdown, places], () => (render ? best() : until(loadMarkdown().then(best), best())))}
  </div>`;
}
