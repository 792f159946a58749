import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { X } from 'lucide';
import { icon } from '../../icon.ts';
import type { Ui } from './ui.ts';

interface Sheet {
  part: 'panel' | 'popup';
  /** For its controls. Default: `part`. */
  name?: string;
  heading: string;
  /** Shown in place of the heading. */
  tabs?: unknown;
  body: unknown;
  /** The body may hold nothing that takes the focus, and a keyboard must still scroll it. */
  isText: boolean;
  close: () => void;
}

/** A card beside the map, or along its foot when that is narrow. */
export function renderSheet({ text }: Ui, sheet: Sheet) {
  const { part, name = part, heading, tabs, body, isText, close } = sheet;

  return keyed(
    heading,
    html`<div
      class="sheet floating"
      part=${part}
      data-name=${name}
      role="dialog"
      tabindex="-1"
      aria-labelledby="sheet-heading"
    >
      <div class="heading">
        <h2 id="sheet-heading" class=${tabs ? 'unseen' : nothing}>${heading}</h2>
        ${tabs}
        <button aria-label=${text.close} data-ui-bridge="close-${name}" @click=${close}>
          ${icon(X)}
        </button>
      </div>
      <div class="body" tabindex=${isText ? 0 : nothing}>${body}</div>
    </div>`,
  );
}
