import { html } from 'lit';
import type { LegendEntry } from '../../../data/contract.ts';
import { isVisible, layersOf } from '../../../project/state.ts';
import { swatch } from './swatch.ts';
import type { Ui } from './ui.ts';

function renderLayer({ text }: Ui, title: string, entries: LegendEntry[]) {
  if (!entries.some(({ label }) => label)) {
    return html`<li class="key">${entries.map(swatch)}<span class="name">${title}</span></li>`;
  }

  return html`<li>
    <h3>${title}</h3>
    <ul>
      ${entries.map((entry) => html`<li class="key">${swatch(entry)} <span class="name">${entry.label ?? text.otherClasses}</span></li>`)}
    </ul>
  </li>`;
}

export function renderLegend(ui: Ui) {
  const { store, layers } = ui.session;
  const keys = layersOf(store.state)
    .filter((layer) => isVisible(store.state, layer))
    .map((layer) => ({ title: layer.title, entries: layers.legend(layer) }))
    .filter(({ entries }) => entries.length > 0);

  if (keys.length === 0) {
    return html`<p class="empty">${layers.isLoading ? ui.text.loading : ui.text.noLegend}</p>`;
  }

  return html`<ul class="legend">
    ${keys.map(({ title, entries }) => renderLayer(ui, title, entries))}
  </ul>`;
}
