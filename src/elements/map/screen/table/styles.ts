import { css } from 'lit';

export const tableStyles = css`
  .dock input[type='search'] {
    width: clamp(120px, 20cqw, 220px);
    font-size: var(--field-size);
  }

  .total {
    color: var(--muted);
  }

  .remarks {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 12px;
    min-width: 0;
    padding: 0 8px;
    white-space: nowrap;
  }

  /* The layer's row has the downloads too. */
  @container (width < 960px) {
    .bar:has(.remarks) .actions button {
      display: none;
    }
  }

  @container (width < 720px) {
    .bar:has(.remarks) {
      flex-wrap: wrap;
      padding-bottom: 0;
    }

    .bar:has(.remarks) h2 {
      flex: 1;
    }

    .remarks {
      flex-basis: 100%;
      order: 1;
      padding-left: 0;
    }
  }

  .remarks .filter {
    flex: 0 1 auto;
  }

  .remarks .filter span {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .aside {
    padding: 0 14px 4px;
    color: var(--warning);
  }

  .grid {
    flex: 1;
    min-height: 0;
    overflow: auto;
    border-top: 1px solid var(--line);
    outline: 0;
    overflow-anchor: none;
    overscroll-behavior: contain;
  }

  .grid:has(+ .wait) {
    flex: none;
  }

  .grid[aria-busy='true'] .line:not(.head) {
    color: var(--muted);
  }

  .extent {
    position: relative;
    min-width: 100%;
    overflow: clip;
  }

  .line {
    position: absolute;
    display: grid;
    grid-template-columns: var(--tracks);
    width: 100%;
    height: var(--row);
    border-bottom: 1px solid var(--line);
    background: var(--surface);
    cursor: pointer;
  }

  .line.head {
    position: sticky;
    top: 0;
    z-index: 2;
    background: var(--tint);
    font-weight: 700;
  }

  @media (hover: hover) {
    .line:hover {
      background: var(--tint);
    }
  }

  .line[aria-selected='true'] {
    background: color-mix(in srgb, var(--accent) 16%, var(--surface));
  }

  .cell {
    display: flex;
    align-items: center;
    gap: 2px;
    min-width: 0;
    padding: 0 10px;
    white-space: nowrap;
  }

  .cell > span[title] {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .cell .icon {
    display: block;
    width: 16px;
    height: 16px;
  }

  .cell.numeric,
  .cell.number {
    justify-content: end;
    font-variant-numeric: tabular-nums;
  }

  .cell.number {
    position: sticky;
    left: 0;
    z-index: 1;
    padding: 0 8px 0 0;
    border-right: 1px solid var(--line);
    background: inherit;
    color: var(--muted);
    font-size: 12px;
  }

  .cell.number [role='img'] {
    color: var(--warning);
  }

  [aria-selected='true'] .cell.number {
    box-shadow: inset 4px 0 var(--accent);
    color: inherit;
  }

  /* The second track stands for the columns that are out of view. */
  .cell.number + .cell {
    grid-column: 3;
  }

  .grid:focus-visible .active,
  .grid:focus-visible:not(:has(.active)) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  @media (forced-colors: active) {
    .line[aria-selected='true'] {
      outline: 2px solid;
    }
  }
`;
