import { css } from 'lit';

export const styles = css`
  :host {
    display: block;
  }

  section {
    padding: var(--space);
    border: 2px solid var(--accent);
    border-radius: var(--radius);
    background: var(--surface);
    overflow-wrap: anywhere;
  }

  section:focus-visible {
    outline: 0;
  }

  p {
    margin: 0 0 6px;
  }

  #heading {
    display: flex;
    align-items: center;
    gap: 8px;
    font-weight: 700;
  }

  summary {
    color: var(--muted);
    font-size: 14px;
    line-height: 44px;
    cursor: pointer;
  }

  pre {
    max-height: 160px;
    margin: 0 0 var(--space);
    padding: 8px;
    overflow: auto;
    border-radius: 8px;
    background: var(--tint);
    font-size: 13px;
    white-space: pre-wrap;
  }

  .answers {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }
`;
