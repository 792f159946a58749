import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { Grid2x2, LoaderCircle, ScanSearch, Trash2 } from 'lucide';
import type { Layer } from '../../../project/model.ts';
import { isVisible } from '../../../project/state.ts';
import { icon } from '../../icon.ts';
import { renderFailure } from './failure.ts';
import { swatch } from './swatch.ts';
import type { Ui } from './ui.ts';

function renderMark({ session: { layers }, text }: Ui, layer: Layer) {
  if (layers.status(layer).status === 'loading') {
    return html`<span class="mark spinning" role="img" aria-label=${text.loading}
      >${icon(LoaderCircle)}</span
    >`;
  }

  const [entry] = layers.legend(layer);

  return html`<span class="mark"
    >${entry ? swatch(entry) : layer.source.kind === 'tiles' ? icon(Grid2x2) : nothing}</span
  >`;
}

function renderWarnings({ session, text, language }: Ui, layer: Layer) {
  const warnings = session.layers.warnings(layer);
  if (warnings.length === 0) return nothing;

  return html`<details class="warnings">
    <summary data-ui-bridge="warnings-${layer.id}">${text.warnings(warnings.length)}</summary>
    <ul>
      ${warnings.map((warning) => html`<li>${warning[language]}</li>`)}
    </ul>
  </details>`;
}

export function renderLayerRow(ui: Ui, layer: Layer) {
  const { session, text } = ui;
  const { id, title } = layer;
  const status = session.layers.status(layer);
  const count = status.status === 'ready' ? status.info?.featureCount : undefined;
  const canFocus = layer.source.kind === 'vector' || session.layers.extent(layer);
  const button = (name: string, label: string, tool: string, shape: typeof Trash2) =>
    html`<button
      data-ui-bridge="${name}-${id}"
      aria-label=${label}
      title=${label}
      @click=${() => ui.act(tool, { name: id })}
    >
      ${icon(shape)}
    </button>`;

  return html`<li>
    <div class="row">
      <label>
        <input
          type=${layer.exclusive ? 'radio' : 'checkbox'}
          name=${layer.exclusive ? `group ${layer.group}` : id}
          data-ui-bridge="toggle-${id}"
          .checked=${live(isVisible(session.store.state, layer))}
          @change=${(event: Event) =>
            ui.act('setLayerVisible', {
              name: id,
              visible: (event.target as HTMLInputElement).checked,
            })}
        />
        ${renderMark(ui, layer)}
        <span class="name">
          ${title}
          ${layer.aiGenerated ? html`<span class="badge">${text.aiGenerated}</span>` : nothing}
        </span>
        ${count === undefined ? nothing : html`<span class="count">${text.featureCount(count)}</span>`}
      </label>
      ${layer.type === 'data' ? button('remove', text.removeLayer(title), 'removeDataLayer', Trash2) : nothing}
      ${canFocus ? button('focus', text.focusLayer(title), 'focusLayer', ScanSearch) : nothing}
    </div>
    ${renderFailure(ui, layer)} ${renderWarnings(ui, layer)}
  </li>`;
}
