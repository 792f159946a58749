import { css } from 'lit';

/** The dialog covers the map and nothing else, so the chat stays in reach. A card lies above it. */
export const dialogStyles = css`
  .report {
    display: contents;
    pointer-events: auto;
  }

  .stage:has(.report dialog[open]) {
    & > .screen {
      height: 100%;
      background: rgb(0 0 0 / 0.35);
      pointer-events: auto;
    }

    :is(.over, .dock, .credits) {
      visibility: hidden;
    }
  }

  .report dialog {
    position: absolute;
    inset: var(--space);
    z-index: 3;
    width: auto;
    max-width: 820px;
    height: auto;
    max-height: none;
    margin: 0 auto;
    padding: 0;
    overflow: hidden;
    border: 0;
    border-radius: var(--radius);
    outline: 0;
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
    container-type: inline-size;
  }

  .report dialog[open] {
    display: flex;
    flex-direction: column;
  }

  .report dialog:modal {
    position: fixed;
    inset: 0;
    max-width: none;
    border-radius: 0;
  }

  .report-bar {
    display: flex;
    flex: none;
    align-items: center;
    padding: 2px 4px;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
    font-size: 14px;
    font-weight: 600;
    white-space: nowrap;
  }

  .report-bar > span {
    flex: 1;
    min-width: 0;
    padding-inline: 12px 4px;
    overflow: hidden;
    color: var(--muted);
    text-overflow: ellipsis;
  }

  .report-bar > [role='alert'] {
    color: var(--danger);
    font-weight: 400;
    white-space: normal;
  }

  .report-bar button {
    flex: none;
  }

  .report-bar .report-worded {
    padding-inline: 10px;
    color: var(--accent);
  }

  .report-scroll {
    flex: 1;
    min-height: 0;
    padding: clamp(16px, 4cqi, 32px);
    overflow: auto;
    overscroll-behavior: contain;
  }

  .report .report-scroll:focus-visible {
    outline-width: 2px;
    outline-offset: -2px;
    border-radius: 0 0 var(--radius) var(--radius);
  }

  /* A frame that is not laid out prints blank. */
  .report iframe {
    position: absolute;
    width: 0;
    height: 0;
    border: 0;
    visibility: hidden;
  }

  @container (width < 640px) or (height < 420px) {
    .report dialog {
      inset: 0;
      max-width: none;
      border-radius: 0;
      box-shadow: none;
    }
  }

  /* Under the bar that leads back, they would cover the place that was asked for. */
  @container (height < 360px) {
    .report:has(> .report-bar) ~ .over :is(.title, .top, .toolbar) {
      display: none;
    }
  }

  @container (width < 420px) {
    .report dialog h1 {
      font-size: 1.3em;
    }
  }
`;
