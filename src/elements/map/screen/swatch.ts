import { html, svg } from 'lit';
import type { LegendEntry } from '../../../data/contract.ts';

/** Not a square, which would look like a second checkbox. */
const AREA = 'M2 7 11 2l7 4-1 11-12 1z';

/** A small picture of how features look. */
export function swatch({ kind, color, outline = 'none' }: LegendEntry) {
  const shapes = {
    point: svg`<circle cx="10" cy="10" r="7" fill=${color} stroke="#fff" stroke-width="1.5" />`,
    line: svg`<path d="M2 14 8 7l4 6 6-7" fill="none" stroke=${color} stroke-width="3" />`,
    polygon: svg`<path d=${AREA} fill="#fff" />
      <path d=${AREA} fill=${color} stroke=${outline} />`,
  };

  return html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true">${shapes[kind]}</svg>`;
}
