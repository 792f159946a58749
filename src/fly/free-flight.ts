import type { Ground } from '../layers/ground.ts';
import { MIN_HEIGHT, type Pose } from '../project/camera.ts';
import { HEIGHTS, PITCHES, within } from '../project/fly-settings.ts';
import { metersPerSecond } from './course.ts';
import { travel } from './track.ts';

export type Move = 'forward' | 'back' | 'left' | 'right' | 'up' | 'down' | 'raise' | 'lower';

const TURN_DEGREES_PER_SECOND = 60;
const TILT_DEGREES_PER_SECOND = 30;
const DOUBLINGS_PER_SECOND = 1;
/** Added to the height that doubles, so that the camera also leaves the ground briskly. */
const LIFT_METERS = 10;
const LOOK_AHEAD_SECONDS = [0, 1, 2];

/** A flight with no route. It moves while a key is held, and keeps its height above the ground. */
export class FreeFlight {
  /** For each move, since when it has been held and not flown, in ms. */
  private readonly held = new Map<Move, number>();
  /** The ms for which each was held and let go since the last frame, so that a tap also counts. */
  private readonly owed = new Map<Move, number>();
  private isLoading = false;

  /** `speed`: km/h. */
  constructor(
    public speed: number,
    private readonly ground: Pick<Ground, 'heights' | 'knownHeight'>,
  ) {}

  get isMoving(): boolean {
    return this.held.size + this.owed.size > 0;
  }

  hold(move: Move, isHeld: boolean, now = performance.now()): void {
    const since = this.held.get(move);

    if (since !== undefined) this.owed.set(move, (this.owed.get(move) ?? 0) + now - since);
    if (isHeld) this.held.set(move, now);
    else this.held.delete(move);
  }

  letGo(): void {
    this.held.clear();
    this.owed.clear();
  }

  advance(from: Pose, now = performance.now()): Pose {
    const { owed, ground } = this;

    for (const move of this.held.keys()) this.hold(move, true, now);

    const time = (more: Move, less: Move) => ((owed.get(more) ?? 0) - (owed.get(less) ?? 0)) / 1000;
    const tilt = time('raise', 'lower') * TILT_DEGREES_PER_SECOND;
    const turn = time('right', 'left') * TURN_DEGREES_PER_SECOND;
    const meters = time('forward', 'back') * metersPerSecond(this.speed);
    const to = travel(from, from.heading + turn / 2, meters);
    const above = Math.max(0, from.height - ground.knownHeight(from));
    const growth = 2 ** (time('up', 'down') * DOUBLINGS_PER_SECOND) - 1;
    const climb = Math.min((above + LIFT_METERS) * growth, Math.max(0, HEIGHTS[1] - above));

    owed.clear();
    this.loadAhead(to);

    return {
      ...to,
      heading: to.heading + turn / 2,
      height: ground.knownHeight(to) + Math.max(MIN_HEIGHT, above + climb),
      pitch: within(from.pitch + tilt, PITCHES),
    };
  }

  private loadAhead(pose: Pick<Pose, 'latitude' | 'longitude' | 'heading'>) {
    if (this.isLoading) return;

    const speed = metersPerSecond(this.speed);
    const places = LOOK_AHEAD_SECONDS.map((seconds) => travel(pose, pose.heading, speed * seconds));

    this.isLoading = true;
    void this.ground.heights(places, { spacing: speed / 10 }).then(() => (this.isLoading = false));
  }
}
