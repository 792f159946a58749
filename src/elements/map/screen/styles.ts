import { css } from 'lit';
import { controls } from '../../theme.ts';
import { dockStyles } from './dock-styles.ts';
import { fieldStyles } from './field-styles.ts';
import { layerStyles } from './layer-styles.ts';
import { messageStyles } from './message-styles.ts';
import { sheetStyles } from './sheet-styles.ts';

const layout = css`
  .screen {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    container-type: size;
    pointer-events: none;
  }

  /* All but the credits, which nothing may cover. */
  .over {
    position: relative;
    flex: 1;
  }

  .globe:has(:focus-visible)::after {
    position: absolute;
    inset: 0;
    border: 3px solid var(--accent);
    background: radial-gradient(circle, var(--accent) 3px, #fff 4px 5px, transparent 6px);
    content: '';
    pointer-events: none;
  }

  .floating {
    border-radius: var(--radius);
    background-color: var(--surface);
    box-shadow: var(--shadow);
    pointer-events: auto;
  }

  ul,
  p,
  dl,
  dd,
  h2,
  h3 {
    margin: 0;
    padding: 0;
    list-style: none;
  }

  .mark {
    display: flex;
    flex: none;
    width: 20px;
  }

  .column {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: var(--space);
  }

  :where(.column > :not(.messages)) {
    max-width: var(--column, 340px);
  }

  .title {
    flex: none;
    align-self: start;
    padding: 3px 14px;
    overflow: hidden;
    font-size: 14px;
    font-weight: 700;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .top {
    display: flex;
    gap: 8px;
  }

  .toolbar {
    display: flex;
    gap: 8px;
  }

  .toolbar button {
    padding: 0 12px;
    font-size: 14px;
    font-weight: 600;
    white-space: nowrap;
  }

  :is(.toolbar, .top) > button[aria-expanded='true'] {
    background-color: var(--accent) !important;
    color: var(--on-accent);
  }

  .controls {
    position: absolute;
    right: var(--space);
    bottom: var(--space);
    display: grid;
    gap: 8px;
    font-size: 14px;
    font-weight: 700;
  }

  .controls div {
    display: grid;
  }

  .credits {
    align-self: end;
    padding: 1px 8px;
    border-top-left-radius: 8px;
    background: var(--surface);
    color: var(--muted);
    font-size: 11px;
    pointer-events: auto;
  }

  .credits > span + span::before {
    content: ' | ';
  }

  .credits a {
    color: inherit;
  }

  .drop {
    position: absolute;
    inset: 0;
    z-index: 5;
    display: grid;
    place-items: center;
    padding: var(--space);
    outline: 3px dashed var(--accent);
    outline-offset: -10px;
    background: color-mix(in srgb, var(--surface) 60%, transparent);
    pointer-events: none;
  }

  .drop .floating {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 14px 18px;
    font-weight: 600;
    pointer-events: none;
  }

  kasugai-permission-card {
    position: absolute;
    inset: auto var(--space) var(--space);
    z-index: 4;
    max-width: 440px;
    max-height: calc(100% - 2 * var(--space));
    margin: auto;
    overflow: auto;
    pointer-events: auto;
  }
`;

const search = css`
  .search {
    position: relative;
    flex: 1;
    min-width: 0;
  }

  .field {
    display: flex;
  }

  .field:has(input:focus-visible) {
    outline: 2px solid var(--accent);
  }

  .field input {
    flex: 1;
    min-width: 0;
    padding: 0 0 0 14px;
    border: 0;
    outline: 0;
    background: none;
  }

  ::placeholder {
    color: var(--muted);
  }

  .results {
    position: absolute;
    inset: calc(100% + 4px) 0 auto;
    z-index: 3;
    overflow: hidden;
  }

  .results ul {
    max-height: calc(100cqh - 150px);
    overflow: auto;
  }

  .results li {
    display: flex;
    align-items: center;
    gap: 10px;
    min-height: 44px;
    padding: 6px 14px;
    line-height: 1.35;
    overflow-wrap: anywhere;
    cursor: pointer;
  }

  .results li:hover,
  .results li[aria-selected='true'] {
    background: var(--tint);
  }

  .results li[aria-selected='true'] {
    box-shadow: inset 4px 0 var(--accent);
  }

  .results small,
  .results .icon {
    display: block;
    color: var(--muted);
  }

  .results .empty {
    padding: 10px 14px;
    font-size: 14px;
  }
`;

const fitting = css`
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

    /* They stand on the sheet if there is one, and give way to it from the top. */
    .messages {
      position: static;
      justify-content: end;
      align-items: start;
      min-height: 0;
      max-width: none;
      margin: auto 40px -8px calc(-1 * var(--space));
      padding: 0 var(--space) 8px;
      overflow: hidden;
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

  @container (height < 260px) {
    .title,
    .controls div:first-child {
      display: none;
    }
  }
`;

export const screenStyles = [
  controls,
  layout,
  search,
  fieldStyles,
  messageStyles,
  sheetStyles,
  layerStyles,
  dockStyles,
  fitting,
];
