import { html, nothing } from 'lit';
import { live } from 'lit/directives/live.js';
import { X } from 'lucide';
import { iconButton } from '../buttons.ts';
import { needsValue, TESTS, type Condition, type Test } from '../filter/conditions.ts';
import type { Ui } from '../ui.ts';
import { asOptions, renderSelect, valueOf } from './fields.ts';
import { TOOL_STRINGS } from './strings.ts';

interface ConditionFields {
  condition: Condition;
  /** From 0. */
  place: number;
  fields: string[];
  suggestions: string[];
  edit: (change: Partial<Condition>) => void;
  /** Undefined for the only condition. */
  remove?: () => void;
}

/** A field, a test and a value, in the order in which the language says them. */
export function renderCondition(ui: Ui, parts: ConditionFields) {
  const { condition, place, fields, suggestions, edit, remove } = parts;
  const text = TOOL_STRINGS[ui.language];
  const field = renderSelect({
    name: `filter-field-${place}`,
    label: text.field,
    value: condition.field,
    options: asOptions(fields),
    choose: (field) => edit({ field, value: '' }),
  });
  const test = renderSelect({
    name: `filter-test-${place}`,
    label: text.test,
    value: condition.test,
    options: TESTS.map((test) => [test, text.tests[test]]),
    choose: (test) => edit({ test: test as Test }),
  });
  const value = html`<input
    class="entry"
    data-ui-bridge="filter-value-${place}"
    list="filter-values-${place}"
    autocomplete="off"
    aria-label=${text.value}
    placeholder=${text.value}
    ?hidden=${!needsValue(condition.test)}
    .value=${live(condition.value)}
    @input=${(event: Event) => edit({ value: valueOf(event) })}
  />`;

  return html`<div class="condition" role="group" aria-label=${text.condition(place + 1)}>
    <div>
      ${field}
      ${remove ? iconButton(`filter-remove-${place}`, text.removeCondition, X, remove) : nothing}
    </div>
    <div>${ui.language === 'ja' ? [value, test] : [test, value]}</div>
    <datalist id="filter-values-${place}">
      ${suggestions.map((one) => html`<option value=${one}></option>`)}
    </datalist>
  </div>`;
}
