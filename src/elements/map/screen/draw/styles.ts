import { css } from 'lit';

export const drawStyles = css`
  .globe canvas[data-handle] {
    cursor: grab !important;
  }

  .drawing {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    font-size: 14px;
  }

  .drawing .kinds {
    display: flex;
    margin: 0 -4px 4px;
  }

  .drawing .kinds button {
    flex: 1;
    flex-direction: column;
    gap: 0;
    padding: 5px 0 2px;
    font-size: 12px;
    white-space: nowrap;
  }

  .drawing button[aria-pressed='true'] {
    background-color: var(--accent) !important;
    color: var(--on-accent);
  }

  .drawing .strip {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 8px;
  }

  .drawing .entry {
    flex: 1;
    width: 0;
    font-size: var(--field-size);
  }

  .drawing [type='color'] {
    width: 44px;
    height: 44px;
    padding: 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: none;
  }

  .drawing .points {
    gap: 0;
    margin: 0 -8px;
  }

  .drawing .points span {
    white-space: nowrap;
  }

  .drawing .points span + button {
    margin-right: auto;
  }

  .drawing .strip > .link:first-of-type {
    margin-left: -4px;
  }

  /* In sight, however low the sheet is. */
  .drawing .ending {
    position: sticky;
    bottom: -4px;
    background: var(--surface);
  }

  .drawing .ending > :last-child {
    margin-left: auto;
  }

  .drawing .sizes {
    display: flex;
    flex-wrap: wrap;
    gap: 0 16px;
    color: var(--muted);
  }

  .drawing .sizes b {
    color: var(--text);
    font-size: 16px;
    font-variant-numeric: tabular-nums;
  }

  .drawing .note {
    color: var(--muted);
    font-size: 13px;
  }

  .drawing .unsaved {
    color: var(--warning);
  }

  .drawing .menu {
    font-size: 16px;
  }

  .drawing .chips button {
    padding: 0 8px;
  }

  /* The crosshair is at the centre of the map, and stays in sight beside or above the panel. */
  @container (width >= 640px) {
    .sheet:has(.drawing) {
      max-width: min(360px, 50cqw - 40px);
    }
  }

  @container (width < 640px) {
    .sheet:has(.drawing) {
      max-height: calc(50cqh - 40px);
    }

    .drawing .roomy,
    .drawing[data-view='selected'] .kinds,
    .column:has(.drawing:not([data-view='list'])) > :is(.title, .toolbar) {
      display: none;
    }
  }
`;
