import { html, nothing } from 'lit';
import { ref } from 'lit/directives/ref.js';
import type { Chart } from '../../../../chart.ts';
import type { Position } from '../../../../data/contract.ts';
import { EYE_HEIGHT, MAX_SIGHT_HEIGHT } from '../../../../tools/terrain/tools.ts';
import type { ToolOutcome } from '../../../bus.ts';
import { renderChart } from '../../../chart/chart.ts';
import { renderFindings } from '../../../evidence.ts';
import type { PickedPoints } from '../picked-points.ts';
import { renderSwitch } from '../scene/rows.ts';
import type { Ui } from '../ui.ts';
import { renderFigure } from './figures.ts';
import { Question } from './question.ts';
import { PROBE_STRINGS } from './strings.ts';

interface Profile {
  lowest: { elevationMeters: number };
  highest: { elevationMeters: number };
  ascentMeters: number;
  descentMeters: number;
  steepest?: { gradePercent: number };
  chart: Chart;
}

/**
 * On a phone, an answer arrives below the part of the sheet that shows. Each needs its own callback:
 * Lit calls one that two elements share at every render.
 */
const revealer = () => (element?: Element) =>
  requestAnimationFrame(() => element?.scrollIntoView({ block: 'nearest' }));

/** What the ground does along the measured line. Heights are fetched only once they are asked for. */
export class Relief {
  private readonly profile = new Question('getElevationProfile');
  private readonly sight = new Question('lineOfSight');
  private readonly reveal = { profile: revealer(), sight: revealer() };
  private readonly wanted = { profile: false, sight: false };
  private readonly heights = { observer: EYE_HEIGHT, target: EYE_HEIGHT };
  /** Where the view along the line ends, if it does. */
  blockedAt?: Position;

  release(): void {
    this.profile.release();
    this.sight.release();
    this.blockedAt = undefined;
  }

  render(ui: Ui, line: PickedPoints) {
    const { wanted } = this;
    const text = PROBE_STRINGS[ui.language];
    const offered = {
      profile: ui.can('getElevationProfile'),
      sight: ui.can('lineOfSight') && line.points.length === 2,
    };
    const toggle = (name: 'profile' | 'sight') => {
      const set = (isOn: boolean) => {
        wanted[name] = isOn;
        if (!isOn) this[name].release();
        ui.refresh();
      };

      return offered[name]
        ? renderSwitch({ name: `measure-${name}`, label: text[name], value: wanted[name], set })
        : nothing;
    };

    this.blockedAt = undefined;

    return html`<div class="relief">
      <div class="switches">${toggle('profile')} ${toggle('sight')}</div>
      ${offered.sight && wanted.sight ? this.renderSight(ui, line.points) : nothing}
      ${offered.profile && wanted.profile ? this.renderProfile(ui, line) : nothing}
    </div>`;
  }

  private renderProfile(ui: Ui, { points, isClosed }: PickedPoints) {
    const { language } = ui;
    const args = { points: isClosed ? [...points, points[0]] : points, chart: false };
    const outcome = this.profile.follow(ui, args, language);
    if (!outcome?.result.ok) return this.profile.renderWait(ui);

    const text = PROBE_STRINGS[language];
    const { lowest, highest, ascentMeters, descentMeters, steepest, chart } =
      outcome.result as unknown as Profile;
    const figure = (name: string, value: number, unit = 'm') =>
      renderFigure(name, `${value.toLocaleString(language)}\u00a0${unit}`);

    return html`<div ${ref(this.reveal.profile)}>${renderChart(chart, language)}</div>
      <dl class="figures">
        ${figure(text.highest, highest.elevationMeters)}
        ${figure(text.lowest, lowest.elevationMeters)} ${figure(text.ascent, ascentMeters)}
        ${figure(text.descent, descentMeters)}
        ${steepest ? figure(text.steepest, Math.abs(steepest.gradePercent), '%') : nothing}
      </dl>`;
  }

  private renderSight(ui: Ui, [observer, target]: readonly Position[]) {
    const { heights } = this;
    const args = {
      observer: { ...observer, height: heights.observer },
      target: { ...target, height: heights.target },
    };
    const outcome = this.sight.follow(ui, args, ui.language);
    const field = (end: 'observer' | 'target') => {
      const change = (event: Event) => {
        const input = event.target as HTMLInputElement;

        if (input.reportValidity()) heights[end] = input.valueAsNumber;
        else input.valueAsNumber = heights[end];
        ui.refresh();
      };

      return html`<label>
        ${PROBE_STRINGS[ui.language][end]}
        <input
          class="entry"
          type="number"
          data-ui-bridge="sight-${end}"
          required
          min="0"
          max=${MAX_SIGHT_HEIGHT}
          step="any"
          .value=${String(heights[end])}
          @change=${change}
        />
      </label>`;
    };

    this.blockedAt = (outcome?.result as { blockedAt?: Position } | undefined)?.blockedAt;

    const found = renderFound(ui, outcome);

    return html`<div class="heights">${field('observer')} ${field('target')}</div>
      <div role="status">
        ${found ? html`<div ${ref(this.reveal.sight)}>${found}</div>` : this.sight.renderWait(ui)}
      </div>`;
  }
}

/** The findings of a call that succeeded. */
export function renderFound({ language }: Ui, outcome?: ToolOutcome) {
  return outcome?.result.ok
    ? renderFindings(outcome.evidence?.findings ?? [], language)
    : undefined;
}
