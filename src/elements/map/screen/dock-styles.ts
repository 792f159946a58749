import { css } from 'lit';

export const dockStyles = css`
  .stage:has(.dock) {
    --dock-height: max(45cqh, min(280px, 60cqh));
    --dock: var(--dock-height);
  }

  .stage:has(.dock[data-large]) {
    --dock-height: 80cqh;
  }

  .stage:has(.dock) > :is(.globe, .screen) {
    height: calc(100% - var(--dock));
  }

  .stage:has(.dock[data-large]):not(:has([part='panel']))
    :is(.controls, .column > :not(.messages)) {
    display: none;
  }

  /* Where a panel and the dock do not both fit, the dock waits behind it. */
  .stage:has(.dock[data-large]):has([part='panel']) > * {
    --dock: 0px;
    --dock-visibility: hidden;
  }

  @container (width < 640px) or (height < 720px) {
    .stage:has([part='panel']) > * {
      --dock: 0px;
      --dock-visibility: hidden;
    }
  }

  /* So does the table behind a popup, unless it has been enlarged to be read. */
  @container (width < 640px) {
    .stage:has([part='popup']):has([part='table']:not([data-large])) > * {
      --dock: 0px;
      --dock-visibility: hidden;
    }
  }

  @container (height < 420px) {
    .stage:has(.dock) .column:has([part='popup']) > :not(.sheet, .messages) {
      display: none;
    }
  }

  .dock {
    position: absolute;
    inset: auto 0 0;
    display: flex;
    flex-direction: column;
    height: var(--dock-height);
    visibility: var(--dock-visibility, inherit);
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
