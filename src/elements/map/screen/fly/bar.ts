import { html, nothing } from 'lit';
import { ref } from 'lit/directives/ref.js';
import {
  ArrowDown,
  ArrowUp,
  ChevronsDown,
  ChevronsUp,
  CornerUpLeft,
  CornerUpRight,
  Keyboard,
  Pause,
  Play,
  X,
} from 'lucide';
import { metersPerSecond } from '../../../../fly/course.ts';
import type { Player } from '../../../../fly/player.ts';
import { within } from '../../../../project/fly-settings.ts';
import { icon } from '../../../icon.ts';
import { iconButton } from '../buttons.ts';
import { renderSelect, valueOf } from '../layer-tools/fields.ts';
import type { Ui } from '../ui.ts';
import { listenToKeys } from './keys.ts';
import { sender } from './sender.ts';
import { FLY_STRINGS } from './strings.ts';
import { barStyles } from './styles.ts';

const SPEED_CHOICES = [5, 15, 30, 60, 100, 200, 400, 1000, 2000, 5000];
const SLIDER_STEPS = 1000;
/** An arrow key on the slider moves it by this many. */
const KEY_STEPS = 10;
const MOVE_ICONS = {
  left: CornerUpLeft,
  forward: ArrowUp,
  back: ArrowDown,
  right: CornerUpRight,
  up: ChevronsUp,
  down: ChevronsDown,
};

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = [whole / 3600, (whole / 60) % 60, whole % 60].map(Math.floor);

  return parts
    .map((part) => `${part}`.padStart(2, '0'))
    .join(':')
    .replace(/^(00:)?0?/, '');
}

/** The player of the present flight. Its progress is written without a render, since that is every frame. */
export class FlightBar {
  readonly styles = [barStyles];
  private element?: Element;
  private listening?: AbortController;
  private isHelping = false;
  private isScrubbing = false;
  private readonly send = sender(() => this.ui());

  constructor(
    private readonly player: Player,
    private readonly ui: () => Ui,
  ) {
    player.addEventListener('progress', () => this.showProgress());
  }

  render(ui: Ui) {
    const text = FLY_STRINGS[ui.language];
    const { onRoute, speed } = this.player;
    const speeds = [...new Set([...SPEED_CHOICES, speed])].sort((a, b) => a - b);
    const toggleHelp = () => {
      this.isHelping = !this.isHelping;
      ui.refresh();
    };

    queueMicrotask(() => this.showProgress());

    return html`<div
      class="flight floating"
      part="flight"
      role="group"
      aria-label=${text.player}
      ${ref(this.attach)}
    >
      ${this.isHelping ? this.renderHelp(ui) : nothing}
      <div class="line">
        <p class="route">${onRoute?.name ?? text.free}</p>
        ${
          ui.can('setFlySettings')
            ? renderSelect({
                name: 'flight-speed',
                label: text.speed,
                value: `${speed}`,
                options: speeds.map((one) => [`${one}`, `${one} km/h`]),
                choose: (value) => this.send('setFlySettings', () => ({ speed: Number(value) })),
              })
            : nothing
        }
        <button
          class="keys"
          data-ui-bridge="flight-help"
          aria-label=${text.help}
          title=${text.help}
          aria-expanded=${this.isHelping}
          @click=${toggleHelp}
        >
          ${icon(Keyboard)}
        </button>
        ${iconButton('flight-stop', text.stop, X, () => this.send('stopFly'))}
      </div>
      <div class="line">${onRoute ? this.renderTransport(ui) : this.renderMoves(ui)}</div>
    </div>`;
  }

  private renderTransport(ui: Ui) {
    const text = FLY_STRINGS[ui.language];
    const isPlaying = this.player.status === 'playing';
    const seek = (step: number) =>
      this.send('seekFly', () => ({ progress: within(step / SLIDER_STEPS, [0, 1]) }));
    const scrub = (event: Event) => (this.isScrubbing = event.type === 'pointerdown');
    // The slider's own step is too fine for a key, and a playing flight would outrun it.
    const skip = (event: KeyboardEvent) => {
      const sign = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
      if (!sign) return;

      event.preventDefault();
      seek(Number(valueOf(event)) + sign * KEY_STEPS);
    };

    return html`${iconButton(
        'flight-play',
        isPlaying ? text.pause : text.play,
        isPlaying ? Pause : Play,
        () => this.send(isPlaying ? 'pauseFly' : 'resumeFly'),
      )}
      <input
        type="range"
        max=${SLIDER_STEPS}
        data-ui-bridge="flight-position"
        aria-label=${text.position}
        ?disabled=${!ui.can('seekFly')}
        @input=${(event: Event) => seek(Number(valueOf(event)))}
        @keydown=${skip}
        @pointerdown=${scrub}
        @pointerup=${scrub}
        @pointercancel=${scrub}
      />
      <span class="time" aria-hidden="true"></span>`;
  }

  private renderMoves({ language }: Ui) {
    return (Object.keys(MOVE_ICONS) as (keyof typeof MOVE_ICONS)[]).map((move) => {
      const label = FLY_STRINGS[language].moves[move];
      const hold = (event: Event) => {
        if (event instanceof KeyboardEvent && ![' ', 'Enter'].includes(event.key)) return;

        this.player.hold(move, event.type.endsWith('down'));
      };

      return html`<button
        class="move"
        data-ui-bridge="flight-${move}"
        aria-label=${label}
        title=${label}
        @pointerdown=${hold}
        @pointerup=${hold}
        @pointerleave=${hold}
        @keydown=${hold}
        @keyup=${hold}
        @blur=${hold}
        @contextmenu=${(event: Event) => event.preventDefault()}
      >
        ${icon(MOVE_ICONS[move])}
      </button>`;
    });
  }

  private renderHelp({ language }: Ui) {
    const { keys, helpNote } = FLY_STRINGS[language];

    return html`<div class="help">
      <p>${helpNote}</p>
      <dl>
        ${Object.entries(keys).map(
          ([key, effect]) =>
            html`<dt>${key}</dt>
              <dd>${effect}</dd>`,
        )}
      </dl>
    </div>`;
  }

  private showProgress() {
    const slider = this.element?.querySelector('input');
    const time = this.element?.querySelector('.time');
    const { onRoute, speed } = this.player;
    if (!slider || !time || !onRoute) return;

    const { distance, track } = onRoute;
    const told = [distance, track.length]
      .map((meters) => clock(meters / metersPerSecond(speed)))
      .join(' / ');

    if (!this.isScrubbing) slider.valueAsNumber = (distance / track.length) * SLIDER_STEPS;
    if (time.textContent !== told) time.textContent = slider.ariaValueText = told;
  }

  private readonly attach = (element?: Element) => {
    this.element = element;
    this.listening?.abort();
    if (!element) return;

    this.listening = new AbortController();
    listenToKeys(this.ui().root, this.player, this.send, this.listening.signal);
  };
}
