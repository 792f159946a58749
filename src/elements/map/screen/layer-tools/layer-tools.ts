import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { ArrowDown, ArrowUp, Funnel, MapPinned, Palette, Table2, type IconNode } from 'lucide';
import type { Layer } from '../../../../project/model.ts';
import { layersOf } from '../../../../project/state.ts';
import { icon } from '../../../icon.ts';
import { exportButtons, linkButton } from '../buttons.ts';
import type { Unfolded } from '../layer-panel.ts';
import { MIN_OPACITY, opacityOf } from '../narrowings.ts';
import type { Ui } from '../ui.ts';
import { valueOf } from './fields.ts';
import { FilterForm } from './filter-form.ts';
import { Outline } from './outline.ts';
import { TOOL_STRINGS } from './strings.ts';
import { StyleForm } from './style-form.ts';
import { toolStyles } from './styles.ts';

const PERCENT = 100;
const FORMS = { filter: FilterForm, style: StyleForm };

/** Features are always drawn over tiles, so a layer moves among those of its own kind. */
function renderOrder(ui: Ui, { id, source }: Layer) {
  const text = TOOL_STRINGS[ui.language];
  const stack = layersOf(ui.session.store.state).filter((one) => one.source.kind === source.kind);
  const place = stack.findIndex((layer) => layer.id === id);
  if (!ui.can('moveLayer') || stack.length < 2) return nothing;

  const button = (side: string, label: string, shape: IconNode, other?: Layer) =>
    html`<button
      class="outlined"
      data-ui-bridge="move-${side}-${id}"
      aria-label=${label}
      title=${label}
      aria-disabled=${!other}
      @click=${() => other && ui.act('moveLayer', { name: id, [side]: other.id })}
    >
      ${icon(shape)}
    </button>`;

  return html`<div class="setting">
    <span>${text.order}</span>
    <output>${text.place(place + 1, stack.length)}</output>
    ${button('above', text.moveUp, ArrowUp, stack[place - 1])}
    ${button('below', text.moveDown, ArrowDown, stack[place + 1])}
  </div>`;
}

function renderExport(ui: Ui, layer: Layer) {
  if (layer.source.kind !== 'vector' || !ui.can('exportLayer')) return nothing;

  return html`<div class="setting formats">
    <span>${TOOL_STRINGS[ui.language].download}</span>
    ${exportButtons(ui, layer, (format) => `export-${format}-${layer.id}`)}
  </div>`;
}

async function geocode(ui: Ui, { id }: Layer) {
  const { result, caption } = await ui.act('geocodeLayer', { name: id });

  if (result.ok) ui.report({ kind: 'done', text: (_, language) => caption[language] });
}

function renderUnplaced(ui: Ui, layer: Layer) {
  const text = TOOL_STRINGS[ui.language];
  const { unplacedCount, addressField } = ui.session.layers.info(layer) ?? {};
  if (!unplacedCount) return nothing;

  const { tasks, geocoder } = ui.session.workspace;
  const isBusy = tasks.all.some(({ layerId }) => layerId === layer.id);
  const list = () => ui.dock({ part: 'table', layerId: layer.id, unplacedOnly: true });
  const offer = (field: string) =>
    html`<button
        class="outlined"
        data-ui-bridge="geocode-${layer.id}"
        aria-describedby="geocode-note"
        aria-disabled=${isBusy}
        @click=${() => isBusy || geocode(ui, layer)}
      >
        ${icon(MapPinned)}${text.geocode}
      </button>
      <p id="geocode-note" class="empty">
        ${text.geocodeNote(field, new URL(geocoder.url).host)}
      </p>`;

  return html`<div class="unplaced">
    ${linkButton(`unplaced-${layer.id}`, text.unplaced(unplacedCount), list)}
    ${addressField && ui.can('geocodeLayer') ? offer(addressField) : nothing}
  </div>`;
}

/** What unfolds under a layer's row. One layer has it at a time. */
export class LayerTools {
  readonly styles = [toolStyles];
  private request?: Unfolded;
  private form?: FilterForm | StyleForm;
  private outline = new Outline();
  /** Where the slider is, until the layer has followed it. */
  private slid?: number;

  render(ui: Ui, layer: Layer, request: Unfolded) {
    if (request !== this.request) {
      this.request = request;
      this.form = request.form && new FORMS[request.form]();
      this.outline = new Outline();
      this.slid = undefined;
    }

    const { form } = this;
    const settings = () =>
      html`${renderUnplaced(ui, layer)} ${this.renderOpacity(ui, layer)} ${renderOrder(ui, layer)}
      ${renderExport(ui, layer)}`;

    return html`<div class="tools" role="group" aria-label=${ui.text.layerTools(layer.title)}>
      ${layer.source.kind === 'vector' ? this.renderOpeners(ui, layer) : nothing}
      ${form ? form.render(ui, layer, this.outline.follow(ui, layer)) : settings()}
    </div>`;
  }

  private renderOpeners(ui: Ui, { id }: Layer) {
    const text = TOOL_STRINGS[ui.language];
    const opener = (name: keyof typeof FORMS, label: string, shape: IconNode) => {
      const isOpen = this.form instanceof FORMS[name];
      const toggle = () => {
        this.form = isOpen ? undefined : new FORMS[name]();
        ui.refresh();
      };

      return html`<button data-ui-bridge="${name}-${id}" aria-expanded=${isOpen} @click=${toggle}>
        ${icon(shape)}${label}
      </button>`;
    };

    return html`<div class="openers">
      <button data-ui-bridge="table-${id}" @click=${() => ui.dock({ part: 'table', layerId: id })}>
        ${icon(Table2)}${text.table}
      </button>
      ${ui.can('setLayerFilter') ? opener('filter', ui.text.filter, Funnel) : nothing}
      ${ui.can('styleLayer') ? opener('style', text.style, Palette) : nothing}
    </div>`;
  }

  private renderOpacity(ui: Ui, layer: Layer) {
    if (!ui.can('setLayerOpacity')) return nothing;

    const percent = this.slid ?? Math.round(opacityOf(layer) * PERCENT);
    const slide = (event: Event) => {
      this.slid = Number(valueOf(event));
      ui.refresh();
    };
    const release = async (event: Event) => {
      const slid = Number(valueOf(event));

      await ui.act('setLayerOpacity', { name: layer.id, opacity: slid / PERCENT });
      if (this.slid === slid) this.slid = undefined;
      ui.refresh();
    };

    return html`<label class="setting">
      <span>${TOOL_STRINGS[ui.language].opacity}</span>
      <input
        type="range"
        data-ui-bridge="opacity-${layer.id}"
        min=${MIN_OPACITY * PERCENT}
        max=${PERCENT}
        step="5"
        aria-valuetext="${percent}%"
        .value=${live(String(percent))}
        @input=${slide}
        @change=${release}
      />
      <span class="figure" aria-hidden="true">${percent}%</span>
    </label>`;
  }
}
