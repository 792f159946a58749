import { css } from 'lit';

export const styles = css`
  :host {
    display: flex;
    flex-direction: column;
  }

  form {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow-wrap: anywhere;
  }

  .fields {
    display: grid;
    flex: 1;
    align-content: start;
    gap: var(--space);
    padding: var(--space);
    overflow: auto;
    scrollbar-width: thin;
  }

  p {
    margin: 0;
  }

  .field > label {
    display: block;
    margin-bottom: 2px;
    font-size: 14px;
    font-weight: 600;
  }

  input:not([type='checkbox']),
  select {
    width: 100%;
    height: 44px;
    padding: 0 10px;
    border: 1px solid var(--muted);
    border-radius: 8px;
    background: var(--surface);
  }

  :is(input, select):disabled:not([type='checkbox']) {
    border-color: var(--line);
    background: var(--tint);
    color: var(--muted);
  }

  ::placeholder {
    color: var(--muted);
  }

  .hint {
    margin-top: 2px;
    color: var(--muted);
    font-size: 13px;
  }

  .keep {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 44px;
    margin-block: -8px -6px;
  }

  .keep input {
    flex: none;
    width: 20px;
    height: 20px;
    margin: 0;
  }

  .footer {
    padding: 8px;
    border-top: 1px solid var(--line);
  }

  .report p {
    display: flex;
    gap: 8px;
    padding: 2px 4px 10px;
    font-size: 14px;
  }

  .report .icon {
    color: var(--accent);
  }

  .report .failed .icon {
    color: var(--danger);
  }

  .buttons {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    font-size: 15px;
  }

  .buttons > :first-child {
    margin-inline-end: auto;
  }
`;
