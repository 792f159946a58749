import { html, nothing } from 'lit';
import type { Basemap, Layer } from '../../../project/model.ts';
import type { Ui } from './ui.ts';

export function retry(ui: Ui, item: Layer | Basemap) {
  return ui.act('reloadLayer', { name: item.id, basemap: !('type' in item) });
}

/** Why a layer or basemap is not on the map, with a retry where one could help. */
export function renderFailure(ui: Ui, item: Layer | Basemap) {
  const status = ui.session.layers.status(item);
  if (status.status !== 'failed') return nothing;

  const button = html`<button
    class="outlined"
    data-ui-bridge="retry-${item.id}"
    @click=${() => retry(ui, item)}
  >
    ${ui.text.retry}
  </button>`;

  return html`<div class="failure" data-kind=${item.source.kind}>
    <p>${status.problem[ui.language]}</p>
    ${item.source.kind === 'unsupported' ? nothing : button}
  </div>`;
}

/** What stands in for a part of the screen that could not be loaded. `name` is its button's. */
export function renderFailedPart({ text }: Ui, reason: string, name: string, again: () => unknown) {
  return html`<div class="failure wait" role="alert">
    <p>${reason}</p>
    <button class="outlined" data-ui-bridge=${name} @click=${again}>${text.retry}</button>
  </div>`;
}
