/** Findings and sources, as the chat and the map both show them. */
import { css, html, nothing } from 'lit';
import { CircleHelp, Info, TriangleAlert } from 'lucide';
import { citationText } from '../citation.ts';
import type { Citation, Finding } from '../evidence.ts';
import type { Language } from '../language.ts';
import { icon } from './icon.ts';

const SOURCES = { en: 'Sources', ja: '出典' };
/** No tick and no green: being outside an area on a map is not being safe. */
const TONE_ICONS = { alert: TriangleAlert, plain: Info, unknown: CircleHelp };

export const evidenceStyles = css`
  .findings,
  .sources ul {
    display: grid;
    gap: 4px;
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .findings li {
    display: flex;
    gap: 8px;
    font-size: 14px;
    line-height: 1.5;
  }

  .findings .icon {
    width: 16px;
    height: 16px;
    margin-top: 3px;
    color: var(--muted);
  }

  .findings .alert .icon {
    color: var(--danger);
  }

  .findings .unknown .icon {
    color: var(--warning);
  }

  .findings span {
    white-space: pre-line;
  }

  .findings b {
    display: block;
    font-weight: 600;
  }

  .sources {
    color: var(--muted);
    font-size: 13px;
    line-height: 1.5;
  }

  .sources > p {
    margin: 0;
    font-weight: 600;
  }

  .sources ul {
    gap: 2px;
  }
`;

export function renderFindings(findings: readonly Finding[], language: Language) {
  if (findings.length === 0) return nothing;

  return html`<ul class="findings">
    ${findings.map(
      ({ subject, text, tone }) =>
        html`<li class=${tone}>
          ${icon(TONE_ICONS[tone])}<span><b>${subject}</b> ${text[language]}</span>
        </li>`,
    )}
  </ul>`;
}

/** Layers of which the same is to be said share a line. */
export function sourceLines(sources: readonly Citation[], language: Language): string[] {
  const lines = new Map<string, Set<string>>();
  const [comma, colon] = language === 'ja' ? ['、', '：'] : [', ', ': '];

  for (const citation of sources) {
    const text = citationText(citation, language);

    lines.set(text, (lines.get(text) ?? new Set<string>()).add(citation.layer));
  }

  return [...lines].map(([text, layers]) => `${[...layers].join(comma)}${colon}${text}`);
}

export function renderSources(sources: readonly Citation[], language: Language) {
  if (sources.length === 0) return nothing;

  return html`<div class="sources" part="sources">
    <p>${SOURCES[language]}</p>
    <ul>
      ${sourceLines(sources, language).map((line) => html`<li>${line}</li>`)}
    </ul>
  </div>`;
}
