import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import {
  Building2,
  Ellipsis,
  Funnel,
  Grid2x2,
  LoaderCircle,
  ScanSearch,
  Trash2,
  type IconNode,
} from 'lucide';
import type { Layer } from '../../../project/model.ts';
import { isVisible } from '../../../project/state.ts';
import { DRAWINGS } from '../../../project/titles.ts';
import { icon } from '../../icon.ts';
import { iconButton, linkButton } from './buttons.ts';
import { renderFailure, retry } from './failure.ts';
import type { LayerDrag } from './layer-drag.ts';
import { renderProgress, stalenessOf } from './layer-status.ts';
import { narrowingsOf } from './narrowings.ts';
import { swatch } from './swatch.ts';
import type { Ui } from './ui.ts';

export interface RowParts {
  drag: LayerDrag;
  /** Undefined while the row's tools are folded away. */
  tools?: unknown;
  toggleTools: () => void;
}

const KIND_ICONS: Partial<Record<Layer['source']['kind'], IconNode>> = {
  tiles: Grid2x2,
  tileset: Building2,
};

function renderMark({ session: { layers }, text }: Ui, layer: Layer) {
  if (layers.status(layer).status === 'loading') {
    return html`<span class="mark spinning" role="img" aria-label=${text.loading}
      >${icon(LoaderCircle)}</span
    >`;
  }

  const [entry] = layers.legend(layer);
  const shape = KIND_ICONS[layer.source.kind];

  return html`<span class="mark">${entry ? swatch(entry) : shape ? icon(shape) : nothing}</span>`;
}

function renderTitle(ui: Ui, layer: Layer) {
  const { text } = ui;
  const count = ui.session.layers.info(layer)?.featureCount;
  const badge = (label: string) => html`<span class="badge">${label}</span>`;
  const funnel = html`<span role="img" aria-label=${text.filtered} title=${text.filtered}
    >${icon(Funnel)}</span
  >`;

  return html`<span class="titled">
    <span class="name">
      ${layer.title} ${layer.aiGenerated ? badge(text.aiGenerated) : nothing}
      ${layer.source.kind === 'unsupported' ? badge(text.unsupported) : nothing}
    </span>
    <span class="count">
      ${narrowingsOf(ui, layer).length > 0 ? funnel : nothing}
      ${count === undefined ? nothing : text.featureCount(count)}
    </span>
  </span>`;
}

function renderStaleness(ui: Ui, layer: Layer) {
  const stale = stalenessOf(ui, layer);
  if (!stale) return nothing;

  return html`<div class="stale">
    <p><span class="badge">${ui.text.stale}</span> ${stale.age} ${stale.reason}</p>
    ${linkButton(`retry-${layer.id}`, ui.text.retry, () => retry(ui, layer))}
  </div>`;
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

export function renderLayerRow(ui: Ui, layer: Layer, { drag, tools, toggleTools }: RowParts) {
  const { session, text } = ui;
  const { id, title, source } = layer;
  const status = session.layers.status(layer);
  const canFocus = 'style' in source || session.layers.extent(layer);
  const onDrag = drag.listener(ui, layer);
  const button = (name: string, label: string, tool: string, shape: typeof Trash2) =>
    iconButton(`${name}-${id}`, label, shape, () => ui.act(tool, { name: id }));
  const opener = html`<button
    data-ui-bridge="tools-${id}"
    aria-label=${text.layerTools(title)}
    title=${text.layerTools(title)}
    aria-expanded=${!!tools}
    @click=${toggleTools}
  >
    ${icon(Ellipsis)}
  </button>`;

  return html`<li
    class="layer"
    data-drop=${drag.sideOf(layer) ?? nothing}
    @dragover=${onDrag}
    @dragleave=${onDrag}
    @drop=${onDrag}
  >
    <div class="row" draggable=${ui.can('moveLayer')} @dragstart=${onDrag} @dragend=${onDrag}>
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
        ${renderMark(ui, layer)} ${renderTitle(ui, layer)}
      </label>
      ${layer.type === 'data' && id !== DRAWINGS.id ? button('remove', text.removeLayer(title), 'removeDataLayer', Trash2) : nothing}
      ${canFocus ? button('focus', text.focusLayer(title), 'focusLayer', ScanSearch) : nothing}
      ${source.kind === 'unsupported' ? nothing : opener}
    </div>
    ${tools} ${renderProgress(ui, status.status === 'loading' ? status.progress : undefined)}
    ${renderFailure(ui, layer)} ${renderStaleness(ui, layer)} ${renderWarnings(ui, layer)}
  </li>`;
}
