import { css, html, nothing } from 'lit';
import type { Finding } from '../../../evidence.ts';
import type { Language } from '../../../language.ts';
import { renderFindings, renderSources } from '../../evidence.ts';
import type { Exchange } from '../exchange.ts';
import type { Grounds } from '../grounds.ts';
import type { Session } from '../session.ts';
import { renderPlace, type Visit } from './places.ts';
import { STRINGS } from './strings.ts';
import { checksOf, isAlert, offeredPlaces } from './told.ts';

export const groundsStyles = css`
  button.place {
    display: inline-block;
    min-width: 0;
    min-height: 0;
    padding: 0 6px 0 3px;
    border-radius: 6px;
    background: color-mix(in srgb, var(--accent) 10%, var(--surface));
    color: var(--accent);
    line-height: 1.5;
    text-align: start;
  }

  table button.place {
    display: inline-flex;
    align-items: baseline;
    gap: 0;
    overflow-wrap: normal;
    word-break: keep-all;
  }

  .place .icon {
    width: 1em;
    height: 1em;
    margin-inline-end: 2px;
    vertical-align: -0.125em;
  }

  .places {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
  }

  .places button.place {
    min-height: 44px;
    padding: 0 12px 0 9px;
    border-radius: 22px;
    font-size: 15px;
  }

  .check {
    display: grid;
    gap: 4px;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  .check.alerts {
    border-color: var(--danger);
  }

  .check > p,
  .places > p {
    width: 100%;
    color: var(--muted);
    font-size: 13px;
  }
`;

const answerOf = ({ blocks }: Exchange) =>
  blocks.flatMap((block) => (block.type === 'answer' ? block.markdown : [])).join('\n');

/** A model's words, if no call has followed them. */
export function closingAnswer({ blocks }: Exchange) {
  const last = blocks.findLast(({ type }) => type === 'answer' || type === 'call');

  return last?.type === 'answer' ? last : undefined;
}

function renderChecks(
  checks: Grounds['checks'],
  language: Language,
  wanted: (finding: Finding) => boolean,
) {
  const boxes = checks
    .map(({ about, findings }) => ({ about, findings: findings.filter(wanted) }))
    .filter(({ findings }) => findings.length > 0);

  return boxes.map(
    ({ about, findings }) =>
      html`<div class="check ${findings.every(isAlert) ? 'alerts' : ''}" part="findings">
        <p>${STRINGS[language].fromTheData(about)}</p>
        ${renderFindings(findings, language)}
      </div>`,
  );
}

function renderOffered(answer: string, grounds: Grounds, visit: Visit, language: Language) {
  const { offered, isPart } = offeredPlaces(answer, grounds.places);
  if (!answer || offered.length === 0) return nothing;

  const text = STRINGS[language];
  const rest = grounds.drawnAs ? text.drawnAs(grounds.drawnAs) : '';

  return html`<div class="places">
    <p>${isPart ? text.somePlacesFound + rest : text.placesFound}</p>
    ${offered.map((one) => renderPlace(one, visit))}
  </div>`;
}

/** Above a model's closing words, from the first of them on: a phone shows only a few lines. */
export function renderAlerts(exchange: Exchange, { language }: Session) {
  const { grounds } = exchange;

  return grounds
    ? renderChecks(checksOf(answerOf(exchange), grounds).checks, language, isAlert)
    : nothing;
}

/** Under the answer once it has ended, however it ended. */
export function renderGrounds(exchange: Exchange, visit: Visit, { language }: Session) {
  const { grounds, ending } = exchange;
  if (!grounds || !ending) return nothing;

  const answer = answerOf(exchange);
  const { checks, untoldCount } = checksOf(answer, grounds);
  const untold = html`<p class="status">${STRINGS[language].moreShelters(untoldCount)}</p>`;

  return html`${renderOffered(answer, grounds, visit, language)}
  ${renderChecks(checks, language, (finding) => !isAlert(finding) || !closingAnswer(exchange))}
  ${untoldCount > 0 ? untold : nothing} ${renderSources(grounds.sources, language)}`;
}
