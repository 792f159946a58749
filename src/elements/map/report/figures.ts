/** A report's pictures and charts. */
import { html, nothing } from 'lit';
import type { LegendEntry } from '../../../data/contract.ts';
import type { Language } from '../../../language.ts';
import { HIGHLIGHT_COLOR } from '../../../layers/highlights.ts';
import { MAX_LEGEND_CLASSES } from '../../../tools/analysis/report-limits.ts';
import type { Figure, Picture } from '../../../tools/analysis/report.ts';
import { renderChart, type OnPick } from '../../chart/chart.ts';
import { classesOf, classLabel, hasClasses } from '../screen/legend.ts';
import { STRINGS as SCREEN_STRINGS } from '../screen/strings.ts';
import { swatch } from '../screen/swatch.ts';
import { STRINGS } from './strings.ts';

const HIGHLIGHT: LegendEntry = { kind: 'line', color: HIGHLIGHT_COLOR, count: 1 };

/** The file that each canvas shows, which is smaller and truer than a copy of its pixels. */
export const originals = new WeakMap<HTMLCanvasElement, Blob>();

/** In pixels: more than a printer can show on a page. */
const MAX_CANVAS_SIDE = 3000;

/** A strict policy allows no `blob:` or `data:` image, and has nothing to say about a canvas. */
async function canvasOf(image: Blob, label: string): Promise<HTMLCanvasElement> {
  const bitmap = await createImageBitmap(image);
  const scale = Math.min(1, MAX_CANVAS_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.ceil(bitmap.width * scale),
    height: Math.ceil(bitmap.height * scale),
    className: 'report-picture',
    role: 'img',
    ariaLabel: label,
  });

  canvas.getContext('2d')!.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  originals.set(canvas, image);

  return canvas;
}

function renderKey(looks: LegendEntry[], name: string) {
  return html`<span>${looks.map((look) => swatch(look))}${name}</span>`;
}

function renderLegend(legend: NonNullable<Picture['legend']>, language: Language) {
  const text = STRINGS[language];
  const wording = { text: SCREEN_STRINGS[language], language };
  const drawn = legend.filter(({ entries }) => entries.length > 0);
  if (drawn.length === 0) return nothing;

  const plain = drawn.filter(({ entries }) => !hasClasses(entries));
  const classed = drawn.filter(({ entries }) => hasClasses(entries));
  const rows = classed.map(({ title, entries }) => {
    const classes = classesOf(entries);
    const more = classes.length - MAX_LEGEND_CLASSES;

    return html`<div>
      <b>${title}</b>
      ${classes.slice(0, MAX_LEGEND_CLASSES).map((looks) => renderKey(looks, classLabel(wording, looks[0]!)))}
      ${more > 0 ? html`<span>${text.moreClasses(more)}</span>` : nothing}
    </div>`;
  });

  return html`<div class="report-legend" role="group" aria-label=${text.legend}>
    ${plain.length > 0 ? html`<div>${plain.map(({ title, entries }) => renderKey(entries, title))}</div>` : nothing}
    ${rows}
  </div>`;
}

const renderCaption = (caption: string) =>
  caption ? html`<figcaption class="report-caption">${caption}</figcaption>` : nothing;

export function renderGap(reason: string, caption: string) {
  return html`<figure class="report-figure">
    ${renderCaption(caption)}
    <div class="report-gap">${reason}</div>
  </figure>`;
}

/** Rejects if a picture cannot be decoded. Without `onPick`, a chart has no controls. */
export async function renderFigure(
  figure: Figure,
  caption: string,
  language: Language,
  onPick?: OnPick,
) {
  const text = STRINGS[language];

  if (figure.kind === 'missing') {
    return renderGap(figure.problem.code === 'notFound' ? text.expired : text.missing, caption);
  }
  if (figure.kind === 'chart') {
    return html`<figure class="report-figure">
      ${renderCaption(caption === figure.chart.title ? '' : caption)}
      ${renderChart(figure.chart, language, onPick)}
    </figure>`;
  }

  const { image, credits, legend = [], absences = [] } = figure;
  const highlight = figure.hasHighlight
    ? [{ title: STRINGS[language].highlight, entries: [HIGHLIGHT] }]
    : [];

  return html`<figure class="report-figure">
    ${renderCaption(caption)}
    ${await canvasOf(image, caption || (credits ? text.map : text.picture))}
    ${credits && html`<div class="report-credits">${credits.join(' | ')}</div>`}
    ${renderLegend([...legend, ...highlight], language)}
    ${absences.map((absence) => html`<div class="report-alert">${absence[language]}</div>`)}
  </figure>`;
}
