import { html } from 'lit';
import { Layers, List, Map as MapIcon } from 'lucide';
import { icon } from '../../icon.ts';
import type { Ui } from './ui.ts';

const PANEL_ICONS = { layers: Layers, legend: List, basemaps: MapIcon };

export type PanelName = keyof typeof PANEL_ICONS;

export function renderToolbar(
  { text }: Ui,
  current: PanelName | undefined,
  open: (panel?: PanelName) => void,
) {
  return html`<div class="toolbar" part="toolbar">
    ${(Object.keys(PANEL_ICONS) as PanelName[]).map(
      (name) =>
        html`<button
          class="floating"
          data-ui-bridge="open-${name}"
          aria-expanded=${current === name}
          @click=${() => open(current === name ? undefined : name)}
        >
          ${icon(PANEL_ICONS[name])}<span>${text[name]}</span>
        </button>`,
    )}
  </div>`;
}
