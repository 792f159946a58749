import { css } from 'lit';

/** A row of the layer panel. Its tools bring their own styles. */
export const layerStyles = css`
  .titled {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 8px;
    padding: 4px 0;
  }

  .titled .name {
    flex: auto;
  }

  .count .icon {
    width: 14px;
    height: 14px;
    color: var(--warning);
    vertical-align: -2px;
  }

  .layer > .row > [aria-expanded='true'] {
    border-radius: var(--radius) var(--radius) 0 0;
    background: var(--tint);
    color: var(--text);
  }

  .layer[data-drop='above'] {
    box-shadow: 0 -2px var(--accent);
  }

  .layer[data-drop='below'] {
    box-shadow: 0 2px var(--accent);
  }

  .layer > :is(.progress, .stale, .wait) {
    margin: 0 0 6px 28px;
  }

  .layer > .stale {
    font-size: 14px;
  }

  .body .failure[data-kind='unsupported'] p {
    color: var(--muted);
  }

  .pick {
    width: 100%;
    margin-top: 12px;
    font-size: 14px;
  }
`;
