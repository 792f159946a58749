import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { ref } from 'lit/directives/ref.js';
import type { Phrase } from '../../../../language.ts';
import type { Ui } from '../ui.ts';

export const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

export const asOptions = (fields: string[]) =>
  fields.filter(Boolean).map((field): [string, string] => [field, field]);

interface Choice {
  name: string;
  label: string;
  value: string;
  options: [value: string, label: string][];
  choose: (value: string) => unknown;
}

/** A value that is not among the options is added to them, so that the field never misreports it. */
export function renderSelect({ name, label, value, options, choose }: Choice) {
  const all = options.some(([one]) => one === value) ? options : [[value, value], ...options];

  return html`<select
    data-ui-bridge=${name}
    aria-label=${label}
    @change=${(event: Event) => choose(valueOf(event))}
  >
    ${all.map(([one, text]) => html`<option value=${one} .selected=${live(one === value)}>${text}</option>`)}
  </select>`;
}

const reveal = (element?: Element) =>
  requestAnimationFrame(() => element?.scrollIntoView({ block: 'nearest' }));

export function renderProblem({ language }: Ui, problem?: Phrase) {
  return problem
    ? html`<p class="problem" role="alert" ${ref(reveal)}>${problem[language]}</p>`
    : nothing;
}
