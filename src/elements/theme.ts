import { css } from 'lit';

/**
 * For the two public elements. Resets what the host page would pass down, and maps each public
 * `--kasugai-*` token to the private name that styles use. Follows the page's `color-scheme`.
 */
export const tokens = css`
  :host {
    --accent: var(--kasugai-accent, light-dark(#0b5cad, #8fc1ff));
    --on-accent: var(--kasugai-on-accent, light-dark(#ffffff, #06213d));
    --surface: var(--kasugai-surface, light-dark(#ffffff, #1c2128));
    --tint: var(--kasugai-tint, light-dark(#f1f4f8, #2a313b));
    --text: var(--kasugai-text, light-dark(#1b2430, #eef1f5));
    --muted: var(--kasugai-muted, light-dark(#55616f, #aab4c0));
    --line: var(--kasugai-line, light-dark(#d7dde5, #414b58));
    --danger: var(--kasugai-danger, light-dark(#b3261e, #ffb4ab));
    --warning: var(--kasugai-warning, light-dark(#7a4b00, #ffd58a));
    --radius: var(--kasugai-radius, 12px);
    --space: var(--kasugai-space, 12px);
    --shadow: 0 1px 2px rgb(0 0 0 / 0.14), 0 3px 12px rgb(0 0 0 / 0.12);
  }

  :host([hidden]) {
    display: none !important;
  }

  .frame {
    all: initial;
    box-sizing: border-box;
    visibility: inherit;
    color-scheme: inherit;
    color: var(--text);
    font: 16px/1.55
      var(
        --kasugai-font,
        system-ui,
        'Hiragino Sans',
        'Noto Sans JP',
        'Noto Sans CJK JP',
        sans-serif
      );
  }
`;

/** Buttons, fields and icons, for every element. */
export const controls = css`
  *,
  ::before,
  ::after {
    box-sizing: border-box;
  }

  [hidden] {
    display: none !important;
  }

  :focus-visible {
    outline: 3px solid var(--accent);
    outline-offset: -1px;
  }

  a {
    color: var(--accent);
  }

  button,
  input,
  select,
  textarea {
    color: inherit;
    font: inherit;
    accent-color: var(--accent);
  }

  button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-width: 44px;
    min-height: 44px;
    padding: 0;
    border: 0;
    border-radius: var(--radius);
    background: none;
    cursor: pointer;
    touch-action: manipulation;
  }

  button:disabled {
    opacity: 0.5;
    cursor: default;
  }

  button.outlined,
  button.primary {
    padding: 0 14px;
    border: 1px solid var(--line);
    background: var(--surface);
  }

  @media (hover: hover) {
    button:enabled:hover {
      background-color: var(--tint);
    }
  }

  button.primary,
  button.primary:enabled:hover {
    border-color: var(--accent);
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
  }

  .icon {
    flex: none;
    width: 20px;
    height: 20px;
  }

  .spinning .icon {
    animation: spin 1s linear infinite;
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }

  @media (prefers-reduced-motion: reduce) {
    .spinning .icon {
      animation: none;
    }
  }

  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
`;
