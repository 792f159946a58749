import { html } from 'lit';
import type { NearestRow } from '../../../../data/contract.ts';
import type { Layer } from '../../../../project/model.ts';
import type { Ui } from '../ui.ts';
import { lengthText } from './figures.ts';
import { PROBE_STRINGS } from './strings.ts';

export type Row = Pick<NearestRow, 'index' | 'title' | 'distanceMeters' | 'bearingDegrees'>;

function wayTo({ distanceMeters, bearingDegrees }: Row, { language }: Ui): string {
  const { directions, inside } = PROBE_STRINGS[language];
  const direction = Math.round((bearingDegrees / 360) * directions.length) % directions.length;

  return distanceMeters === 0
    ? inside
    : `${directions[direction]} ${lengthText(Math.ceil(distanceMeters), language)}`;
}

export function renderRows(ui: Ui, layer: Layer, rows: Row[]) {
  const renderRow = (row: Row) =>
    html`<li>
      <button
        data-ui-bridge="nearest-${row.index}"
        ?disabled=${!ui.can('showFeature')}
        @click=${() => ui.act('showFeature', { name: layer.id, index: row.index })}
      >
        <b>${row.title || `${layer.title} ${row.index + 1}`}</b>
        <span class="count">${wayTo(row, ui)}</span>
      </button>
    </li>`;

  return html`<ul class="nearest">
    ${rows.map(renderRow)}
  </ul>`;
}
