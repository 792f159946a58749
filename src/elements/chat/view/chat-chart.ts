import { css, LitElement } from 'lit';
import { property } from 'lit/decorators.js';
import type { Chart } from '../../../chart.ts';
import type { Language } from '../../../language.ts';
import { chartStyles, renderChart, type OnPick } from '../../chart/chart.ts';
import { define } from '../../define.ts';
import { controls } from '../../theme.ts';

/** A chart in the conversation. It is an element so that it and its styles load on first use. */
export class ChatChart extends LitElement {
  static override styles = [
    controls,
    chartStyles,
    css`
      :host {
        display: block;
      }
    `,
  ];

  @property({ attribute: false }) chart!: Chart;
  @property({ attribute: false }) language!: Language;
  @property({ attribute: false }) onPick?: OnPick;

  override render() {
    return renderChart(this.chart, this.language, this.onPick);
  }
}

define('kasugai-chat-chart', ChatChart);
