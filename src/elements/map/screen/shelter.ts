/** A shelter's status and hazards, in the popup and the legend. */
import { css, html, nothing } from 'lit';
import type { Layer } from '../../../project/model.ts';
import { designationsOf, doubtOf } from '../../../shelter-text.ts';
import {
  hazardsOf,
  shelterColumnsOf,
  STATUS_NAMES,
  STATUSES,
  type Shelter,
  type ShelterStatus,
} from '../../../shelter.ts';
import { STATUS_GLYPHS } from '../../../status-glyphs.ts';
import { adopt } from './adopt.ts';
import { glyphSwatch } from './swatch.ts';
import type { Ui } from './ui.ts';

const NO_STATUS = {
  en: 'Not known whether they are open',
  ja: '開設状況はこのデータでは分かりません',
};
const STALE = { en: 'The data could not be updated.', ja: 'データを更新できていません。' };

const styles = css`
  .shelter {
    margin: 8px 0;
    padding: 10px 12px 2px;
    border-radius: 8px;
    background: var(--tint);
  }

  .shelter > p {
    margin: 0 0 6px;
  }

  .shelter .key {
    margin-bottom: 2px;
    padding: 0;
  }

  .status-note {
    margin: 0 0 4px 28px;
    color: var(--muted);
    font-size: 14px;
  }
`;

const sign = (status: ShelterStatus) => glyphSwatch(STATUS_GLYPHS[status], 'none');

/** `date` is that of the data, which a status is no newer than. */
export function renderShelter(
  { root, language }: Ui,
  layer: Layer,
  shelter: Shelter,
  date: string,
) {
  const doubt = doubtOf(shelter);
  const lists = shelterColumnsOf(layer)?.hazards.some(({ serves }) => serves.length === 0);
  // A column that lists hazards is not expected to tell about all eight.
  const designations = designationsOf(shelter, lists ? [] : hazardsOf(layer));

  adopt(root, [styles]);

  return html`<div class="shelter">
    <p class="key" role="status">
      ${sign(shelter.status)}<b>${STATUS_NAMES[shelter.status][language]}</b>
    </p>
    <p class="origin">${doubt ? html`${doubt[language]}<br />` : nothing}${date}</p>
    <dl>
      ${designations.map(
        ({ heading, text }) =>
          html`<div>
            <dt>${heading[language]}</dt>
            <dd>${text[language]}</dd>
          </div>`,
      )}
    </dl>
  </div>`;
}

/** What the signs on a layer's markers mean, or that it has none. */
export function renderStatusKeys({ root, language, session }: Ui, layer: Layer) {
  const columns = shelterColumnsOf(layer);
  if (!columns) return nothing;

  adopt(root, [styles]);
  if (!columns.status) return html`<li class="status-note">${NO_STATUS[language]}</li>`;

  const isStale = session.layers.styled(layer)?.style.isStale;
  const key = (status: ShelterStatus) =>
    html`<li class="key">
      ${sign(status)}<span class="name">${STATUS_NAMES[status][language]}</span>
    </li>`;

  return html`<li class="group">
    <ul aria-label=${layer.title}>
      ${
        isStale
          ? html`${key('unknown')}
              <li class="status-note">${STALE[language]}</li>`
          : STATUSES.map(key)
      }
    </ul>
  </li>`;
}
