import type { Position } from '../data/contract.ts';
import { toVector, type Point, type Vector } from '../ellipsoid.ts';
import { isInSight, type Relief } from '../project/relief.ts';

const SLICE_MS = 3;
const PAUSE_MS = 8;
const SIGHT_SAMPLES = 20;
/** Of its distance. A pin is about this tall, and shows over a bump that hides its foot. */
const PIN_HEIGHT = 0.01;
/** The sine of an angle. Seen from more steeply above, a place is not behind anything. */
const STEEP = 0.75;
/** Mixes a latitude and a longitude into a key. Irrational, so that places on a grid keep apart. */
const STRIDE = 1000 * Math.PI;

/** Where a marker stands. */
export interface Foot extends Point {
  vector: Vector;
  /** Behind a mountain. */
  isHidden: boolean;
}

/**
 * Keeps places standing on the ground, and knows which of them it hides. Thousands take longer than
 * a frame, so they are gone through a slice at a time, and what is known outlives each list of them.
 */
export class Footing {
  private known = new Map<number, Foot>();
  private feet: Foot[] = [];
  private next = 0;
  private left = 0;
  private hasChanged = false;
  private timer?: number;

  /** `eye` gives nothing while the ground hides nothing. `changed` is called outside any frame. */
  constructor(
    private readonly ground: Relief,
    private readonly eye: () => Point | undefined,
    private readonly changed: () => void,
  ) {}

  get isWaiting(): boolean {
    return this.timer !== undefined;
  }

  /** Replaces the places. */
  stand(places: readonly Position[]): Foot[] {
    const before = this.known;

    this.known = new Map();
    const feet = places.map(({ latitude, longitude }) => {
      const key = latitude * STRIDE + longitude;
      const foot = this.known.get(key) ?? before.get(key) ?? this.footAt({ latitude, longitude });

      this.known.set(key, foot);

      return foot;
    });
    this.feet = [...this.known.values()];

    return feet;
  }

  /** Call when the camera, the ground or the places may have changed. A few are put right at once. */
  review(): void {
    const isLevel = this.ground.isFlat && this.feet.every((foot) => !foot.height && !foot.isHidden);

    this.left = isLevel ? 0 : this.feet.length;
    this.work();
    this.hasChanged = false;
  }

  private footAt(place: Position): Foot {
    const height = this.ground.knownHeight(place);

    return { ...place, height, vector: toVector(place, height), isHidden: false };
  }

  private work() {
    const until = performance.now() + SLICE_MS;
    const eye = this.left > 0 && !this.ground.isFlat ? this.eye() : undefined;
    const viewer = eye && { ...eye, vector: toVector(eye, eye.height) };

    for (this.left = Math.min(this.left, this.feet.length); this.left > 0; this.left--) {
      if (performance.now() > until) break;

      this.next = (this.next + 1) % this.feet.length;
      this.check(this.feet[this.next]!, viewer);
    }

    clearTimeout(this.timer);
    this.timer = this.left > 0 ? window.setTimeout(() => this.resume(), PAUSE_MS) : undefined;
  }

  private resume() {
    this.work();
    if (this.left === 0 && this.hasChanged) this.changed();
  }

  private check(foot: Foot, eye?: Omit<Foot, 'isHidden'>) {
    const height = this.ground.knownHeight(foot);
    const vector = height === foot.height ? foot.vector : toVector(foot, height);
    const range = eye ? Math.hypot(...vector.map((value, axis) => value - eye.vector[axis]!)) : 0;
    const isHidden =
      !!eye &&
      eye.height - height < range * STEEP &&
      !isInSight({ ...foot, height: height + range * PIN_HEIGHT }, eye, this.ground, SIGHT_SAMPLES);

    this.hasChanged ||= height !== foot.height || isHidden !== foot.isHidden;
    Object.assign(foot, { height, vector, isHidden });
  }
}
