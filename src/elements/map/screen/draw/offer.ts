import { html, nothing } from 'lit';
import { PenLine } from 'lucide';
import type { Selection } from '../../../../layers/selector.ts';
import { DRAWINGS } from '../../../../project/titles.ts';
import { icon } from '../../../icon.ts';
import type { Ui } from '../ui.ts';

const EDIT = { en: 'Edit', ja: '編集' };

/** In the popup of a drawing, the way to its editor. */
export function renderEditOffer(ui: Ui, { layer, feature }: Selection) {
  if (layer.id !== DRAWINGS.id || !ui.can('toggleDrawMode')) return nothing;

  const edit = () => {
    ui.session.workspace.drawings.selected = String(feature.properties.id);
    ui.open('draw');
    ui.focus('draw-done');
  };

  return html`<button class="offer link" data-ui-bridge="draw-edit" @click=${edit}>
    ${icon(PenLine)}${EDIT[ui.language]}
  </button>`;
}
