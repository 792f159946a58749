import DOMPurify from 'dompurify';
import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { basemapOf, isVisible, layersOf } from '../../../project/state.ts';
import type { Ui } from './ui.ts';

const ENGINE_CREDIT = '<a href="https://cesium.com/platform/cesiumjs/">CesiumJS</a>';

/** No images: a model can write an attribution, and an image's URL would carry data out. */
function sanitize(markup: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(markup, {
    ALLOWED_TAGS: ['a', 'b', 'strong', 'i', 'em', 'u', 'sub', 'sup', 'br', 'span', 'small'],
    ALLOWED_ATTR: ['href'],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  })!;

  for (const link of fragment.querySelectorAll('a')) {
    Object.assign(link, { target: '_blank', rel: 'noopener noreferrer' });
    link.dataset.uiBridge = `credit-${link.textContent}`;
  }

  return fragment;
}

/** An attribution that starts with `<` is HTML; any other is text. */
export function renderAttribution(attribution: string) {
  return attribution.startsWith('<')
    ? guard([attribution], () => sanitize(attribution))
    : attribution;
}

export function renderCredits({ session: { store } }: Ui) {
  const { state } = store;
  const shown = [basemapOf(state), ...layersOf(state).filter((layer) => isVisible(state, layer))];
  const credits = new Set(
    [...shown.map(({ attribution }) => attribution), ENGINE_CREDIT].filter(Boolean),
  );

  return html`<p class="credits" part="credits">
    ${[...credits].map((credit) => html`<span>${renderAttribution(credit)}</span>`)}
  </p>`;
}
