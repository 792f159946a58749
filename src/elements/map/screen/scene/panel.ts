import { html } from 'lit';
import type { Panel } from '../more-panels.ts';
import { sceneStyles } from './styles.ts';
import { renderTerrainSection } from './terrain-section.ts';
import { renderTilesSection } from './tiles-section.ts';

export const create = (): Panel => ({
  styles: [sceneStyles],
  render: (ui) =>
    html`<div class="scene">${renderTerrainSection(ui)} ${renderTilesSection(ui)}</div>`,
});
