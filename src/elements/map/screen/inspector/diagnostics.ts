import { html, nothing } from 'lit';
import { CircleX, TriangleAlert } from 'lucide';
import { problemOf } from '../../../../errors.ts';
import { splitLines } from '../../../../project/kasc.ts';
import type { Diagnostic } from '../../../../project/model.ts';
import { readProject } from '../../../../project/read-project.ts';
import { icon } from '../../../icon.ts';
import type { Ui } from '../ui.ts';
import { INSPECTOR_STRINGS } from './strings.ts';

const LISTED_DIAGNOSTICS = 100;
const SEVERITY_ICONS = { error: CircleX, warning: TriangleAlert };

export function diagnose(text: string, baseUrl: string): Diagnostic[] {
  try {
    const lines = splitLines(text).map((line, index) => ({ id: `line-${index}`, text: line }));

    return readProject(lines, baseUrl).diagnostics;
  } catch (error) {
    return [{ line: 1, severity: 'error', message: problemOf(error) }];
  }
}

export function renderDiagnostics(ui: Ui, diagnostics: Diagnostic[], goTo: (line: number) => void) {
  const text = INSPECTOR_STRINGS[ui.language];
  const unlisted = diagnostics.length - LISTED_DIAGNOSTICS;
  if (diagnostics.length === 0) return html`<p class="empty">${text.noProblems}</p>`;

  return html`<ul>
      ${diagnostics.slice(0, LISTED_DIAGNOSTICS).map(
        ({ line, severity, message }, place) =>
          html`<li>
            <button data-ui-bridge="inspector-problem-${place}" @click=${() => goTo(line)}>
              <span class="mark ${severity}" role="img" aria-label=${text[severity]}>
                ${icon(SEVERITY_ICONS[severity])}
              </span>
              <span><b>${ui.text.line(line)}</b> ${message[ui.language]}</span>
            </button>
          </li>`,
      )}
    </ul>
    ${unlisted > 0 ? html`<p class="empty">${text.more(unlisted)}</p>` : nothing}`;
}
