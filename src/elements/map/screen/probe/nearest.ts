import { html, nothing } from 'lit';
import type { Position } from '../../../../data/contract.ts';
import type { Layer } from '../../../../project/model.ts';
import { isVisible, layersOf } from '../../../../project/state.ts';
import { renderFindings, renderSources } from '../../../evidence.ts';
import { renderSelect } from '../layer-tools/fields.ts';
import type { Ui } from '../ui.ts';
import { editionOf } from './edition.ts';
import { renderRows, type Row } from './nearest-rows.ts';
import { Question } from './question.ts';
import { PROBE_STRINGS } from './strings.ts';

const LISTED = 5;

/** The features of one layer that are nearest to a place. */
export class Nearest {
  private readonly question = new Question('findNearest');
  private layerId?: string;

  release(): void {
    this.question.release();
  }

  renderChoices(ui: Ui) {
    const chosen = this.layerOf(ui);

    return html`<div class="choices">
      ${renderSelect({
        name: 'nearest-layer',
        label: ui.text.layer,
        value: chosen.id,
        options: searchable(ui).map(({ id, title }) => [id, title]),
        choose: (id) => {
          this.layerId = id;
          ui.refresh();
        },
      })}
    </div>`;
  }

  renderAnswer(ui: Ui, at: Position) {
    const { language } = ui;
    const layer = this.layerOf(ui);
    const args = { name: layer.id, ...at, limit: LISTED };
    const outcome = this.question.follow(ui, args, editionOf(ui, [layer]));
    if (!outcome?.result.ok) return this.question.renderWait(ui);

    const text = PROBE_STRINGS[language];
    const rows = outcome.result.results as Row[];
    const { findings = [], sources = [] } = outcome.evidence ?? {};

    return html`${rows.length === 0 ? html`<p class="empty">${text.noneNear}</p>` : renderRows(ui, layer, rows)}
    ${renderFindings(findings, language)}
    ${rows.length > 0 ? html`<p class="note">${text.straightLine}</p>` : nothing}
    ${renderSources(sources, language)}`;
  }

  /** Until one is chosen, the likeliest to hold places to go to. */
  private layerOf(ui: Ui): Layer {
    const { store, layers } = ui.session;
    const all = searchable(ui);
    const shown = all.filter((layer) => isVisible(store.state, layer));
    const layer =
      all.find(({ id }) => id === this.layerId) ??
      shown.find((one) => layers.info(one)?.counts.point) ??
      shown[0] ??
      all[0]!;

    this.layerId = layer.id;

    return layer;
  }
}

const searchable = ({ session }: Ui) =>
  layersOf(session.store.state).filter(({ source }) => source.kind === 'vector');
