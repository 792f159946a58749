import { css } from 'lit';

/** The frame alone. The controls bring their own styles when they load. */
export const styles = css`
  :host {
    display: block;
    height: 560px;
  }

  .frame {
    display: block;
    height: 100%;
    overflow: hidden;
    border-radius: inherit;
    container-type: inline-size;
  }

  .layout {
    display: flex;
    height: 100%;
  }

  .stage {
    position: relative;
    flex: 1;
    min-width: 0;
    min-height: 0;
    overflow: hidden;
    background: var(--tint);
    container-type: size;
    isolation: isolate;
  }

  .stage[data-clear] {
    background: none;
  }

  .globe,
  canvas {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    outline: 0;
    touch-action: none;
  }

  canvas + canvas {
    pointer-events: none;
  }

  .broken {
    position: relative;
    margin: var(--space);
  }

  ::slotted(kasugai-chat) {
    flex: none;
    width: 360px;
    height: auto;
  }

  @container (width < 760px) {
    .layout {
      flex-direction: column;
    }

    ::slotted(kasugai-chat) {
      width: auto;
      height: 45%;
    }
  }
`;
