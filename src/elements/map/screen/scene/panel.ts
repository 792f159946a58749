import { html, nothing } from 'lit';
import { EFFECTS, sceneOf, type SceneSettings } from '../../../../project/scene.ts';
import { EFFECT_NAMES } from '../../../../tools/scene/tools.ts';
import type { Panel } from '../more-panels.ts';
import type { Ui } from '../ui.ts';
import { renderFold, renderNote, renderSlider, renderSwitch } from './rows.ts';
import { SCENE_STRINGS } from './strings.ts';
import { sceneStyles } from './styles.ts';
import { renderSunSection } from './sun-section.ts';
import { renderTerrainSection } from './terrain-section.ts';
import { renderTilesSection } from './tiles-section.ts';

const PERCENT = 100;

function renderClip(ui: Ui, { clip }: SceneSettings) {
  const text = SCENE_STRINGS[ui.language];
  // Pressing the current one again moves the cut to where the map now is.
  const buttons = Object.entries(text.clips).map(
    ([type, label]) =>
      html`<button
        class="outlined"
        data-ui-bridge="clip-${type}"
        aria-current=${type === (clip?.type ?? 'clear')}
        @click=${() => ui.act('setClip', { type, through: 'center' })}
      >
        ${label}
      </button>`,
  );

  return renderFold(
    'scene-clip',
    text.clip,
    html`${renderNote(text.clipNote)}
      <div class="pairs">${buttons}</div>`,
  );
}

function renderUnderground(ui: Ui, { translucency, transparency, dive }: SceneSettings) {
  const text = SCENE_STRINGS[ui.language];

  return renderFold('scene-underground', text.underground, [
    renderSlider(ui, {
      name: 'underground-transparency',
      label: text.transparency,
      value: translucency ? Math.round(transparency * PERCENT) : 0,
      min: 0,
      max: PERCENT,
      step: 5,
      figure: (percent) => `${percent}%`,
      set: (percent) => ui.act('setUnderground', { transparency: percent / PERCENT }),
    }),
    renderSwitch({
      name: 'underground-dive',
      label: text.dive,
      value: dive,
      set: (isOn) => ui.act('setUnderground', { dive: isOn }),
    }),
  ]);
}

function renderEffects(ui: Ui, scene: SceneSettings) {
  const switches = EFFECTS.map((name) =>
    renderSwitch({
      name: `effect-${name}`,
      label: EFFECT_NAMES[name][ui.language],
      value: scene[name],
      set: (enabled) => ui.act('setEffect', { name, enabled }),
    }),
  );

  return renderFold('scene-effects', SCENE_STRINGS[ui.language].effects, switches);
}

function render(ui: Ui) {
  const scene = sceneOf(ui.session.store.state);

  return html`<div class="scene">
    ${renderSunSection(ui)} ${renderTerrainSection(ui)}
    ${ui.can('setClip') ? renderClip(ui, scene) : nothing}
    ${ui.can('setUnderground') ? renderUnderground(ui, scene) : nothing}
    ${ui.can('setEffect') ? renderEffects(ui, scene) : nothing} ${renderTilesSection(ui)}
  </div>`;
}

export const create = (): Panel => ({ styles: [sceneStyles], render });
