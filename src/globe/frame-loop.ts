import type { PerspectiveFrustum } from 'cesium';
import type { Scene } from './cesium.ts';

const MAX_PIXEL_RATIO = 2;
/** Inertia may leave the camera still for a frame before it moves on. */
const QUIET_FRAMES = 3;
/** While only the network or a worker is at work, a frame this often keeps Cesium's queue moving. */
const WAITING_FRAME_MS = 250;
/** A background tab's timers are slow, and may leave a picture unfinished for good. */
const UNSEEN_DRAWING_MS = 30_000;
/** A camera on a ride may never have all its tiles, so it is given this long for them. */
const RIDING_WAIT_MS = 2_000;
const INPUT_EVENTS = ['pointerdown', 'pointermove', 'pointerup', 'wheel'];

interface Waiter {
  resolve(): void;
  since: number;
  untilLanded: boolean;
}

export interface LoopClient {
  /** Something needs every frame, such as a flight. */
  isAnimating(): boolean;
  /** Tiles or markers have been asked for and have not come. */
  isWaiting(): boolean;
  beforeFrame(): void;
  /** Nothing more is being drawn. */
  rested(): void;
  hidden(): void;
}

/**
 * Cesium keeps the height that a coarse tile once gave the ground under a camera at rest. A low
 * camera is then taken to be underground, and has no sky.
 */
function initializeFrame(scene: Scene & { initializeFrame?(): void }) {
  const wasUnderground = scene.cameraUnderground;

  Object.assign(scene, { _globeHeightDirty: true }).initializeFrame!();
  if (scene.cameraUnderground !== wasUnderground) scene.requestRender();
}

/** Runs animation frames only while there is something to draw, and keeps the canvas sized. */
export class FrameLoop {
  /** Set while a rider moves the camera, which may be for minutes or for good. */
  ride?: { readonly isEndless: boolean };
  /** Since the frame before this one. Time for which the map was hidden does not count. */
  elapsedSeconds = 0;
  private lastTick?: number;
  private frame?: number;
  private quiet = 0;
  private lastDrawn = 0;
  private dirty = true;
  private inViewport = true;
  private readonly waiters = new Set<Waiter>();
  private nudge?: () => void;

  constructor(
    private readonly scene: Scene,
    private readonly client: LoopClient,
    private readonly signal: AbortSignal,
  ) {
    const { canvas } = scene;
    const sizes = new ResizeObserver(() => this.wake());
    const intersections = new IntersectionObserver((entries) => {
      this.inViewport = entries.at(-1)!.isIntersecting;
      this.wake();
    });

    sizes.observe(canvas);
    intersections.observe(canvas);
    scene.postRender.addEventListener(() => {
      this.quiet = 0;
      this.lastDrawn = performance.now();
    });
    for (const type of INPUT_EVENTS) {
      canvas.addEventListener(type, () => this.wake(), { signal, passive: true });
    }
    document.addEventListener('visibilitychange', () => this.wake(), { signal });
    signal.addEventListener('abort', () => {
      sizes.disconnect();
      intersections.disconnect();
      this.wake();
    });
    this.resize();
  }

  /** Browsers give no frames to a hidden tab, nor to an iframe that is scrolled out of sight. */
  get isHidden(): boolean {
    const { clientWidth, clientHeight } = this.scene.canvas;

    return document.hidden || !clientWidth || !clientHeight || (!this.inViewport && window !== top);
  }

  /** Draws again. */
  invalidate(): void {
    if (this.signal.aborted) return;

    this.scene.requestRender();
    this.wake();
  }

  /** Resolves when all is drawn, or when nothing can be seen. Only `untilLanded` sits out a ride. */
  idle(untilLanded = false): Promise<void> {
    return new Promise((resolve) => {
      this.waiters.add({ resolve, since: performance.now(), untilLanded });
      this.wake();
    });
  }

