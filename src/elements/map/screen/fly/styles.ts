import { css } from 'lit';

export const barStyles = css`
  .flight {
    flex: none;
    max-width: none;
    padding: 2px 4px;
    font-size: 14px;
  }

  .flight .line {
    display: flex;
    align-items: center;
  }

  .flight .route {
    flex: 1;
    padding-left: 12px;
    overflow: hidden;
    font-weight: 700;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .flight :is(select, input) {
    height: 44px;
    margin: 0;
    border: 0;
    border-radius: var(--radius);
    background: var(--surface);
    cursor: pointer;
  }

  .flight select {
    padding: 0 4px;
    font-size: var(--field-size);
    field-sizing: content;
  }

  .flight input {
    flex: 1;
    min-width: 0;
  }

  .flight .time {
    padding: 0 12px 0 10px;
    color: var(--muted);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  .flight .move {
    flex: 1;
    touch-action: none;
    user-select: none;
  }

  .flight :is(.move:active, [aria-expanded='true']) {
    background-color: var(--tint);
  }

  .flight .help {
    margin: 0 12px 2px;
    padding: 10px 0 6px;
    border-bottom: 1px solid var(--line);
  }

  .flight dl {
    display: grid;
    grid-template-columns: auto 1fr;
    column-gap: 16px;
  }

  @media (hover: none) {
    .flight .keys {
      display: none;
    }
  }

  /* In the middle of the foot, clear of the camera's buttons and of a sheet. */
  @container (width >= 640px) {
    .flight {
      position: absolute;
      inset: auto 68px var(--space);
      max-width: 460px;
      margin: auto;
    }

    .column:has(.sheet) .flight {
      left: calc(360px + 2 * var(--space));
    }
  }

  @container (width >= 640px) and (width < 760px) {
    .column:has(.sheet) .flight {
      right: var(--space);
      z-index: 1;
    }
  }

  @container (width < 640px) {
    .column:not(:has(.sheet)) .flight {
      margin-right: 52px;
    }

    .column:has([part='popup']) .flight {
      display: none;
    }

    /* A panel, the bar and the search do not all fit. */
    .column:has([part='panel']):has(.flight) > :is(.title, .top) {
      display: none;
    }
  }
`;

export const panelStyles = css`
  .fly h3:first-child {
    margin-top: 0;
  }

  .fly .row button {
    color: var(--accent);
  }

  .fly .chips {
    margin: 8px 0;
  }

  .fly .chips button {
    flex: 1 1 auto;
    padding: 0 8px;
  }

  .fly .presets [aria-pressed='true'] {
    border-color: var(--accent);
    color: var(--accent);
    font-weight: 600;
  }

  .fly .numbers {
    display: grid;
    grid-template-columns: 6fr 5fr 5fr;
    gap: 8px;
    margin-bottom: 8px;
  }

  .fly .numbers label {
    display: grid;
    color: var(--muted);
    font-size: 13px;
    white-space: nowrap;
  }

  .fly :is(.entry, select) {
    width: 100%;
    color: var(--text);
    font-size: var(--field-size);
  }

  .fly .pair {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 12px;
    font-size: 14px;
  }

  .fly .danger {
    color: var(--danger);
  }

  .fly .menu button {
    text-align: start;
  }
`;
