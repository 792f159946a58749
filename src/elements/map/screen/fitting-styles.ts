import { css } from 'lit';

/** What changes on a narrow or a low map. */
export const fittingStyles = css`
  /* The selected feature is at the centre, and stays in sight beside or above its popup. */
  .sheet[part='popup'] {
    max-width: min(360px, 50cqw - 40px);
  }

  @container (width < 640px) {
    .column {
      --column: none;
    }

    .title {
      max-width: 100%;
    }

    /* They stand on the sheet if there is one. If they must scroll, these two come first. */
    .messages {
      position: static;
      align-items: start;
      min-height: 0;
      max-width: none;
      margin: auto 40px -8px calc(-1 * var(--space));
      padding: 0 var(--space) 8px;
    }

    .message.loading,
    .message.narrowed {
      order: -1;
    }

    .column:has(.sheet) .messages {
      margin-right: calc(-1 * var(--space));
    }

    .column:has(.sheet) .message.notice,
    .column:has([part='popup']) .message:not(.narrowed) {
      display: none;
    }

    /* Beside a sheet or the dock, the filter's notice is one line. */
    .stage:has(.sheet, .dock) .message.narrowed {
      max-width: 100%;
    }

    .stage:has(.sheet, .dock) .message.narrowed :is(.wording, p) {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }

    .stage:has(.sheet, .dock) .message.narrowed .detail {
      display: none;
    }

    .column:has([part='popup']) .messages {
      margin-top: 0;
    }

    .sheet {
      flex: none;
      z-index: 2;
      max-height: 57cqh;
      margin: 0 calc(-1 * var(--space)) calc(-1 * var(--space));
      border-radius: var(--radius) var(--radius) 0 0;
    }

    .sheet[part='popup'] {
      position: absolute;
      inset: auto 0 0;
      max-width: none;
      margin: 0;
      max-height: calc(100% - 50cqh - 24px);
    }

    .screen:has(.sheet) .controls {
      display: none;
    }

    .screen:has(.sheet) .credits {
      align-self: stretch;
      border-bottom: 1px solid var(--line);
      border-radius: 0;
      text-align: end;
    }
  }

  @container (width < 640px) and (height < 560px) {
    .column:has([part='panel']):has(.message.narrowed) > :is(.title, .top) {
      display: none;
    }
  }

  /* On a low map, the picture matters more than what gestures can also do. */
  @container (width < 640px) and (height < 420px) {
    .title,
    .controls div:last-child,
    .column:has([part='panel']) > .top,
    .stage:has([part='table']) .column > .top,
    .column:has([part='popup']) > :not(.sheet, .messages) {
      display: none;
    }
  }

  /* Messages keep clear of the camera's buttons: above them, or else beside them. */
  @container (width >= 640px) and (height >= 560px) {
    .messages {
      max-height: calc(100% - 196px);
    }
  }

  @container (width >= 640px) and (height < 560px) {
    .messages {
      right: 52px;
      max-width: min(464px, 100% - 404px);
    }
  }

  @container (width < 640px) and (height < 180px) {
    .column:has([part='popup']) > .messages {
      display: none;
    }
  }

  @container (height < 260px) {
    .title,
    .controls div:first-child {
      display: none;
    }
  }
`;