  /** Like `idle`, but draws a map that gets no animation frames. False if the picture is unfinished. */
  async finish(): Promise<boolean> {
    const { canvas } = this.scene;

    await this.idle();
    const deadline = performance.now() + UNSEEN_DRAWING_MS;
    const canDraw = () => !this.signal.aborted && canvas.clientWidth * canvas.clientHeight > 0;

    while (canDraw() && performance.now() < deadline) {
      if (!this.step()) return canDraw();
      // A ride in sight has had its wait. One out of sight stands still, so its tiles do come.
      if (this.ride && !(this.isHidden && this.client.isWaiting())) return true;

      await this.pause();
    }

    return false;
  }

  /** Lets Cesium look for a change, such as the camera's. */
  wake(): void {
    this.quiet = 0;
    this.dirty = true;
    this.nudge?.();

    if (this.signal.aborted || this.isHidden) {
      cancelAnimationFrame(this.frame ?? 0);
      this.frame = this.lastTick = undefined;
      if (!this.signal.aborted) this.client.hidden();
      this.release();
    } else {
      this.frame ??= requestAnimationFrame((time) => this.tick(time));
    }
  }

  private release(isDone: (waiter: Waiter) => boolean = () => true) {
    for (const waiter of [...this.waiters].filter(isDone)) {
      this.waiters.delete(waiter);
      waiter.resolve();
    }
  }

  private resize() {
    const { scene } = this;
    const { canvas } = scene;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.round(canvas.clientWidth * ratio);
    const height = Math.round(canvas.clientHeight * ratio);
    if (!width || !height) return;

    (scene.camera.frustum as PerspectiveFrustum).aspectRatio = width / height;
    Object.assign(scene, { pixelRatio: ratio });
    if (canvas.width === width && canvas.height === height) return;

    Object.assign(canvas, { width, height });
    scene.requestRender();
  }

  /** Until there may be more to draw. A message, unlike a timer, is prompt in a background tab. */
  private pause(): Promise<unknown> {
    return new Promise<unknown>((resolve) => {
      const { port1, port2 } = new MessageChannel();

      port1.onmessage = resolve;
      this.nudge = () => port2.postMessage(null);
      setTimeout(resolve, WAITING_FRAME_MS);
      if (!this.client.isWaiting()) this.nudge();
    }).finally(() => (this.nudge = undefined));
  }

  private tick(time: number) {
    this.frame = undefined;
    if (this.isHidden) return this.wake();

    this.elapsedSeconds = (time - (this.lastTick ?? time)) / 1000;
    this.lastTick = time;

    const isBusy = this.step();
    const { ride, client } = this;

    this.elapsedSeconds = 0;
    if (!isBusy) return this.release();

    this.frame ??= requestAnimationFrame((next) => this.tick(next));
    if (!ride) return;

    this.release(
      ({ since, untilLanded }) =>
        (ride.isEndless || !untilLanded) && (!client.isWaiting() || time - since > RIDING_WAIT_MS),
    );
  }

  /** Draws one frame. True if more are needed. */
  private step(): boolean {
    const { scene, client } = this;
    // Cesium would redraw the same picture at full rate for as long as a tile is on its way.
    const canSkip =
      !this.dirty &&
      !client.isAnimating() &&
      client.isWaiting() &&
      performance.now() - this.lastDrawn < WAITING_FRAME_MS;

    if (!canSkip) {
      this.dirty = false;
      this.quiet++;
      this.resize();
      initializeFrame(scene);
      client.beforeFrame();
      scene.render();
    }
    if (this.signal.aborted) return false;

    const isBusy = () => this.quiet < QUIET_FRAMES || client.isAnimating() || client.isWaiting();
    // Cesium asks for no frame while its queue of tiles keeps its length, as when a worker has one.
    if (!isBusy() && !scene.globe.tilesLoaded) {
      scene.requestRender();
      this.quiet = 0;
    }
    if (!isBusy()) client.rested();

    return isBusy();
  }
}
