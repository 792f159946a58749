import { atMost, untilAborted } from '../abort.ts';
import type { Position } from '../data/contract.ts';
import { chord, wrapLongitude } from '../ellipsoid.ts';
import { centerOf, STRAIGHT_DOWN, type Pose } from '../project/camera.ts';
import { footprintOf, scaleOf } from '../project/footprint.ts';
import type { Relief } from '../project/relief.ts';
import { sceneOf } from '../project/scene.ts';
import { placed, RELIEF_SHOWS_BELOW, ridgeBetween, type Shot } from '../project/shots.ts';
import type { Store } from '../project/store.ts';
import type { Ground } from './ground.ts';
import { survey } from './survey.ts';
import type { View } from './view.ts';

/** How long heights are waited for. A flight of under a second answers a button, and waits less. */
const PATIENCE_MS = { flight: 2000, nudge: 200 };
/** In metres. */
const SAME_PLACE = 0.5;

const isSame = (a: Pose, b: Pose) =>
  Math.hypot(
    chord(a, b),
    a.height - b.height,
    a.pitch - b.pitch,
    wrapLongitude(a.heading - b.heading),
  ) < SAME_PLACE;

/** Moves the camera with regard to the ground, whose heights may come late or never. */
export class Pilot {
  private flights = 0;
  private flying: Promise<unknown> = Promise.resolve();
  private readonly work = new Set<Promise<unknown>>();

  constructor(
    private readonly store: Store,
    private readonly ground: Ground,
    private readonly display: { readonly view: View },
  ) {
    let mayDive = this.mayDive;

    ground.addEventListener('change', () => void this.surface());
    store.addEventListener('change', () => {
      if (mayDive && !this.mayDive) void this.surface();
      mayDive = this.mayDive;
    });
  }

  /** Heights are on their way that may move the camera, or change what it is known to see. */
  get isBusy(): boolean {
    return this.work.size > 0;
  }

  async settled(): Promise<void> {
    while (this.isBusy) await Promise.allSettled(this.work);
  }

  /** The ground at the centre of the screen, once its heights are in. */
  async center(): Promise<Position> {
    const { pose } = this.display.view;

    await this.patiently(survey(this.ground, (ground) => centerOf(pose, ground)));

    return centerOf(pose, this.ground);
  }

  /** Fetches the heights that are in view, and then calls `known` unless the camera has moved on. */
  lookAround(known: () => void): void {
    const { pose, viewport } = this.display.view;
    if (this.ground.isFlat || pose.height > RELIEF_SHOWS_BELOW) return;

    const surveys = [scaleOf, footprintOf].map((reckon) =>
      survey(this.ground, (ground) => reckon(pose, viewport, ground)),
    );

    void this.track(
      Promise.all(surveys).then(() => isSame(pose, this.display.view.pose) && known()),
    );
  }

  /**
   * False if something else took the camera first. Where the heights are late, the flight goes by
   * what is known, and is corrected when they come unless the camera has been moved since.
   */
  fly(course: Pose | Shot, seconds?: number, signal?: AbortSignal): Promise<boolean> {
    const shot = typeof course === 'function' ? course : placed(course);

    return (this.flying = this.follow(shot, seconds, signal));
  }

  /** Jumps at once, so that no other view is loaded first, and again when the heights are in. */
  async open(shot: Shot): Promise<void> {
    const pose = this.poseOf(shot);

    this.flights++;
    await this.go(pose, 0);
    await this.patiently(this.track(this.correct(pose, shot, 0)));
  }

  /** Lifts a camera that is under the ground and may not be. */
  surface(): Promise<void> {
    const lift = async () => {
      await this.flying;

      const { pose } = this.display.view;

      await this.correct(pose, placed(pose), 0);
    };

    return this.patiently(this.track(lift()));
  }

  private get mayDive(): boolean {
    return sceneOf(this.store.state).dive;
  }

  private poseOf(shot: Shot, ground: Relief = this.ground): Pose {
    return shot({ ground, viewport: this.display.view.viewport, mayDive: this.mayDive });
  }

  private async follow(shot: Shot, seconds?: number, signal?: AbortSignal): Promise<boolean> {
    const flight = ++this.flights;
    const held: Shot = (stage) => ({
      ...shot(stage),
      ...(this.store.state.flat && { pitch: STRAIGHT_DOWN }),
    });

    if (this.ground.status === 'failed') this.ground.approach(centerOf(this.poseOf(held)));
    if (this.ground.isFlat) return this.go(this.poseOf(held), seconds, signal);

    const { pose: from, abilities } = this.display.view;
    const guess = this.poseOf(held);
    const isSeen = seconds !== 0 && abilities.has('draw');
    const heights = this.patiently(
      Promise.all([
        survey(this.ground, (ground) => this.poseOf(held, ground)),
        isSeen && survey(this.ground, (ground) => ridgeBetween(from, guess, ground)),
      ]),
      seconds && seconds < 1 ? PATIENCE_MS.nudge : PATIENCE_MS.flight,
    );

    await this.track(signal ? untilAborted(heights, signal).catch(() => {}) : heights);
    if (flight !== this.flights || signal?.aborted) return false;

    const pose = this.poseOf(held);
    const arrived = await this.go(pose, seconds, signal);
    if (arrived) void this.track(this.correct(pose, held, seconds === 0 ? 0 : undefined));

    return arrived;
  }

  private async correct(from: Pose, shot: Shot, seconds?: number) {
    const { flights } = this;
    const { pose: resting } = this.display.view;
    const pose = await survey(this.ground, (ground) => this.poseOf(shot, ground));
    const isUntouched = flights === this.flights && isSame(resting, this.display.view.pose);

    if (isUntouched && !isSame(from, pose)) await this.go(pose, seconds);
  }

  /** A flight outlives a change of view. */
  private async go(pose: Pose, seconds?: number, signal?: AbortSignal): Promise<boolean> {
    const { display } = this;
    const { view } = display;
    const arrived = await view.flyTo(pose, seconds, signal);

    return arrived || (view !== display.view && !signal?.aborted && display.view.flyTo(pose, 0));
  }

  private patiently(work: Promise<unknown>, milliseconds = PATIENCE_MS.flight): Promise<void> {
    return atMost(milliseconds, work.then());
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.work.add(work);

    return work.finally(() => this.work.delete(work));
  }
}
