import { html } from 'lit';
import { Minus, Plus } from 'lucide';
import { icon } from '../../icon.ts';
import type { Ui } from './ui.ts';

const ZOOM_STEP = 2;

/** Turns the needle without a render, since the camera moves every frame. */
export function turnCompass(root: ParentNode, heading: number): void {
  root.querySelector<SVGElement>('.needle')?.style.setProperty('rotate', `${-heading}deg`);
}

export function renderCameraControls(ui: Ui) {
  const { text } = ui;
  const { flat } = ui.session.store.state;
  const button = (name: string, label: string, tool: string, args: object, face: unknown) =>
    html`<button
      data-ui-bridge=${name}
      aria-label=${label}
      title=${label}
      @click=${() => ui.act(tool, args)}
    >
      ${face}
    </button>`;
  const needle = html`<svg class="icon needle" viewBox="0 0 20 20" aria-hidden="true">
    <path d="m10 0 4 10H6z" fill="#d1342b" />
    <path d="m10 20 4-10H6z" fill="#8a96a3" />
  </svg>`;

  return html`<div class="controls" part="controls">
    <div class="floating">
      ${button('compass', text.north, 'moveCamera', { heading: 0 }, needle)}
      ${button('view-mode', flat ? text.to3d : text.to2d, 'setViewMode', { mode: flat ? '3d' : '2d' }, flat ? '3D' : '2D')}
    </div>
    <div class="floating">
      ${button('zoom-in', text.zoomIn, 'moveCamera', { zoom: ZOOM_STEP }, icon(Plus))}
      ${button('zoom-out', text.zoomOut, 'moveCamera', { zoom: 1 / ZOOM_STEP }, icon(Minus))}
    </div>
  </div>`;
}
