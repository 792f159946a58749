import { css, html, nothing } from 'lit';
import type { Ui } from '../ui.ts';

const MISSING = { en: 'Terrain could not be loaded', ja: '地形を読み込めません' };

export const terrainNoticeStyles = css`
  .foot {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
  }

  .no-terrain {
    margin-right: auto;
    padding: 1px 8px;
    border-top-right-radius: 8px;
    background: var(--surface);
    color: var(--muted);
    font-size: 11px;
  }
`;

/** A flat map is still a map, so this is no message over it. The scene's panel has the reason, and a retry. */
export function renderTerrainNotice({ session: { display, engine }, language }: Ui) {
  return display.ground.problem && engine.status === 'running'
    ? html`<p class="no-terrain">${MISSING[language]}</p>`
    : nothing;
}
