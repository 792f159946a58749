import { css } from 'lit';

/** Series differ in dashes as well as in colour, for print and for colour blindness. */
const series = css`
  .chart-series-0 {
    color: var(--chart-accent);
  }

  .chart-series-1 {
    color: light-dark(#c75400, #ffab5e);
    stroke-dasharray: 7 4;
  }

  .chart-series-2 {
    color: light-dark(#00866a, #4fd1ab);
    stroke-dasharray: 1 4;
  }

  .chart-series-3 {
    color: light-dark(#b0508a, #f0a3cf);
    stroke-dasharray: 9 4 1 4;
  }

  .chart-series-4 {
    color: light-dark(#3d4653, #e3e7ec);
    stroke-dasharray: 3 4;
  }

  .chart-series-5 {
    color: light-dark(#967800, #e8d75a);
    stroke-dasharray: 14 4;
  }
`;

const bars = css`
  .chart-of-bar {
    display: grid;
    grid-template-columns: fit-content(min(42cqi, 15em)) minmax(0, 1fr) auto;
    column-gap: 8px;
  }

  .chart-bar,
  .chart-row,
  .chart-lengths {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
  }

  .chart-bar {
    position: relative;
    padding-block: 4px;
  }

  .chart-lengths {
    grid-column: 2 / -1;
  }

  .chart-lengths svg {
    height: 14px;
  }

  /* It leads the eye from a short bar to its figure. */
  .chart-track {
    fill: var(--chart-line);
    opacity: 0.25;
  }

  .chart-label {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
  }

  .chart-figure {
    text-align: end;
    white-space: nowrap;
  }

  .chart-absent {
    color: var(--chart-muted);
  }

  .chart-bar .chart-pick {
    inset-inline: -6px;
    scroll-margin-bottom: 48px;
  }

  .chart-scrolls {
    display: none;
  }

  /* Many bars would push the answer out of sight. Under a finger, a second scroller is worse. */
  @media screen and (pointer: fine) {
    .chart-scrolls {
      display: block;
    }

    .chart-of-bar:has(+ .chart-scrolls) {
      max-height: 370px;
      margin-inline: -6px;
      padding-inline: 6px;
      overflow-y: auto;
      scrollbar-width: thin;
    }
  }

  @media (pointer: coarse) {
    .chart-bar:has(button) {
      box-sizing: border-box;
      min-height: 44px;
    }

    .chart-bar:has(button) svg:first-child:last-of-type {
      height: 20px;
    }
  }
`;

const axes = css`
  .chart-axes {
    display: grid;
    grid-template: clamp(160px, 36cqi, 240px) 22px auto / auto minmax(0, 1fr);
    column-gap: 6px;
    padding: 8px 4px 0 0;
    color: var(--chart-muted);
    font-size: 12px;
  }

  .chart-levels {
    display: flex;
    flex-direction: column-reverse;
    justify-content: space-between;
    line-height: 0;
    text-align: end;
    white-space: nowrap;
  }

  .chart-plot {
    position: relative;
  }

  .chart-ticks,
  .chart-axis-name {
    grid-column: 2;
    fill: currentColor;
    text-align: center;
  }

  .chart-bins {
    position: absolute;
    inset: 0;
    display: flex;
  }

  .chart-bins > div {
    position: relative;
    flex: 1;
  }

  .chart-wide {
    display: none;
  }

  @container chart (width >= 540px) {
    .chart-narrow {
      display: none;
    }

    .chart-wide {
      display: inline;
    }
  }
`;

export const plotStyles = css`
  .chart-drawing svg {
    display: block;
    width: 100%;
    height: 100%;
    overflow: visible;
  }

  .chart-mark {
    fill: currentColor;
  }

  .chart path {
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }

  .chart-rule,
  .chart-zero {
    stroke: var(--chart-line);
    shape-rendering: crispEdges;
  }

  .chart-zero {
    stroke: var(--chart-muted);
  }

  .chart button.chart-pick {
    position: absolute;
    inset-block: 0;
    min-width: 0;
    min-height: 0;
    padding: 0;
    border: 0;
    border-radius: 6px;
    background: none;
    cursor: pointer;
  }

  .chart .chart-bar button.chart-pick {
    width: calc(100% + 12px);
  }

  .chart .chart-bins button.chart-pick {
    width: 100%;
    border-radius: 2px;
  }

  .chart button.chart-pick:enabled:is(:hover, [aria-pressed='true']) {
    background: color-mix(in srgb, var(--chart-accent) 10%, transparent);
  }

  .chart .chart-pick[aria-pressed='true']:not(:focus-visible) {
    outline: 1px solid var(--chart-accent);
    outline-offset: -1px;
  }

  .chart-picked .chart-mark:not(.chart-pressed, .chart-bar:has([aria-pressed='true']) *) {
    opacity: 0.45;
  }

  ${series}
  ${bars}
  ${axes}
`;
