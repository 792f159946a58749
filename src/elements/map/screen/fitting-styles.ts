import { css } from 'lit';

/** What changes on a narrow or a low map. */
export const fittingStyles = css`
  /* The selected feature is at the centre, and stays in sight beside or above its popup. */
  .sheet[part='popup'] {
    max-width: min(340px, 50cqw - 40px);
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
    .column:has([part='popup']) .message {
      display: none;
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

  /* On a low map, the picture matters more than what gestures can also do. */
  @container (width < 640px) and (height < 420px) {
    .title,
    .controls div:last-child,
    .column:has([part='panel']) > .top,
    .column:has([part='popup']) > :not(.sheet) {
      display: none;
    }
  }

  @container (width >= 640px) and (height < 420px) {
    .messages {
      right: 52px;
      max-width: min(464px, 100% - 404px);
    }
  }

  @container (height < 260px) {
    .title,
    .controls div:first-child {
      display: none;
    }
  }
`;
