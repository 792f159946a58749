import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { basemapOf, projectOf } from '../../../project/state.ts';
import { renderFailure } from './failure.ts';
import type { Ui } from './ui.ts';

export function renderBasemapPicker(ui: Ui) {
  const { state } = ui.session.store;
  const { basemaps } = projectOf(state);
  const groups = [...new Set(basemaps.map(({ group }) => group))];
  const tiled = basemaps.filter(({ source }) => source.kind === 'tiles');
  const listed = [
    ...groups.flatMap((name) => tiled.filter(({ group }) => group === name)),
    ...basemaps.filter((basemap) => !tiled.includes(basemap)),
  ];

  return html`<div role="radiogroup" aria-label=${ui.text.basemaps}>
    ${listed.map((basemap, index) => {
      const { id, title, group, source } = basemap;

      return html`
        ${group && group !== listed[index - 1]?.group ? html`<h3>${group}</h3>` : nothing}
        <div class="row">
          <label>
            <input
              type="radio"
              name="basemap"
              data-ui-bridge="basemap-${id}"
              .checked=${live(id === basemapOf(state).id)}
              @change=${() => ui.act('setBasemap', { name: id })}
            />
            <span class="name">${source.kind === 'tiles' ? title : ui.text[source.kind]}</span>
          </label>
        </div>
        ${renderFailure(ui, basemap)}
      `;
    })}
  </div>`;
}
