import { html, nothing } from 'lit';
import { sceneOf } from '../../../../project/scene.ts';
import { sunAt } from '../../../../project/sun.ts';
import { linkButton } from '../buttons.ts';
import { valueOf } from '../layer-tools/fields.ts';
import type { Ui } from '../ui.ts';
import { renderField, renderNote, renderSection, renderSlider } from './rows.ts';
import { SCENE_STRINGS } from './strings.ts';

const HOUR = 60;
const STEP_MINUTES = 10;
const DATES = { min: '1973-01-01', max: '2200-12-31' };

const clockOf = (minutes: number) =>
  `${Math.floor(minutes / HOUR)}:${String(minutes % HOUR).padStart(2, '0')}`;

/** The date and the minute of the day that a time is written with; without one, noon today. */
function partsOf(time = `${new Date().toLocaleDateString('sv')}T12:00`) {
  const [date = '', hours, minutes] = time.split(/[T :]/);

  return { date, minutes: Number(hours) * HOUR + Number(minutes) };
}

function describe({ language, session }: Ui, time?: string): string {
  const text = SCENE_STRINGS[language];
  if (!time) return text.noTime;

  const { azimuth, elevation } = sunAt(session.display.center, time);
  const { length } = text.directions;
  const direction = text.directions[Math.round((azimuth / 360) * length) % length]!;

  return elevation > 0 ? text.sunAt(direction, Math.round(elevation)) : text.night;
}

export function renderSunSection(ui: Ui) {
  if (!ui.can('setTime')) return nothing;

  const text = SCENE_STRINGS[ui.language];
  const { time } = sceneOf(ui.session.store.state);
  const { date, minutes } = partsOf(time);
  const set = (time: string) => ui.act('setTime', { time });
  const setDate = (event: Event) => {
    // While a year is being typed, the field goes through years such as 0002.
    if ((event.target as HTMLInputElement).validity.valid)
      void set(`${valueOf(event)} ${clockOf(minutes)}`);
  };
  const clear = () => {
    ui.focus('time-now');

    return set('clear');
  };

  return renderSection(
    text.sun,
    html`${renderField(
        text.date,
        html`<input
          type="date"
          class="entry"
          data-ui-bridge="time-date"
          required
          min=${DATES.min}
          max=${DATES.max}
          .value=${date}
          @change=${setDate}
        />`,
      )}
      ${renderSlider(ui, {
        name: 'time-clock',
        label: text.time,
        value: minutes,
        min: 0,
        max: 24 * HOUR - STEP_MINUTES,
        step: STEP_MINUTES,
        figure: clockOf,
        set: (chosen) => set(`${date} ${clockOf(chosen)}`),
      })}
      <div aria-live="polite">${renderNote(describe(ui, time))}</div>
      <div class="actions">
        ${linkButton('time-now', text.now, () => set('now'))}
        ${time ? linkButton('time-clear', text.clearTime, clear) : nothing}
      </div>`,
  );
}
