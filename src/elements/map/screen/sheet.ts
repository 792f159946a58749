import { html, nothing } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import { X } from 'lucide';
import { icon } from '../../icon.ts';
import type { Ui } from './ui.ts';

interface Sheet {
  part: 'panel' | 'popup';
  heading: string;
  body: unknown;
  /** The body may hold nothing that takes the focus, and a keyboard must still scroll it. */
  isText: boolean;
  close: () => void;
}

/** A card beside the map, or along its foot when that is narrow. */
export function renderSheet({ text }: Ui, { part, heading, body, isText, close }: Sheet) {
  return keyed(
    heading,
    html`<div
      class="sheet floating"
      part=${part}
      role="dialog"
      tabindex="-1"
      aria-labelledby="sheet-heading"
    >
      <div class="heading">
        <h2 id="sheet-heading">${heading}</h2>
        <button aria-label=${text.close} data-ui-bridge="close-${part}" @click=${close}>
          ${icon(X)}
        </button>
      </div>
      <div class="body" tabindex=${isText ? 0 : nothing}>${body}</div>
    </div>`,
  );
}
