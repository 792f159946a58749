import type { Display } from '../layers/display.ts';
import type { Rider } from '../layers/view.ts';
import type { Pose } from '../project/camera.ts';
import { within, type FlySettings } from '../project/fly-settings.ts';
import { FreeFlight, type Move } from './free-flight.ts';
import { RouteFlight } from './route-flight.ts';

/** A map that cannot draw has no frames, and its camera is moved this often. */
const BLIND_STEP_MS = 100;
/** Layers that load by the view are told where the camera is after this many such steps. */
const STEPS_PER_FOLLOW = 20;

/**
 * The one flight of a map, and whether it has the camera. Fires `change`, and `progress` for each
 * step along a route.
 */
export class Player extends EventTarget implements Rider {
  flight?: RouteFlight | FreeFlight;
  /** `away`: something else has moved the camera since, or the route has ended. */
  status: 'playing' | 'paused' | 'away' = 'away';
  private start = new AbortController();
  private timer?: ReturnType<typeof setInterval>;

  constructor(private readonly display: Display) {
    super();

    display.ground.addEventListener('change', () => {
      this.onRoute?.replan();
      void this.showPlace();
    });
  }

  get onRoute(): RouteFlight | undefined {
    return this.flight instanceof RouteFlight ? this.flight : undefined;
  }

  get free(): FreeFlight | undefined {
    return this.flight instanceof FreeFlight ? this.flight : undefined;
  }

  /** km/h. */
  get speed(): number {
    return this.free?.speed ?? this.onRoute?.settings.speed ?? 0;
  }

  get isMoving(): boolean {
    return this.status === 'playing' || !!this.free?.isMoving;
  }

  get isEndless(): boolean {
    return this.status === 'playing' && !!this.onRoute?.settings.loop;
  }

  /** For a flight that is being prepared. It aborts when another is asked for, or a stop or pause. */
  claim(): AbortSignal {
    this.start.abort();

    return (this.start = new AbortController()).signal;
  }

  /** Puts a flight in place of the last; with none, ends that. It does not move the camera. */
  open(flight?: RouteFlight | FreeFlight, status: Player['status'] = 'away'): void {
    this.flight = flight;
    this.setStatus(status);
  }

  setStatus(status: Player['status']): void {
    this.status = status;
    this.changed();
  }

  stop(): void {
    this.claim();
    this.open();
  }

  yieldCamera(): void {
    if (this.status === 'away' && !this.isMoving) return;

    this.free?.letGo();
    this.setStatus('away');
  }

  hold(move: Move, isHeld: boolean): void {
    const wasMoving = this.isMoving;

    this.free?.hold(move, isHeld);
    if (this.isMoving !== wasMoving) this.changed();
  }

  lookAside(degrees: number): void {
    this.onRoute?.lookAside(degrees);
    void this.showPlace();
  }

  async configure(settings: FlySettings): Promise<void> {
    this.onRoute?.replan(settings);
    this.changed();
    await this.showPlace();
  }

  async seek(flight: RouteFlight, meters: number): Promise<void> {
    flight.distance = within(meters, [0, flight.track.length]);
    if (this.status === 'away') this.setStatus('paused');
    await this.showPlace(true);
  }

  advance(seconds: number): Pose | undefined {
    const pose = this.free?.advance(this.display.view.pose) ?? this.onRoute?.advance(seconds);

    this.dispatchEvent(new Event('progress'));
    if (pose && (this.onRoute?.isAtEnd ?? !this.isMoving)) this.setStatus('away');

    return pose;
  }

  /** Puts a paused flight's camera where it belongs. A playing one gets there by itself, unless it `jumps`. */
  private async showPlace(jumps = false) {
    const flight = this.onRoute;
    const isWanted = () => this.status === 'paused' || (jumps && this.status === 'playing');
    if (!flight || !isWanted()) return;

    const pose = await flight.settle();
    if (flight !== this.flight || !isWanted()) return;

    await this.display.view.flyTo(pose, 0);
    this.dispatchEvent(new Event('progress'));
  }

  private changed() {
    let [steps, last] = [0, performance.now()];
    const step = () => {
      const since = last;

      last = performance.now();
      this.step(++steps, (last - since) / 1000);
    };

    clearInterval(this.timer);
    if (this.isMoving) this.timer = setInterval(step, BLIND_STEP_MS);
    this.display.setRider(this.flight && this);
    this.dispatchEvent(new Event('change'));
  }

  private step(count: number, seconds: number) {
    const { display } = this;

    if (!display.view.abilities.has('draw')) {
      const pose = this.advance(seconds);

      if (pose) void display.view.flyTo(pose, 0);
    } else if (count % STEPS_PER_FOLLOW === 0) {
      display.followCamera();
    }
  }
}
