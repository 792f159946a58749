/**
 * The frame of a line chart or a histogram. Everything is placed by percentages in SVG attributes,
 * so it fits any width with no script and no inline style, and text keeps its size.
 */
import { nice, tickStep, ticks } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { html, svg, type TemplateResult } from 'lit';
import type { Language } from '../../language.ts';
import { tickTexts } from './figures.ts';

export interface Tick {
  /** Percent from the left. */
  place: number;
  text: string;
}

export type Levels = ReturnType<typeof levelsOf>;

const LEVELS = 4;
/** The least width of a plot, in pixels, on each side of the container query in the styles. */
const WIDTHS = { narrow: 250, wide: 480 };
const NARROW_LETTER = 7;
const WIDE_LETTER = 12;
const TICK_GAP = 10;
const MAX_TICK_LENGTH = 16;

export const percent = (share: number) => `${Number(share.toFixed(2))}%`;

/** Round values from `low` or under to `high` or over, and a scale to percent from the top. */
export function levelsOf(low: number, high: number, areWhole: boolean) {
  const [from, to] = low < high ? [low, high] : [Math.min(low, 0), Math.max(high, 0) || +!low];
  const count = areWhole && tickStep(from, to, LEVELS) < 1 ? to - from : LEVELS;
  const domain = nice(from, to, count);

  return { values: ticks(...domain, count), scale: scaleLinear(domain, [100, 0]) };
}

function shortened(text: string): string {
  const letters = [...text];

  return letters.length > MAX_TICK_LENGTH
    ? `${letters.slice(0, MAX_TICK_LENGTH - 1).join('')}…`
    : text;
}

/** A text is centred on its place, unless it would then leave the plot. */
function laidOut({ place, text: whole }: Tick, width: number) {
  const text = shortened(whole);
  const size = [...text].reduce(
    (sum, one) => sum + (one > '\xff' ? WIDE_LETTER : NARROW_LETTER),
    0,
  );
  const at = (place / 100) * width;
  const overhang = size / 2 - TICK_GAP;
  const [anchor, left] =
    at < overhang
      ? ['start', at]
      : width - at < overhang
        ? ['end', at - size]
        : ['middle', at - size / 2];

  return { place, text, anchor, left, right: left + size };
}

/** Every tick, or every second, and so on, so that none touches the next. Uneven ones as they fit. */
function fitted(all: Tick[], width: number) {
  const laid = all.map((tick) => laidOut(tick, width));
  const clearOf = (ticks: typeof laid) => {
    let edge = -Infinity;

    return ticks.filter(({ left, right }) => {
      if (left < edge + TICK_GAP) return false;
      edge = right;

      return true;
    });
  };
  const most = clearOf(laid);

  for (let stride = 1; ; stride++) {
    const even = laid.filter((_, place) => place % stride === 0);

    if (clearOf(even).length === even.length) return even.length * 2 > most.length ? even : most;
  }
}

interface Frame {
  levels: Levels;
  /** The ticks to choose from, for a plot of this many pixels. */
  ticksFor: (width: number) => Tick[];
  /** What the horizontal axis measures. */
  name: string;
  marks: TemplateResult | TemplateResult[];
  /** Laid over the plot. */
  controls?: unknown;
}

export function renderAxes({ levels, ticksFor, name, marks, controls }: Frame, language: Language) {
  const rules = levels.values.map((value) => {
    const y = percent(levels.scale(value));

    return svg`<line class=${value ? 'chart-rule' : 'chart-zero'} x2="100%" y1=${y} y2=${y} />`;
  });
  const scales = Object.entries(WIDTHS).map(
    ([look, width]) =>
      svg`<g class="chart-${look}">${fitted(ticksFor(width), width).map(
        ({ place, text, anchor }) => svg`
          <line class="chart-zero" x1=${percent(place)} x2=${percent(place)} y2="4" />
          <text x=${percent(place)} y="18" text-anchor=${anchor}>${text}</text>`,
      )}</g>`,
  );

  return html`<div class="chart-axes">
    <div class="chart-levels" aria-hidden="true">
      ${tickTexts(levels.values, language).map((text) => html`<span>${text}</span>`)}
    </div>
    <div class="chart-plot"><svg aria-hidden="true">${rules}${marks}</svg>${controls}</div>
    <svg class="chart-ticks" aria-hidden="true">${scales}</svg>
    <div class="chart-axis-name" aria-hidden="true">${name}</div>
  </div>`;
}
