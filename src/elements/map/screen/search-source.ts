/** The foot of the search results: who found the places, and which service to ask. */
import { html, nothing } from 'lit';
import type { Provider } from '../../../services/places.ts';
import type { Found } from '../../find.ts';
import type { Ui } from './ui.ts';

const STRINGS = {
  en: {
    credit: (source: string) => `Places: ${source}`,
    choice: 'Search with',
    gsi: 'GSI',
    google: 'Google',
    places: 'Google Places',
    yahoo: 'Yahoo! JAPAN',
  },
  ja: {
    credit: (source: string) => `住所・地名の出典：${source}`,
    choice: '検索サービス',
    gsi: '国土地理院',
    google: 'Google',
    places: 'Google（施設のみ）',
    yahoo: 'Yahoo! JAPAN',
  },
};

export function renderSearchSource(ui: Ui, found: Found[], searchAgain: () => unknown) {
  const text = STRINGS[ui.language];
  const { places } = ui.session.workspace;
  const { offered, chosen } = places;
  const source = found.find((one) => one.source)?.source;
  const choose = (event: Event) => {
    const select = event.target as HTMLSelectElement;

    places.chosen = select.value as Provider;
    searchAgain();
  };

  return html`${
    offered.length > 1 && ui.can('searchLocation')
      ? html`<label class="search-source">
          ${text.choice}
          <select data-ui-bridge="search-provider" @change=${choose}>
            ${offered.map(
              (one) => html`<option value=${one} ?selected=${one === chosen}>${text[one]}</option>`,
            )}
          </select>
        </label>`
      : nothing
  }
  ${source ? html`<p class="search-source">${text.credit(source)}</p>` : nothing}`;
}
