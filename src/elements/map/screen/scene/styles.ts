import { css } from 'lit';

export const sceneStyles = css`
  .scene > details {
    border-top: 1px solid var(--line);
  }

  .scene > section {
    padding-bottom: 8px;
  }

  .scene > section:first-child h3 {
    margin-top: 4px;
  }

  .scene > details[open] {
    padding-bottom: 12px;
  }

  .scene summary {
    padding: 12px 0;
    font-size: 14px;
    font-weight: 700;
    line-height: 20px;
    cursor: pointer;
  }

  .scene .check input {
    flex: none;
  }

  .scene .remark {
    margin: 4px 0;
    color: var(--muted);
    font-size: 14px;
  }

  .scene .labelled {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 48px;
  }

  .scene .labelled > :first-child {
    flex: 0 0 6.5em;
    color: var(--muted);
    font-size: 14px;
    line-height: 1.3;
  }

  .scene .labelled > :is(select, input) {
    flex: 1;
    min-width: 0;
    font-size: var(--field-size);
  }

  .scene [type='range'] {
    height: 44px;
    margin: 0;
  }

  .scene .reading {
    min-width: 3em;
    font-size: 14px;
    font-variant-numeric: tabular-nums;
    text-align: end;
    white-space: nowrap;
  }

  .scene .actions {
    display: flex;
    justify-content: space-between;
    margin: -4px -4px -8px;
    font-size: 14px;
  }

  .scene .pairs {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 0 8px;
  }

  .scene .pairs button {
    margin-top: 8px;
    font-size: 14px;
  }

  .scene .pairs [aria-current='true'] {
    border-color: var(--accent);
    color: var(--accent);
    font-weight: 600;
    box-shadow: inset 0 0 0 1px var(--accent);
  }

  /* A cut goes through the centre of the map, and what was flown to is there. */
  @container (width < 640px) {
    .sheet:has(.scene) {
      max-height: calc(50cqh - 64px);
    }

    .column:has(.sheet .scene) .messages {
      margin-top: 0;
      margin-bottom: auto;
    }
  }
`;
