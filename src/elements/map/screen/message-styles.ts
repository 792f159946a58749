import { css } from 'lit';

export const messageStyles = css`
  .messages {
    position: absolute;
    top: 0;
    right: 0;
    display: flex;
    flex-direction: column;
    align-items: end;
    gap: 8px;
    max-width: min(464px, 100% - 352px);
    max-height: 100%;
    padding: var(--space);
    overflow: auto;
  }

  .message {
    display: flex;
    flex: none;
    align-items: start;
    padding-left: 12px;
    font-size: 14px;
    line-height: 20px;
  }

  .message > .mark {
    margin: 12px 8px 0 0;
    color: var(--accent);
  }

  .message.failure > .mark {
    color: var(--danger);
  }

  .message.stale > .mark,
  .message.narrowed > .mark {
    color: var(--warning);
  }

  .wording {
    padding: 12px 0;
    overflow-wrap: anywhere;
  }

  .wording:last-child,
  .message > .link:last-child {
    margin-right: 8px;
  }

  .message summary {
    margin: -12px 0;
    padding: 12px 0;
    cursor: pointer;
  }

  .message details p {
    margin-top: 12px;
    color: var(--muted);
    white-space: pre-line;
  }

  .message .detail {
    display: -webkit-box;
    overflow: hidden;
    color: var(--muted);
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }

  .message form {
    display: flex;
    gap: 8px;
    margin-top: 8px;
  }

  .message select {
    flex: 1;
    width: 0;
    font-size: var(--field-size);
  }

  .message button {
    flex: none;
  }

  .message .link {
    margin-left: 6px;
  }

  .message .below {
    margin: 0 0 -12px -10px;

    .link {
      justify-content: start;
    }
  }
`;
