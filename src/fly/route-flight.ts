import { wrapLongitude } from '../ellipsoid.ts';
import type { Ground } from '../layers/ground.ts';
import { MIN_HEIGHT, type Pose } from '../project/camera.ts';
import { within, type FlySettings } from '../project/fly-settings.ts';
import { Course, metersPerSecond } from './course.ts';
import type { Route } from './route.ts';
import { Track } from './track.ts';

const GLIDE_SECONDS = 0.7;

/** A pose with `share` of the difference between two others added. */
function shifted(pose: Pose, from: Pose, to: Pose, share: number): Pose {
  const by = (key: keyof Pose) => to[key] - from[key];

  return {
    latitude: within(pose.latitude + by('latitude') * share, [-90, 90]),
    longitude: wrapLongitude(pose.longitude + wrapLongitude(by('longitude')) * share),
    height: pose.height + by('height') * share,
    pitch: pose.pitch + by('pitch') * share,
    heading: pose.heading + wrapLongitude(by('heading')) * share,
  };
}

/** One flight along a route. Where it is depends on the time flown, and never on the frames. */
export class RouteFlight {
  readonly track: Track;
  /** Metres from the start. */
  distance = 0;
  private course: Course;
  /** Takes the place of `course` once its ground has come. */
  private coming?: Course;
  /** Degrees by which the camera looks to the right of the way. */
  private aside = 0;
  private shown?: Pose;
  /** After a change, the camera glides from where it was onto its new course. */
  private gliding?: { was: Pose; became?: Pose; seconds: number };

  constructor(
    readonly key: string,
    readonly name: string,
    readonly route: Route,
    public settings: FlySettings,
    private readonly ground: Pick<Ground, 'heights' | 'knownHeight' | 'isFlat'>,
  ) {
    this.track = new Track(route.vertices);
    this.course = new Course(route, this.track, settings, ground);
  }

  get isAtEnd(): boolean {
    return !this.settings.loop && this.distance >= this.track.length;
  }

  /** Call when the settings or the ground have changed. */
  replan(settings = this.settings): void {
    this.settings = settings;
    this.coming = new Course(this.route, this.track, settings, this.ground);
  }

  lookAside(degrees: number): void {
    this.aside += degrees;
    this.glide();
  }

  /** Call just after the course, or the place on it, has changed. */
  glide(): void {
    this.gliding = this.shown && { was: this.shown, became: this.poseNow(), seconds: 0 };
  }

  /** The pose at the present distance, once the ground there is known. Nothing is left to glide. */
  async settle(): Promise<Pose> {
    for (;;) {
      this.course = this.coming ?? this.course;
      this.coming = this.gliding = undefined;

      const pose = this.poseNow();
      if (pose) return this.show(pose);

      await this.course.load(this.distance);
    }
  }

  /** Undefined while the ground has not come. The flight waits for it, as a video does for its data. */
  advance(seconds: number): Pose | undefined {
    const { length } = this.track;
    const { speed, loop } = this.settings;
    const further = this.distance + metersPerSecond(speed) * seconds;
    const next = loop ? further % length : Math.min(further, length);

    if (this.coming?.has(this.distance)) {
      [this.course, this.coming] = [this.coming, undefined];
      this.glide();
    }
    if (this.course.has(this.distance)) this.distance = next;
    (this.coming ?? this.course).loadAhead(this.distance);

    const pose = this.poseNow();

    return pose && this.show(this.glided(pose, seconds));
  }

  /** A course is above the ground that it was given. A glide, or finer tiles since, may not be. */
  private show(pose: Pose) {
    const floor = this.ground.knownHeight(pose) + MIN_HEIGHT;

    return (this.shown = { ...pose, height: Math.max(pose.height, floor) });
  }

  private poseNow() {
    const pose = this.course.poseAt(this.distance);

    return pose && { ...pose, heading: pose.heading + this.aside };
  }

  private glided(pose: Pose, seconds: number) {
    const { gliding } = this;
    if (!gliding) return pose;

    gliding.became ??= pose;
    gliding.seconds += seconds;

    const left = this.isAtEnd ? 0 : Math.max(0, 1 - gliding.seconds / GLIDE_SECONDS);

    return shifted(pose, gliding.became, gliding.was, left * left * (3 - 2 * left));
  }
}
