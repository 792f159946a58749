import { css } from 'lit';
import { plotStyles } from './plot-styles.ts';

/** Complete in themselves: in a saved report there are no tokens, and the fallbacks apply. */
export const chartStyles = css`
  .chart {
    --chart-accent: var(--accent, light-dark(#0b5cad, #8fc1ff));
    --chart-muted: var(--muted, light-dark(#55616f, #aab4c0));
    --chart-line: var(--line, light-dark(#d7dde5, #414b58));
    --chart-surface: var(--surface, Canvas);

    container: chart / inline-size;
    box-sizing: border-box;
    width: 100%;
    margin: 0;
    padding: 12px 12px 4px;
    border: 1px solid var(--chart-line);
    border-radius: var(--radius, 12px);
    background: var(--chart-surface);
    font-size: 13px;
    line-height: 1.35;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
    break-inside: avoid;
  }

  .chart figcaption {
    margin: 0;
    color: inherit;
    font-size: 15px;
    font-weight: 600;
    text-align: start;
  }

  .chart-key {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 12px;
    margin: 2px 0 8px;
    color: var(--chart-muted);
  }

  .chart-key span {
    display: flex;
    align-items: center;
    gap: 5px;
  }

  .chart-key svg {
    flex: none;
    width: 22px;
    height: 10px;
  }

  .chart-empty {
    padding: 20px 0 24px;
    color: var(--chart-muted);
    text-align: center;
  }

  .chart-note,
  .chart-outcome {
    margin-block: 6px;
    color: var(--chart-muted);
  }

  /* It stays in sight while a long list of bars is scrolled. */
  .chart-said {
    position: sticky;
    bottom: 0;
    margin-block: 0;
    padding-block: 6px;
    background: var(--chart-surface);
    color: inherit;
  }

  .chart-table summary {
    padding-block: 7px;
    color: var(--chart-accent);
    cursor: pointer;
  }

  .chart-table > div {
    max-height: 320px;
    margin-bottom: 8px;
    overflow: auto;
  }

  .chart .chart-table table {
    display: table;
    width: 100%;
    margin: 0;
    border-collapse: collapse;
    font-size: inherit;
  }

  .chart .chart-table :is(th, td) {
    min-width: 4em;
    padding: 4px 6px;
    border: 0;
    border-bottom: 1px solid var(--chart-line);
    background: var(--chart-surface);
    font-weight: 400;
    text-align: end;
  }

  .chart .chart-table td {
    white-space: nowrap;
  }

  .chart .chart-table th:first-child {
    text-align: start;
  }

  .chart .chart-table thead th {
    position: sticky;
    top: 0;
    font-weight: 600;
  }

  @media (pointer: coarse) {
    .chart-table summary {
      padding-block: 14px;
    }
  }

  @media print {
    .chart {
      padding-bottom: 12px;
    }

    .chart-table:not([open]) {
      display: none;
    }

    .chart-table > div {
      max-height: none;
    }
  }

  ${plotStyles}
`;
