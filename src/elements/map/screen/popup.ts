import { html, nothing } from 'lit';
import type { Selection } from '../../../layers/display.ts';
import { isEmpty, piecesOf } from './attribute-value.ts';
import { renderAttribution } from './credits.ts';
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
export function renderPopup({ text }: Ui, selection: Selection) {
  const { layer, feature } = selection;
  const fields = rowsOf(selection);

  return html`
    <p class="origin">
      ${feature.title ? layer.title : nothing}
      ${layer.aiGenerated ? html`<span class="badge">${text.aiGenerated}</span>` : nothing}
    </p>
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
  `;
}
