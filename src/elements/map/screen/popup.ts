import { html, nothing } from 'lit';
import { updatedText } from '../../../citation.ts';
import type { Selection } from '../../../layers/display.ts';
import { layersOf } from '../../../project/state.ts';
import { outdated, shelterColumnsOf } from '../../../shelter.ts';
import { fold } from '../../../text.ts';
import { updatedOf } from '../../../tools/layer-summary.ts';
import { isEmpty, piecesOf } from './attribute-value.ts';
import { renderAttribution } from './credits.ts';
import { renderShelter } from './shelter.ts';
import type { Ui } from './ui.ts';

const SIMPLESTYLE = /^(marker-(color|size|symbol)|stroke(-width|-opacity)?|fill(-opacity)?)$/;

function rowsOf({ layer, feature: { properties, title } }: Selection) {
  const chosen = layer.source.kind === 'vector' ? layer.source.popupFields : undefined;
  const titleField = Object.keys(properties).find((field) => properties[field] === title);
  const fields =
    chosen ??
    Object.keys(properties).filter((field) => field !== titleField && !SIMPLESTYLE.test(field));

  return fields.filter((field) => Object.hasOwn(properties, field) && !isEmpty(properties[field]));
}

function renderValue(field: string, value: unknown) {
  return piecesOf(field, value).map(({ text, href }) => {
    if (!href) return text;

    const target = href.startsWith('tel:') ? '_self' : '_blank';

    return html`<a
      href=${href}
      target=${target}
      rel="noopener noreferrer"
      data-ui-bridge="link-${field}"
      >${text}</a
    >`;
  });
}

/** The attributes of the selected feature. */
export function renderPopup(ui: Ui, selection: Selection) {
  const { text, language, session } = ui;
  // The line may have been edited since the feature was chosen.
  const layer =
    layersOf(session.store.state).find(({ id }) => id === selection.layer.id) ?? selection.layer;
  const isStale = !!session.layers.problem(layer);
  const feature = isStale ? outdated(selection.feature) : selection.feature;
  // A stale status is told above, as what the data last said.
  const withheld = isStale ? fold(shelterColumnsOf(layer)?.status ?? '') : undefined;
  const fields = rowsOf(selection).filter((field) => fold(field) !== withheld);
  const updated = updatedText(updatedOf(layer, session.workspace), language);
  const date = updated.charAt(0).toUpperCase() + updated.slice(1);

  return html`
    <p class="origin">
      ${feature.title ? layer.title : nothing}
      ${layer.aiGenerated ? html`<span class="badge">${text.aiGenerated}</span>` : nothing}
    </p>
    ${feature.shelter ? renderShelter(ui, layer, feature.shelter, date) : nothing}
    ${fields.length === 0 && !feature.title ? html`<p class="empty">${text.noAttributes}</p>` : nothing}
    <dl>
      ${fields.map(
        (field) =>
          html`<div>
            <dt>${field}</dt>
            <dd>${renderValue(field, feature.properties[field])}</dd>
          </div>`,
      )}
    </dl>
    ${layer.attribution ? html`<p class="origin">${renderAttribution(layer.attribution)}</p>` : nothing}
    ${feature.shelter ? nothing : html`<p class="origin">${date}</p>`}
  `;
}
