import { html, svg } from 'lit';
import type { LegendEntry } from '../../../data/contract.ts';

/** A small picture of how features look. */
export function swatch({ kind, color, outline = 'none' }: LegendEntry) {
  const shapes = {
    point: svg`<circle cx="10" cy="10" r="7" fill=${color} stroke="#fff" stroke-width="1.5" />`,
    line: svg`<path d="M2 14 8 7l4 6 6-7" fill="none" stroke=${color} stroke-width="3" />`,
    polygon: svg`<rect x="2" y="2" width="16" height="16" rx="3" fill="#fff" />
      <rect x="2" y="2" width="16" height="16" rx="3" fill=${color} stroke=${outline} />`,
  };

  return html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true">${shapes[kind]}</svg>`;
}
