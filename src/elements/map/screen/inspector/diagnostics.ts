import { html, nothing } from 'lit';
import { CircleX, TriangleAlert } from 'lucide';
import { problemOf } from '../../../../errors.ts';
import type { Phrase } from '../../../../language.ts';
import { splitLines } from '../../../../project/kasc.ts';
import type { Diagnostic } from '../../../../project/model.ts';
import { readProject } from '../../../../project/read-project.ts';
import { projectOf } from '../../../../project/state.ts';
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

/** What came of loading the project's layers, at each line of `text` that still reads as theirs. */
export function loadFindings({ session: { store, layers } }: Ui, text: string): Diagnostic[] {
  const written = new Map(store.state.lines.map(({ id, text }) => [id, text.trim()]));
  const loaded = new Map(
    projectOf(store.state).layers.map((layer) => [written.get(layer.id), layer]),
  );

  return text.split('\n').flatMap((one, index): Diagnostic[] => {
    const layer = loaded.get(one.trim());
    if (!layer) return [];

    const line = index + 1;
    const status = layers.status(layer);
    if (status.status === 'failed') return [{ line, severity: 'error', message: status.problem }];

    return layers.warnings(layer).map((message) => ({ line, severity: 'warning', message }));
  });
}

/** In the order of the lines, and each said once. */
export function merged(diagnostics: Diagnostic[]): Diagnostic[] {
  const distinct = new Map(diagnostics.map((one) => [`${one.line} ${one.message.en}`, one]));

  return [...distinct.values()].sort((a, b) => a.line - b.line);
}

/** The line that `applyInspector` names in its refusal. */
export function refusedLine({ en }: Phrase): number | undefined {
  return Number(/^Line (\d+): /.exec(en)?.[1]) || undefined;
}

export function renderDiagnostics(ui: Ui, diagnostics: Diagnostic[], goTo: (line: number) => void) {
  const text = INSPECTOR_STRINGS[ui.language];
  const unlisted = diagnostics.length - LISTED_DIAGNOSTICS;
  if (diagnostics.length === 0) return nothing;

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
