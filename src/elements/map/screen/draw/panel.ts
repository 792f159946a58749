import { html, nothing } from 'lit';
import { KIND_NAMES } from '../../../../draw/checked.ts';
import { KINDS } from '../../../../draw/drawing.ts';
import type { Panel } from '../more-panels.ts';
import { probeStyles } from '../probe/styles.ts';
import type { Ui } from '../ui.ts';
import { renderDraft } from './draft-view.ts';
import { renderSelected } from './edit-view.ts';
import { Editor } from './editor.ts';
import { renderList } from './list-view.ts';
import { button, KIND_ICONS, startDrawing } from './parts.ts';
import { DRAW_STRINGS } from './strings.ts';
import { drawStyles } from './styles.ts';

function renderKinds(ui: Ui, { drawings }: Editor) {
  if (!ui.can('addDrawing')) return nothing;

  return html`<div class="kinds" role="group" aria-label=${DRAW_STRINGS[ui.language].kinds}>
    ${KINDS.filter((kind) => kind !== 'route' || ui.can('addFlyPath')).map((kind) =>
      button(ui, {
        name: kind,
        text: KIND_NAMES[ui.language][kind],
        shape: KIND_ICONS[kind],
        isPressed: kind === drawings.mode,
        press: () => startDrawing(ui, kind),
      }),
    )}
  </div>`;
}

function render(ui: Ui, editor: Editor) {
  const { drawings, draft, reshaping, steps } = editor;
  const { mode, shelf } = drawings;
  const [view, body] = mode
    ? ['draft', renderDraft(ui, mode, draft)]
    : reshaping
      ? ['selected', renderSelected(ui, editor, reshaping)]
      : ['list', renderList(ui, editor)];
  const unsaved = html`<p class="unsaved" role="alert">${DRAW_STRINGS[ui.language].unsaved}</p>`;

  return html`<div class="drawing" data-view=${view}>
    ${renderKinds(ui, editor)} ${shelf.isSaving ? nothing : unsaved} ${body}
    <p class="unseen" role="status">${steps.latest?.[ui.language]}</p>
  </div>`;
}

export function create(first: Ui): Panel {
  const { workspace, site } = first.session;
  const { drawings } = workspace;
  const editor = new Editor(drawings, site.editsKey);

  drawings.onChange = first.refresh;
  // Stored routes are read on first use.
  drawings.inTurn(first.refresh).catch(() => {});

  return {
    styles: [probeStyles, drawStyles],
    pen: editor,
    render: (ui) => render(ui, editor),
    closed: () => (drawings.mode = drawings.selected = undefined),
  };
}
