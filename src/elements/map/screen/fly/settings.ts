import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Listed } from '../../../../fly/routes.ts';
import { HEIGHTS, PITCHES, SPEEDS, within } from '../../../../project/fly-settings.ts';
import { renderSelect } from '../layer-tools/fields.ts';
import type { Ui } from '../ui.ts';
import { FLY_STRINGS } from './strings.ts';

const PRESETS = {
  walk: { agl: 2, speed: 5, pitch: -5 },
  drive: { agl: 2, speed: 60, pitch: -10 },
  drone: { agl: 200, speed: 60, pitch: -30 },
  overview: { agl: 1000, speed: 300, pitch: -45 },
};
const RANGES = { speed: SPEEDS, height: HEIGHTS, pitch: PITCHES };

/** With no `name`, they are for the free flight. `current` marks the one that holds. */
export function renderPresets(ui: Ui, name?: number, current?: object) {
  return html`<div class="chips presets">
    ${Object.entries(PRESETS).map(
      ([id, preset]) =>
        html`<button
          class="outlined"
          data-ui-bridge="fly-preset-${id}"
          aria-pressed=${JSON.stringify(preset) === JSON.stringify(current)}
          @click=${() => ui.act('setFlySettings', { name, ...preset })}
        >
          ${FLY_STRINGS[ui.language].presets[id as keyof typeof PRESETS]}
        </button>`,
    )}
  </div>`;
}

/** `baked`: the metres above the ground that are in the route itself. People are shown the sum. */
export function renderSettings(ui: Ui, index: number, { settings }: Listed, baked: number) {
  const text = FLY_STRINGS[ui.language];
  const { speed, pitch, view, loop } = settings;
  const shown = { speed, height: settings.height + baked, pitch };
  const set = (changes: object) => ui.act('setFlySettings', { name: index, ...changes });

  const field = (key: keyof typeof shown) => {
    const change = ({ target }: Event) => {
      const value = (target as HTMLInputElement).valueAsNumber - (key === 'height' ? baked : 0);

      if (Number.isNaN(value)) (target as HTMLInputElement).value = `${shown[key]}`;
      else void set({ [key]: within(value, RANGES[key]) });
    };

    return html`<label>
      ${text.fields[key]}
      <input
        class="entry"
        type="number"
        step="any"
        data-ui-bridge="fly-${key}"
        .value=${`${shown[key]}`}
        @change=${change}
      />
    </label>`;
  };

  return html`${renderPresets(ui, index, { agl: shown.height, speed, pitch })}
    <div class="numbers">${field('speed')}${field('height')}${field('pitch')}</div>
    <div class="pair">
      ${renderSelect({
        name: 'fly-view',
        label: text.view,
        value: view,
        options: Object.entries(text.views),
        choose: (view) => set({ view }),
      })}
      <label class="check">
        <input
          type="checkbox"
          data-ui-bridge="fly-loop"
          .checked=${live(loop)}
          @change=${() => set({ loop: !loop })}
        />
        ${text.loop}
      </label>
    </div>`;
}
