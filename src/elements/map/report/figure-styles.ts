import { css } from 'lit';

export const tableStyles = css`
  .report-table {
    overflow-x: auto;
  }

  .report-table > table {
    min-width: 100%;
    border-collapse: collapse;
    font-size: 0.925em;
    line-height: 1.5;
    font-variant-numeric: tabular-nums;
  }

  .report-table :where(th, td) {
    min-width: 5.5em;
    box-sizing: border-box;
    padding: 0.4em 0.6em;
    border-bottom: 1px solid var(--line);
    vertical-align: top;
  }

  .report-table :where(th:not([align]), caption) {
    font-weight: 600;
    text-align: start;
  }

  .report-table :where(thead th) {
    border-bottom-color: var(--muted);
    vertical-align: bottom;
  }
`;

export const figureStyles = css`
  .report-paper .report-figure {
    margin: 1.2em 0;
    break-inside: avoid;
  }

  .report-picture {
    position: static;
    display: block;
    width: auto;
    max-width: 100%;
    height: auto;
    max-height: 640px;
    object-fit: contain;
    object-position: left;
    touch-action: auto;
  }

  .report-credits {
    margin-top: 2px;
    color: var(--muted);
    font-size: 0.7em;
    line-height: 1.4;
  }

  .report-legend > div {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 12px;
    margin-top: 4px;
    font-size: 0.82em;
    line-height: 20px;
  }

  .report-legend span {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  .report-legend .icon {
    flex: none;
    width: 20px;
    height: 20px;
  }

  .report-alert {
    margin-top: 4px;
    color: var(--warning);
    font-size: 0.875em;
  }

  .report-paper :where(figcaption) {
    margin-block: 6px;
    font-size: 0.925em;
    font-weight: 600;
    line-height: 1.5;
  }

  .report-gap {
    padding: 1.2em;
    border: 1px dashed var(--muted);
    border-radius: 8px;
    color: var(--muted);
    font-size: 0.875em;
    text-align: center;
  }
`;
