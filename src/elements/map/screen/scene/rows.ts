/** The rows that the sections of the scene's panel are made of. `name` is for `data-ui-bridge`. */
import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import { valueOf } from '../layer-tools/fields.ts';
import type { Ui } from '../ui.ts';

interface Row<Value> {
  name: string;
  label: string;
  value: Value;
  /** Calls the tool. */
  set: (value: Value) => unknown;
}

interface Slider extends Row<number> {
  min: number;
  max: number;
  step: number;
  /** The value as it is read out, with its unit. */
  figure: (value: number) => string;
}

/** For each map, the slider that is ahead of the state. */
const slid = new WeakMap<ShadowRoot, { name: string; value: number }>();

export const renderSection = (heading: string, body: unknown) =>
  html`<section>
    <h3>${heading}</h3>
    ${body}
  </section>`;

/** A section that few people need, which starts folded. */
export const renderFold = (name: string, heading: string, body: unknown) =>
  html`<details>
    <summary data-ui-bridge=${name}>${heading}</summary>
    ${body}
  </details>`;

export const renderNote = (text: unknown) => html`<p class="remark">${text}</p>`;

/** A label with a select or a field beside it. */
export const renderField = (label: string, control: unknown) =>
  html`<label class="labelled"><span>${label}</span>${control}</label>`;

export const renderSwitch = ({ name, label, value, set }: Row<boolean>) =>
  html`<label class="check">
    <input
      type="checkbox"
      data-ui-bridge=${name}
      .checked=${live(value)}
      @change=${(event: Event) => set((event.target as HTMLInputElement).checked)}
    />
    ${label}
  </label>`;

/** Sets its value on release, so that one drag is one step of Undo. */
export function renderSlider(ui: Ui, slider: Slider) {
  const { name, label, min, max, step, figure, set } = slider;
  const ahead = slid.get(ui.root);
  const value = ahead?.name === name ? ahead.value : slider.value;

  const slide = (event: Event) => {
    const moved = { name, value: Number(valueOf(event)) };

    slid.set(ui.root, moved);
    ui.refresh();

    return moved;
  };
  const release = async (event: Event) => {
    const moved = slide(event);

    await set(moved.value);
    if (slid.get(ui.root) === moved) slid.delete(ui.root);
    ui.refresh();
  };

  return renderField(
    label,
    html`<input
        type="range"
        data-ui-bridge=${name}
        min=${min}
        max=${max}
        step=${step}
        aria-valuetext=${figure(value)}
        .value=${live(String(value))}
        @input=${slide}
        @change=${release}
      />
      <span class="reading" aria-hidden="true">${figure(value)}</span>`,
  );
}
