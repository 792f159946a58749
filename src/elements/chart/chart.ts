/** Draws a chart into whatever root has adopted `chartStyles`. */
import { html, nothing, svg } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';
import { guard } from 'lit/directives/guard.js';
import type { Chart } from '../../chart.ts';
import type { Language } from '../../language.ts';
import { renderBars } from './bars.ts';
import { renderHistogram } from './histogram.ts';
import { renderLines } from './lines.ts';
import { Picking, type OnPick } from './picking.ts';
import { STRINGS } from './strings.ts';
import { renderTable, tableOf } from './table.ts';

export { chartStyles } from './styles.ts';
export type { OnPick };

const MAX_UNSCROLLED_BARS = 16;

/** The key of one series only names what is measured. */
function renderKey({ type }: Chart, series: string[]) {
  const sample =
    type === 'line'
      ? svg`<path d="M0 5h22" />`
      : svg`<rect class="chart-mark" width="22" height="10" rx="2" />`;

  return html`<div class="chart-key" aria-hidden="true">
    ${series.map(
      (name, place) =>
        html`<span>
          ${series.length > 1 ? html`<svg class="chart-series-${place}">${sample}</svg>` : nothing}
          ${name}
        </span>`,
    )}
  </div>`;
}

function renderDrawing(chart: Chart, language: Language, picking?: Picking) {
  const text = STRINGS[language];
  const name = text.named(text[chart.type], chart.title);
  const scrolls = picking && chart.type === 'bar' && chart.rows.length > MAX_UNSCROLLED_BARS;
  const marks =
    chart.type === 'bar'
      ? renderBars(chart, language, picking)
      : chart.type === 'line'
        ? renderLines(chart, language)
        : renderHistogram(chart, language, picking);

  return html`<div
      class="chart-drawing chart-of-${chart.type} ${picking?.pressed === undefined ? '' : 'chart-picked'}"
      role=${picking ? 'toolbar' : 'img'}
      aria-label=${picking ? name : `${name}${text.separator}${text.seeTable}`}
      aria-orientation=${picking && chart.type === 'bar' ? 'vertical' : nothing}
    >
      ${marks}
    </div>
    ${scrolls ? html`<div class="chart-note chart-scrolls">${text.scrolls(chart.rows.length)}</div>` : nothing}`;
}

function renderOutcome({ outcome }: Picking, language: Language) {
  const text = STRINGS[language];
  const said = outcome === 'awaited' ? text.finding : outcome?.[language];

  return html`<div class="chart-outcome ${said ? 'chart-said' : ''}">
    <span role="status">${said}</span>${said ? nothing : text.hint}
  </div>`;
}

function renderFigure(chart: Chart, language: Language, picking?: Picking) {
  const { series, rows } = tableOf(chart, language);
  const notes = chart.notes.map((note) => html`<div class="chart-note">${note[language]}</div>`);

  return html`<figure class="chart" part="chart">
    <figcaption>${chart.title}</figcaption>
    ${
      rows.length === 0
        ? html`<div class="chart-empty">${STRINGS[language].empty}</div>
            ${notes}`
        : html`${renderKey(chart, series)} ${renderDrawing(chart, language, picking)} ${notes}
          ${picking && renderOutcome(picking, language)}
          ${guard([chart, language], () => renderTable(chart, language))}`
    }
  </figure>`;
}

/** Remembers which bar is pressed, for as long as its place in the page shows the same chart. */
class PickableChart extends AsyncDirective {
  private shown!: { chart: Chart; language: Language; onPick: OnPick };
  private picking?: Picking;

  render(chart: Chart, language: Language, onPick: OnPick) {
    if (!this.picking || chart !== this.shown.chart) {
      const origin = { sql: chart.sql, layers: chart.layers };

      this.picking = new Picking(
        (rows) =>
          this.shown.onPick({ name: 'highlightRows', args: rows ? { ...origin, rows } : {} }),
        () => this.setValue(renderFigure(this.shown.chart, this.shown.language, this.picking)),
      );
    }
    this.shown = { chart, language, onPick };

    return renderFigure(chart, language, this.picking);
  }
}

const pickable = directive(PickableChart);

/** Without `onPick`, the chart needs no script once it is drawn. Its `sources` are the caller's to show. */
export function renderChart(chart: Chart, language: Language, onPick?: OnPick) {
  return onPick && chart.sql && chart.type !== 'line'
    ? html`${pickable(chart, language, onPick)}`
    : renderFigure(chart, language);
}
