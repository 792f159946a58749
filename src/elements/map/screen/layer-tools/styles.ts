import { css } from 'lit';

export const toolStyles = css`
  .tools,
  .tools form,
  .condition,
  .unplaced {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }

  .tools {
    margin: 0 -10px 8px;
    padding: 8px 10px 10px;
    border-radius: var(--radius) 0 var(--radius) var(--radius);
    background: var(--tint);
    font-size: 14px;
  }

  .provenance {
    display: grid;
    gap: 4px;
    color: var(--muted);
    font-size: 13px;
  }

  p.provenance {
    display: block;
  }

  .provenance b {
    margin-right: 4px;
    font-weight: 600;
  }

  .group .tools {
    margin-left: -22px;
  }

  .tools :is(select, .entry) {
    font-size: var(--field-size);
  }

  .openers,
  .setting,
  .condition > div,
  .buttons,
  .links {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .openers button {
    flex: auto;
    gap: 4px;
    border: 1px solid var(--line);
    background: var(--surface);
    font-weight: 600;
    white-space: nowrap;
  }

  .openers button[aria-expanded='true'] {
    border-color: var(--accent);
    color: var(--accent);
    box-shadow: inset 0 0 0 1px var(--accent);
  }

  .tools button .icon {
    width: 18px;
    height: 18px;
  }

  .setting {
    min-height: 44px;
  }

  .setting > :first-child {
    flex: 0 0 5.4em;
    color: var(--muted);
  }

  .setting > :is(select, input, output),
  .condition :is(select, input) {
    flex: 1;
    min-width: 0;
  }

  .setting [type='range'] {
    height: 44px;
    margin: 0;
  }

  .setting [type='color'] {
    padding: 6px 8px;
  }

  .setting button {
    padding: 0;
    white-space: nowrap;
  }

  .formats button {
    flex: auto;
  }

  .figure {
    width: 3em;
    text-align: end;
  }

  .condition + .condition {
    padding-top: 6px;
    border-top: 1px solid var(--line);
  }

  .links {
    justify-content: space-between;
    margin: -6px -4px;
  }

  .buttons .primary {
    min-width: 88px;
  }

  .buttons output {
    margin-left: auto;
    color: var(--muted);
  }

  .sql {
    display: grid;
    color: var(--muted);
  }

  .sql textarea {
    height: auto;
    padding: 8px;
    color: var(--text);
    font-family: var(--monospace);
    resize: vertical;
  }

  .sql [aria-invalid='true'] {
    border-color: var(--danger);
  }

  .problem {
    color: var(--danger);
  }

  .unplaced {
    padding-bottom: 8px;
    border-bottom: 1px solid var(--line);
  }

  .unplaced .link {
    justify-content: start;
    margin-bottom: -6px;
    padding: 0;
    text-align: start;
    text-decoration: underline;
  }
`;
