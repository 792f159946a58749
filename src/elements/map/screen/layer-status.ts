/** How far a layer's data has come, and how old it is. */
import { html, nothing } from 'lit';
import type { Progress } from '../../../data/contract.ts';
import type { Layer } from '../../../project/model.ts';
import type { Ui } from './ui.ts';

const MEGABYTE = 1024 * 1024;

/** Since when the layer has not been updated, and why; undefined if it is current. */
export function stalenessOf({ session, text, language }: Ui, layer: Layer) {
  const status = session.layers.status(layer);
  if (status.status !== 'ready' || !status.stale) return undefined;

  const { since, problem } = status.stale;
  const time = new Date(since).toLocaleString(language, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });

  return { age: text.dataFrom(time), reason: problem[language] };
}

/** Without a total there is no bar. A count that has none is always one of bytes. */
export function renderProgress({ text }: Ui, progress?: Progress) {
  if (!progress) return nothing;

  const { done, total } = progress;
  const figure = total
    ? `${Math.floor(100 * Math.min(1, done / total))}%`
    : `${(done / MEGABYTE).toFixed(1)} MB`;

  return html`<div class="progress" aria-live="off">
    ${total ? html`<progress aria-label=${text.progress} max=${total} value=${done}></progress>` : nothing}
    <span>${figure}</span>
  </div>`;
}
