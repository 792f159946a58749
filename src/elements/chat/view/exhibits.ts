/** What tools put in the conversation besides their line: charts, and the way back to a report. */
import { html } from 'lit';
import { FileText } from 'lucide';
import type { Chart } from '../../../chart.ts';
import type { OnPick } from '../../chart/chart.ts';
import { pickOutcome } from '../../chart/pick-outcome.ts';
import { icon } from '../../icon.ts';
import type { Block, Exchange } from '../exchange.ts';
import type { Session } from '../session.ts';
import { STRINGS } from './strings.ts';

export const loadChart = () => import('./chat-chart.ts');

/** Until its element is defined, or if that fails, the title stands for it. */
export function renderChatChart(chart: Chart, session: Session) {
  const onPick: OnPick = async ({ name, args }) =>
    pickOutcome(await session.press({ name, args }), session.link.map);

  loadChart().catch(() => {});

  return html`<kasugai-chat-chart
    exportparts="chart"
    .chart=${chart}
    .language=${session.language}
    .onPick=${onPick}
    >${chart.title}</kasugai-chat-chart
  >`;
}

export function renderReportButton(
  { args, made }: Extract<Block, { type: 'report' }>,
  exchange: Exchange,
  session: Session,
) {
  return html`<button
    class="outlined choice report"
    data-ui-bridge="chat-report"
    @click=${() => session.follow(exchange, { name: 'showReport', args, reopen: made })}
  >
    ${icon(FileText)} <span>${args.title}</span>
    <small>${STRINGS[session.language].openReport}</small>
  </button>`;
}
