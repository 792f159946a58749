import { html, nothing } from 'lit';
import { Ellipsis, Layers, List, Map as MapIcon } from 'lucide';
import { icon } from '../../icon.ts';
import { isMorePanel, offeredPanels, type MorePanelName } from './more-panels.ts';
import type { Ui } from './ui.ts';

const PANEL_ICONS = { layers: Layers, legend: List, basemaps: MapIcon };

export type PanelName = keyof typeof PANEL_ICONS | 'more' | MorePanelName;

export function renderToolbar(ui: Ui, current: PanelName | undefined) {
  const { text } = ui;
  const toggle = (name: PanelName) => () => ui.open(current === name ? undefined : name);

  return html`<div class="toolbar" part="toolbar">
    ${(Object.keys(PANEL_ICONS) as (keyof typeof PANEL_ICONS)[]).map(
      (name) =>
        html`<button
          class="floating"
          data-ui-bridge="open-${name}"
          aria-expanded=${current === name}
          @click=${toggle(name)}
        >
          ${icon(PANEL_ICONS[name])}<span>${text[name]}</span>
        </button>`,
    )}
    ${
      offeredPanels(ui).length > 0
        ? html`<button
            class="floating"
            data-ui-bridge="open-more"
            aria-label=${text.more}
            title=${text.more}
            aria-expanded=${current === 'more' || isMorePanel(current)}
            @click=${toggle('more')}
          >
            ${icon(Ellipsis)}
          </button>`
        : nothing
    }
  </div>`;
}
