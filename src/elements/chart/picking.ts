/** A chart's bars as one group of toggle buttons, with one tab stop. */
import { html } from 'lit';
import type { Match } from '../../chart.ts';
import type { Phrase } from '../../language.ts';

/** Makes the call, and resolves to the caption of its outcome, with `ok: false` if it failed. */
export type OnPick = (call: { name: string; args: object }) => Promise<Phrase & { ok?: boolean }>;

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  Home: -Infinity,
  End: Infinity,
};

/** A map has one highlight, so of the charts in one chat only one has a bar pressed. */
const latest = new WeakMap<Node, Picking>();

export class Picking {
  pressed?: number;
  /** What came of the last press. */
  outcome?: 'awaited' | Awaited<ReturnType<OnPick>>;
  private tabStop = 0;
  private presses = 0;

  constructor(
    private readonly highlight: (rows?: Match[]) => ReturnType<OnPick>,
    private readonly redraw: () => void,
  ) {}

  /** The button that covers a bar. */
  button(bar: number, label: string, rows: Match[]) {
    return html`<button
      type="button"
      class="chart-pick"
      data-ui-bridge="chart-bar"
      title=${label}
      aria-label=${label}
      aria-pressed=${bar === this.pressed ? 'true' : 'false'}
      tabindex=${bar === this.tabStop ? 0 : -1}
      @focus=${() => this.rest(bar)}
      @keydown=${(event: KeyboardEvent) => this.move(event, bar)}
      @click=${(event: Event) => this.press(event.target as Node, bar, rows)}
    ></button>`;
  }

  private rest(bar: number): void {
    this.tabStop = bar;
    this.redraw();
  }

  private move(event: KeyboardEvent, bar: number): void {
    const step = STEPS[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;

    const buttons = (event.target as Element).closest('[role=toolbar]')!.querySelectorAll('button');

    event.preventDefault();
    buttons[Math.max(0, Math.min(buttons.length - 1, bar + step))]!.focus();
  }

  private show(pressed?: number, outcome?: Picking['outcome']): number {
    this.pressed = pressed;
    this.outcome = outcome;
    this.redraw();

    return ++this.presses;
  }

  private async press(button: Node, bar: number, rows: Match[]): Promise<void> {
    const root = button.getRootNode();
    const pressed = bar === this.pressed ? undefined : bar;

    latest.get(root)?.show();
    latest.set(root, this);

    const press = this.show(pressed, pressed === undefined ? undefined : 'awaited');
    const outcome = await this.highlight(pressed === undefined ? undefined : rows);

    if (press === this.presses) this.show(outcome.ok === false ? undefined : pressed, outcome);
  }
}
