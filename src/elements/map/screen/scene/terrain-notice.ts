import { css, html, nothing } from 'lit';
import { RotateCw } from 'lucide';
import { icon } from '../../../icon.ts';
import type { Ui } from '../ui.ts';

const WORDS = {
  en: { missing: 'Terrain could not be loaded', retry: 'Retry' },
  ja: { missing: '地形を読み込めません', retry: '再試行' },
};

/** It takes only the room that the credits leave in their row, so that nothing moves when it appears. */
export const terrainNoticeStyles = css`
  .foot {
    display: flex;
    align-items: end;
    justify-content: end;
  }

  .no-terrain {
    flex: 1 0 28px;
    min-width: 0;
    font-size: 11px;
  }

  .no-terrain button {
    display: flex;
    gap: 4px;
    min-width: 0;
    max-width: 100%;
    min-height: 0;
    padding: 1px 8px;
    border-radius: 0 8px 0 0;
    background: var(--surface);
    color: var(--muted);
    pointer-events: auto;
  }

  .no-terrain svg {
    flex: none;
    width: 12px;
    height: 12px;
  }

  .no-terrain span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
`;

/** A flat map is still a map, so this is no message over it. The scene's panel has the reason too. */
export function renderTerrainNotice({ session: { display, engine }, language }: Ui) {
  const { ground } = display;
  const { missing, retry } = WORDS[language];
  if (!ground.problem || engine.status !== 'running') return nothing;

  return html`<div class="no-terrain">
    <button
      data-ui-bridge="terrain-notice"
      aria-label="${missing}: ${retry}"
      title=${ground.problem[language]}
      @click=${() => ground.retry()}
    >
      ${icon(RotateCw)}<span>${missing}</span>
    </button>
  </div>`;
}
