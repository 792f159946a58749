import { html, nothing } from 'lit';
import { citationText, dateText } from '../../../../citation.ts';
import type { Layer } from '../../../../project/model.ts';
import { citationsOf } from '../../../../tools/layer-summary.ts';
import { renderSources } from '../../../evidence.ts';
import type { Ui } from '../ui.ts';
import { TOOL_STRINGS } from './strings.ts';

/** Who published a layer and when; for a computed one, how it was made and from what. */
export function renderProvenance({ session, language, text }: Ui, layer: Layer) {
  const { made } = layer;
  const own = TOOL_STRINGS[language];

  if (made) {
    return html`<div class="provenance">
      <p><b>${own.madeBy}</b> ${made.method[language]}</p>
      <p>${own.madeAt(dateText(made.at, language))}</p>
      ${renderSources(made.sources, language)}
    </div>`;
  }

  const { source, updated } = citationsOf([layer], session.workspace)[0]!;
  // The file's own date comes with it, and the row tells of filters and failures.
  const isKnown = updated ?? (layer.source.kind !== 'vector' || session.layers.info(layer));
  const words = isKnown ? citationText({ layer: layer.title, source, updated }, language) : source;

  return words ? html`<p class="provenance"><b>${text.source}</b> ${words}</p>` : nothing;
}
