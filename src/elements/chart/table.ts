import { html } from 'lit';
import type { Chart } from '../../chart.ts';
import type { Language } from '../../language.ts';
import { fullFigure, rangeText } from './figures.ts';
import { STRINGS } from './strings.ts';

/** What is plotted, whatever the kind of chart. */
export function tableOf(chart: Chart, language: Language) {
  if (chart.type !== 'histogram') return chart;

  return {
    series: [STRINGS[language].count],
    rows: chart.bins.map((bin) => ({ label: rangeText(bin, language), values: [bin.count] })),
  };
}

export function renderTable(chart: Chart, language: Language) {
  const text = STRINGS[language];
  const figure = fullFigure(language);
  const { series, rows } = tableOf(chart, language);

  return html`<details class="chart-table">
    <summary data-ui-bridge="chart-table">${text.table}</summary>
    <div tabindex="0" role="group" aria-label=${text.table}>
      <table aria-label=${chart.title}>
        <thead>
          <tr>
            ${[chart.x, ...series].map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            ({ label, values }) =>
              html`<tr>
                <th scope="row">${label || text.blank}</th>
                ${values.map((value) => html`<td>${figure(value)}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
  </details>`;
}
