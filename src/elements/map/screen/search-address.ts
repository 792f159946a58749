/** The address of a place that the user has pointed at. */
import { html, nothing } from 'lit';
import type { Position } from '../../../data/contract.ts';
import { streetViewAt } from '../../../services/places.ts';
import { Question } from './probe/question.ts';
import { renderStreetViewLink } from './search-street-view.ts';
import type { Ui } from './ui.ts';

const WORDING = {
  en: (address: string, source: string) => `Near ${address} (${source})`,
  ja: (address: string, source: string) => `${address} 付近（${source}）`,
};

/** It adds to an answer, so it shows nothing while it waits or if the service cannot be reached. */
export class PointedAddress {
  private readonly question = new Question('reverseGeocode');

  render(ui: Ui, { latitude, longitude }: Position) {
    const at = { latitude, longitude };
    const result = ui.can('reverseGeocode') ? this.question.follow(ui, at)?.result : undefined;
    const { address, source } = (result ?? {}) as { address?: string; source: string };
    const hasPanorama = ui.session.site.config.google && ui.can('openStreetView');

    return html`${address ? html`<p class="note">${WORDING[ui.language](address, source)}</p>` : nothing}
    ${hasPanorama && ui.mode !== 'kiosk' ? renderStreetViewLink(ui, streetViewAt(at)) : nothing}`;
  }

  release(): void {
    this.question.release();
  }
}
