import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { until } from 'lit/directives/until.js';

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
export function renderAnswer(markdown: string) {
  const best = () => render?.(markdown) ?? html`<p class="plain">${markdown}</p>`;

  return html`<div class="answer" part="answer">
    ${guard([markdown], () => (render ? best() : until(loadMarkdown().then(best), best())))}
  </div>`;
}
