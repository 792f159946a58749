/** Bars lie on their side, which leaves room for long names at any width. */
import { extent, rollup } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { html, nothing, svg } from 'lit';
import type { BarChart, Match } from '../../chart.ts';
import type { Language } from '../../language.ts';
import { percent } from './axes.ts';
import { shortFigure } from './figures.ts';
import type { Picking } from './picking.ts';
import { STRINGS } from './strings.ts';

/** Percent. A value that is not zero must be seen. */
export const LEAST_BAR = 0.8;

export function renderBars({ x, series, rows }: BarChart, language: Language, picking?: Picking) {
  const text = STRINGS[language];
  const figure = shortFigure(language);
  const [low, high] = extent([0, ...rows.flatMap(({ values }) => values)], (value) => value);
  const scale = scaleLinear([low!, high! || +!low], [0, 100]);
  const zero = scale(0);
  const uses = rollup(
    rows,
    ({ length }) => length,
    ({ label }) => label,
  );

  function renderBar(value: number | null, place: number) {
    const size = value ? Math.max(Math.abs(scale(value) - zero), LEAST_BAR) : 0;
    const bar = svg`<rect class="chart-mark chart-series-${place}" height="100%" rx="2"
      x=${percent(value! < 0 ? zero - size : zero)} width=${percent(size)} />`;

    return html`<svg aria-hidden="true">
        <rect class="chart-track" width="100%" height="100%" rx="2" />
        ${size ? bar : nothing}
        <line class="chart-zero" x1=${percent(zero)} x2=${percent(zero)} y1="-25%" y2="125%" />
      </svg>
      <span class="chart-figure ${value === null ? 'chart-absent' : ''}">${figure(value)}</span>`;
  }

  return rows.map(({ label, values }, bar) => {
    const name = label || text.blank;
    const figures = values.map((value, place) => `${series[place]} ${figure(value)}`);
    // Bars of one name are told apart by their values.
    const own = uses.get(label)! > 1 ? series : [];
    const matches: Match[] = [
      { column: x, label },
      ...own.map((column, place) => ({ column, value: values[place] ?? null })),
    ];

    return html`<div class="chart-bar">
      <div class="chart-row" aria-hidden="true">
        <span class="chart-label ${label ? '' : 'chart-absent'}">${name}</span>
        <div class="chart-lengths">${values.map(renderBar)}</div>
      </div>
      ${picking?.button(bar, text.named(name, figures.join(text.separator)), matches)}
    </div>`;
  });
}
