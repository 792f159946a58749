/** The report as a document: the same in the dialog, in print and in the file. */
import { html, nothing, render } from 'lit';
import { dateText } from '../../../citation.ts';
import { KasugaiError } from '../../../errors.ts';
import type { Citation } from '../../../evidence.ts';
import type { Language } from '../../../language.ts';
import { MAX_FIGURES } from '../../../tools/analysis/report-limits.ts';
import type { Report } from '../../../tools/analysis/report.ts';
import type { OnPick } from '../../chart/chart.ts';
import { sourceLines } from '../../evidence.ts';
import { renderFigure, renderGap } from './figures.ts';
import { sortLinks } from './links.ts';
import { placeBlock, tidy } from './outline.ts';
import { sanitize } from './sanitize.ts';
import { STRINGS } from './strings.ts';

const MAX_WARNINGS = 10;
const MAX_QUOTED_ADDRESS = 80;

export interface Setting {
  language: Language;
  /** The page that view links point at. */
  base: URL;
  onPick?: OnPick;
}

function elementOf(template: unknown): HTMLElement {
  const holder = document.createElement('div');

  render(template, holder);

  return holder.firstElementChild as HTMLElement;
}

/** Every image is replaced before the content joins the page, where it would load. */
async function placeFigures(content: DocumentFragment, { figures }: Report, setting: Setting) {
  const { language, onPick } = setting;
  const text = STRINGS[language];
  const named = new Set([...content.querySelectorAll('img')].map((one) => one.getAttribute('src')));

  for (const address of Object.keys(figures).filter((address) => !named.has(address))) {
    content.appendChild(content.ownerDocument.createElement('img')).setAttribute('src', address);
  }

  const images = [...content.querySelectorAll('img')];
  if (images.length > MAX_FIGURES) {
    throw new KasugaiError('tooLarge', {
      en: `The report has ${images.length} figures, and the limit is ${MAX_FIGURES}.`,
      ja: `図が多すぎます（${images.length} 点、上限は ${MAX_FIGURES} 点）。`,
    });
  }

  const warnings: string[] = [];
  // From the last, since several that leave one paragraph are each put just after it.
  for (const image of images.reverse()) {
    const address = image.getAttribute('src') ?? '';
    const figure = Object.hasOwn(figures, address) ? figures[address] : undefined;
    const hasOwnCaption = !!image.closest('figure')?.querySelector(':scope > figcaption');
    const caption = hasOwnCaption ? '' : image.alt.trim();
    const warn = (cause: string) =>
      warnings.unshift(`"${address.slice(0, MAX_QUOTED_ADDRESS)}" was left out. ${cause}`);
    const gap = (reason: string, cause: string) => (warn(cause), renderGap(reason, caption));

    if (figure?.kind === 'missing') warn(figure.problem.en);
    if (figure?.kind === 'picture')
      warnings.unshift(...(figure.absences ?? []).map(({ en }) => en));
    const template = figure
      ? await renderFigure(figure, caption, language, onPick).catch(() =>
          gap(text.missing, 'It is not a picture that this browser can read.'),
        )
      : gap(text.remote, 'Use map: or what captureView or showChart gave.');

    placeBlock(elementOf(template), image);
  }

  return warnings;
}

function sourcesOf({ sources, figures }: Report): Citation[] {
  const ofFigures = Object.values(figures).flatMap((figure) =>
    figure.kind === 'missing'
      ? []
      : ((figure.kind === 'chart' ? figure.chart : figure).sources ?? []),
  );

  return [...sources, ...ofFigures];
}

function renderSources(report: Report, language: Language) {
  const text = STRINGS[language];
  const lines = sourceLines(sourcesOf(report), language);
  const remark = report.isRebuilt ? text.rebuilt : lines.length === 0 && text.noSources;
  if (lines.length === 0 && !report.byModel && !report.isRebuilt) return nothing;

  return html`<div class="report-sources">
    <h2>${text.sources}</h2>
    ${remark ? html`<p>${remark}</p>` : nothing}
    ${
      lines.length > 0
        ? html`<ul>
            ${lines.map((line) => html`<li>${line}</li>`)}
          </ul>`
        : nothing
    }
  </div>`;
}

/** `warnings` tell the writer what was left out. */
export async function createPaper(report: Report, setting: Setting) {
  const { language, base } = setting;
  const text = STRINGS[language];
  const content = sanitize(report);

  tidy(content, report.title, text.table);
  const ofLinks = sortLinks(content, base, language);
  const ofFigures = await placeFigures(content, report, setting);
  const caption = content.querySelector('.chart figcaption');

  // A chart that is shown alone has given the report its title.
  if (!report.content && caption?.textContent === report.title) caption.remove();

  const paper = elementOf(
    html`<article class="report-paper" lang=${language}>
      <h1>${report.title}</h1>
      <p class="report-made">
        <time datetime=${report.made}>${text.made(dateText(report.made, language))}</time>
        ${report.byModel ? html`<span>${text.byModel}</span>` : nothing}
      </p>
      <div class="report-text">${content}</div>
      ${renderSources(report, language)}
    </article>`,
  );

  return { paper, warnings: [...new Set([...ofFigures, ...ofLinks])].slice(0, MAX_WARNINGS) };
}
