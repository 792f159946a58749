import { html, nothing, svg } from 'lit';
import type { Histogram } from '../../chart.ts';
import type { Language } from '../../language.ts';
import { levelsOf, percent, renderAxes } from './axes.ts';
import { LEAST_BAR } from './bars.ts';
import { fullFigure, rangeText, tickTexts } from './figures.ts';
import type { Picking } from './picking.ts';
import { STRINGS } from './strings.ts';

/** The share of a bin's width that parts it from the next. */
const GAP = 0.06;

export function renderHistogram({ x, bins }: Histogram, language: Language, picking?: Picking) {
  const text = STRINGS[language];
  const figure = fullFigure(language);
  const levels = levelsOf(0, Math.max(...bins.map(({ count }) => count)), true);
  const width = 100 / bins.length;
  const edges = tickTexts([...bins.map(({ from }) => from), bins.at(-1)!.to], language);

  const marks = bins.map(({ count }, bar) => {
    const height = count && Math.max(100 - levels.scale(count), LEAST_BAR);

    return svg`<rect
      class="chart-mark chart-series-0 ${bar === picking?.pressed ? 'chart-pressed' : ''}"
      x=${percent((bar + GAP / 2) * width)} width=${percent((1 - GAP) * width)}
      y=${percent(100 - height)} height=${percent(height)} />`;
  });
  const buttons = bins.map((bin, bar) => {
    const { count, ...range } = bin;
    const label = text.named(rangeText(bin, language), `${text.count} ${figure(count)}`);

    return html`<div>${picking?.button(bar, label, [{ column: x, ...range }])}</div>`;
  });

  return renderAxes(
    {
      levels,
      ticksFor: () => edges.map((text, edge) => ({ text, place: edge * width })),
      name: x,
      marks,
      controls: picking ? html`<div class="chart-bins">${buttons}</div>` : nothing,
    },
    language,
  );
}
