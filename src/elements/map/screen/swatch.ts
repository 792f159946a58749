import { html, svg } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import type { LegendEntry } from '../../../data/contract.ts';
import { drawGlyph, type Glyph } from '../../../glyph.ts';

/** Not a square, which would look like a second checkbox. */
const AREA = 'M2 7 11 2l7 4-1 11-12 1z';

/** A glyph is shown at its true size, in a square from this small to this large, in CSS px. */
const SIDE = { least: 20, most: 42 };

function paint(canvas: HTMLCanvasElement, glyph: Glyph, background: string): void {
  const side = Math.min(Math.max(Math.ceil(2 * glyph.radius), SIDE.least), SIDE.most);
  const ratio = Math.ceil(devicePixelRatio);
  const scale = ratio * Math.min(side / (2 * glyph.radius), 1);
  const context = canvas.getContext('2d')!;

  canvas.width = canvas.height = side * ratio;
  Object.assign(canvas.style, {
    position: 'static',
    width: `${side}px`,
    height: `${side}px`,
    background,
    borderRadius: '3px',
  });
  context.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  drawGlyph(context, glyph);
}

/** By default as on a pale map: a dark theme would hide dark strokes. */
export function glyphSwatch(glyph: Glyph, background = '#fff') {
  const painted = () =>
    ref((canvas) => canvas && paint(canvas as HTMLCanvasElement, glyph, background));

  return html`${guard([glyph], () => html`<canvas class="icon" aria-hidden="true" ${painted()}></canvas>`)}`;
}

/** A small picture of how features look. */
export function swatch({ kind, color, outline = 'none', glyph }: LegendEntry) {
  if (glyph) return glyphSwatch(glyph);

  const shapes = {
    point: svg`<circle cx="10" cy="10" r="7" fill=${color} stroke="#fff" stroke-width="1.5" />`,
    line: svg`<path d="M2 14 8 7l4 6 6-7" fill="none" stroke=${color} stroke-width="3" />`,
    polygon: svg`<path d=${AREA} fill="#fff" />
      <path d=${AREA} fill=${color} stroke=${outline} />`,
  };

  return html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true">${shapes[kind]}</svg>`;
}
