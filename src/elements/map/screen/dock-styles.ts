import { css } from 'lit';

export const dockStyles = css`
  .stage:has(.dock) {
    --dock: max(45cqh, min(280px, 60cqh));
  }

  .stage:has(.dock[data-large]) {
    --dock: 80cqh;
  }

  .stage:has(.dock) > :is(.globe, .screen) {
    height: calc(100% - var(--dock));
  }

  .stage:has(.dock[data-large]) :is(.controls, .column > :not(.messages)) {
    display: none;
  }

  .dock {
    position: absolute;
    inset: auto 0 0;
    display: flex;
    flex-direction: column;
    height: var(--dock);
    border-top: 1px solid var(--line);
    outline: 0;
    background: var(--surface);
    font-size: 14px;
  }

  .bar {
    display: flex;
    flex: none;
    align-items: center;
    padding: 4px 4px 4px 14px;
  }

  .bar h2 {
    max-width: 45%;
    padding: 0 8px 0 0;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .bar button {
    flex: none;
  }

  .actions {
    display: flex;
    gap: 8px;
    margin: 0 4px 0 auto;
  }

  .dock .wait {
    padding: 12px 14px;
  }

  .dock .failure p {
    margin-bottom: 8px;
    color: var(--danger);
  }
`;
