import { css } from 'lit';

export const probeStyles = css`
  .heading:has(.tabs) {
    flex: none;
    padding-left: 4px;
    border-bottom: 1px solid var(--line);
  }

  .tabs {
    display: flex;
    flex: 1;
    min-width: 0;
  }

  .tabs button {
    flex: auto;
    padding: 0 4px;
    border-radius: 0;
    color: var(--muted);
    font-size: 14px;
    font-weight: 600;
    line-height: 1.2;
  }

  .tabs button[aria-pressed='true'] {
    margin-bottom: -1px;
    padding-top: 2px;
    border-bottom: 3px solid var(--accent);
    color: var(--accent);
  }

  [data-name='probe'] .body {
    padding-top: 10px;
  }

  .answer {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }

  .answer > .link {
    justify-self: start;
    margin: -8px -4px;
    font-size: 14px;
  }

  :is(.answer, .elevation) :is(.note, .keys) {
    color: var(--muted);
    font-size: 13px;
  }

  /* Only for someone who is using the keys. */
  .stage:not(:has(.globe :focus-visible)) .keys {
    display: none;
  }

  .stage:has([data-name='probe'], .drawing) .globe:has(:focus-visible)::after {
    background:
      linear-gradient(#0b5cad 0 0) center / 2px 36px no-repeat,
      linear-gradient(#0b5cad 0 0) center / 36px 2px no-repeat,
      linear-gradient(#fff 0 0) center / 6px 40px no-repeat,
      linear-gradient(#fff 0 0) center / 40px 6px no-repeat;
  }

  .choices {
    display: flex;
    gap: 8px;
    margin-bottom: 4px;
    font-size: var(--field-size);
  }

  .choices select {
    flex: 1;
    width: 0;
  }

  .nearest {
    margin: -8px -8px 0;
  }

  .nearest button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 0 8px;
    width: 100%;
    padding: 8px;
    line-height: 1.4;
    text-align: start;
  }

  .nearest button:disabled {
    opacity: 1;
  }

  .nearest b {
    font-weight: 600;
  }

  .nearest small {
    grid-column: 1 / -1;
    color: var(--muted);
    font-size: 13px;
  }

  .nearest small b {
    color: var(--text);
  }

  .nearest small .shut {
    color: var(--danger);
  }

  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 0 24px;
    margin: 0 0 -8px;
  }

  .figures div {
    display: block;
    padding: 0;
    border: 0;
  }

  .figures dd {
    font-size: 20px;
    font-weight: 700;
    font-variant-numeric: tabular-nums;
  }

  .edits {
    display: flex;
    flex-wrap: wrap;
    gap: 0 8px;
    margin: 0 0 -8px -4px;
    font-size: 14px;
  }

  .edits .check {
    margin-left: auto;
  }

  .elevation {
    margin-top: 8px;
  }

  .elevation .link {
    margin: -12px 0;
  }

  .relief {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin-top: 8px;
    border-top: 1px solid var(--line);
    font-size: 14px;
  }

  .relief .switches {
    display: flex;
    gap: 16px;
    margin-bottom: -8px;
  }

  .relief .heights {
    display: flex;
    gap: 8px;
    color: var(--muted);
    font-size: 13px;
  }

  .relief .heights label {
    flex: 1;
  }

  .relief .heights input {
    width: 100%;
    color: var(--text);
    font-size: var(--field-size);
  }

  .relief .figures {
    gap: 4px 16px;
    margin: 0;
  }

  .relief .figures dd {
    font-size: 16px;
  }
`;
