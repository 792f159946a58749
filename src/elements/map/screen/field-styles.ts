import { css } from 'lit';

/** The fields and small controls that the panels and the dock share. */
export const fieldStyles = css`
  .stage {
    --monospace: var(--kasugai-monospace, ui-monospace, Menlo, Consolas, 'BIZ UDGothic', monospace);
    --field-size: 14px;
  }

  /* iOS zooms the page in on a field with smaller text. */
  @media (any-pointer: coarse) {
    .stage {
      --field-size: 16px;
    }
  }

  :is(.body, .message, .search) select,
  .entry {
    min-width: 0;
    height: 44px;
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    text-overflow: ellipsis;
  }

  /* The browser's own arrow touches the rounded edge. */
  @media (forced-colors: none) {
    :is(.body, .message, .search) select {
      padding-right: 28px;
      background:
        linear-gradient(45deg, transparent 50%, var(--muted) 50%) right 17px center / 5px 5px
          no-repeat,
        linear-gradient(135deg, var(--muted) 50%, transparent 50%) right 12px center / 5px 5px
          no-repeat,
        var(--surface);
      appearance: none;
    }
  }

  .link {
    padding: 0 4px;
    color: var(--accent);
    font-weight: 600;
  }

  button[aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }

  .check {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 44px;
    cursor: pointer;
  }

  .check input {
    width: 20px;
    height: 20px;
    margin: 0;
  }

  .progress {
    display: flex;
    align-items: center;
    gap: 8px;
    color: var(--muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }

  .progress span {
    min-width: 4ch;
  }

  progress {
    flex: 1;
    width: 96px;
    accent-color: var(--accent);
  }
`;
