import { css, html, nothing } from 'lit';
import { renderFindings, renderSources } from '../../evidence.ts';
import type { Exchange } from '../exchange.ts';
import type { Session } from '../session.ts';
import { renderPlace, unnamedPlaces, type Visit } from './places.ts';
import { STRINGS } from './strings.ts';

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

  .check > p {
    color: var(--muted);
    font-size: 13px;
  }
`;

/** Under the answer once it has ended, however it ended. */
export function renderGrounds(
  { grounds, blocks, ending }: Exchange,
  visit: Visit,
  session: Session,
) {
  if (!grounds || !ending) return nothing;

  const { language } = session;
  const answer = blocks.flatMap((block) => (block.type === 'answer' ? block.markdown : []));
  const places = answer.length > 0 ? unnamedPlaces(answer.join('\n'), grounds.places) : [];
  const chips = html`<div class="places">${places.map((one) => renderPlace(one, visit))}</div>`;

  return html`${places.length > 0 ? chips : nothing}
  ${grounds.checks.map(
    ({ about, findings }) =>
      html`<div class="check" part="findings">
        <p>${STRINGS[language].fromTheData(about)}</p>
        ${renderFindings(findings, language)}
      </div>`,
  )}
  ${renderSources(grounds.sources, language)}`;
}
