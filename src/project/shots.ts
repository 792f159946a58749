/** Where the camera goes to show something, on ground of any shape. */
import type { Bbox, Position } from '../data/contract.ts';
import { eastOf, pointAlong, radians, wrapLongitude, type Point } from '../ellipsoid.ts';
import {
  aligned,
  DEEPEST_DIVE,
  fitting,
  focusOf,
  HORIZON_CLEARANCE,
  lookingAt,
  MAX_HEIGHT,
  MIN_FITTED_HEIGHT,
  MIN_HEIGHT,
  rayOf,
  STRAIGHT_DOWN,
  type Pose,
  type Viewport,
} from './camera.ts';
import { HIGHEST_GROUND, isInSight, type Relief } from './relief.ts';

export interface Stage {
  ground: Relief;
  viewport: Viewport;
  /** The camera may be under the ground. */
  mayDive: boolean;
}

/** A pose that depends on the ground. It is worked out again as the heights that it read arrive. */
export type Shot = (stage: Stage) => Pose;

/** `height` is above the ellipsoid. Without it, the camera is `rise` metres above the place. */
export type Stance = Pick<Pose, 'pitch' | 'heading'> &
  ({ height: number; rise?: number } | { height?: number; rise: number });

/** Nearer than this to the ground, a camera counts as buried. */
const BURIED = 1;
const LIFT = { least: 50, perDepth: 4 };
/** A line of sight clears the ground by this much per metre, so that the target is not seen edge on. */
const SIGHT_MARGIN = 0.03;
const SIGHT_SAMPLES = 64;
const STEEPENING = 5;
/** From higher up, the margin around a fitted box has room for any mountain. */
export const RELIEF_SHOWS_BELOW = 100_000;
const ACROSS_BOX = [-1, -2 / 3, -1 / 3, 0, 1 / 3, 2 / 3, 1];
/** Under the ground nothing is at the centre, so doubling the zoom goes this many metres ahead. */
const DIVING_STEP = 50;
const PATH_SAMPLES = 32;

/**
 * A height that is out of the ground. One deep in it was meant for a flat earth, and is counted from
 * the ground instead; one just under it is only lifted clear.
 */
function unburied(height: number, level: number): number {
  if (height >= level + BURIED) return height;

  return level + Math.max(LIFT.least, Math.min(height, LIFT.perDepth * (level - height)));
}

/** The pose itself, unless it is under the ground where that is not allowed. */
export function placed(pose: Pose): Shot {
  return ({ ground, mayDive }) =>
    mayDive || pose.height > HIGHEST_GROUND
      ? pose
      : { ...pose, height: unburied(pose.height, ground.knownHeight(pose)) };
}

/** The camera itself over a place. */
export function over({ latitude, longitude }: Position, stance: Stance): Shot {
  const { pitch, heading } = stance;

  return (stage) => {
    const height =
      stance.height ?? stage.ground.knownHeight({ latitude, longitude }) + stance.rise!;

    return placed({ latitude, longitude, height, pitch, heading })(stage);
  };
}

/** A place at the centre of the screen. The pitch steepens until no ground is in the way. */
export function aimedAt({ latitude, longitude }: Position, stance: Stance): Shot {
  return ({ ground, mayDive }) => {
    const level = ground.knownHeight({ latitude, longitude });
    const target = { latitude, longitude, height: level };
    const asked = stance.height ?? level + stance.rise!;
    const height = mayDive ? asked : unburied(asked, level);
    const isClear = (pose: Pose) =>
      (height > HIGHEST_GROUND || height >= ground.knownHeight(pose) + BURIED) &&
      isInSight(target, pose, ground, SIGHT_SAMPLES, SIGHT_MARGIN);
    let pose = lookingAt(target, { ...stance, height }, level);
    if (ground.isFlat || height < level) return pose;

    while (pose.pitch > STRAIGHT_DOWN && !isClear(pose)) {
      pose = lookingAt(target, { ...pose, pitch: pose.pitch - STEEPENING }, level);
    }

    return pose;
  };
}

export interface Move extends Partial<Pick<Pose, 'pitch' | 'heading'>> {
  /** 2 halves the height above the place. */
  zoom?: number;
  /** The place to bring to the centre. By default, what is there now. */
  to?: Position;
}

/** Zooms, turns or tilts around the centre of the screen. */
export function moved(from: Pose, { zoom = 1, to, ...turn }: Move): Shot {
  const turned = { ...from, ...turn };

  return (stage) => {
    const { ground } = stage;
    const step = DIVING_STEP * Math.log2(zoom);
    const dived = () => {
      const point = pointAlong(rayOf(from), step);

      return { ...turned, ...point, height: Math.max(DEEPEST_DIVE, point.height) };
    };
    if (stage.mayDive && from.height < HIGHEST_GROUND && from.height < ground.knownHeight(from))
      return dived();

    const focus = focusOf(from, ground);
    // Halving the height would never get through the ground.
    if (stage.mayDive && !to && focus.range < step) return dived();

    const place = to ?? focus;
    const level = ground.knownHeight(place);
    const rise = from.height - (zoom === 1 ? focus.height : level);
    const isOnMountainside =
      !ground.isFlat && rise < focus.range * Math.sin(radians(HORIZON_CLEARANCE));

    // A camera level with the place, or below it, has no height to halve, and goes by its distance.
    if (isOnMountainside) {
      const range = Math.max(MIN_HEIGHT, focus.range / zoom);

      return placed(aligned(turned, { ...place, height: level }, (ray) => pointAlong(ray, range)))(
        stage,
      );
    }

    const height = Math.min(MAX_HEIGHT, level + Math.max(MIN_HEIGHT, rise / zoom));

    return aimedAt(place, { ...turned, height })(stage);
  };
}

/** What a pose looks at, from straight above. */
export function fromAbove(pose: Pose): Shot {
  return (stage) => moved(placed(pose)(stage), { pitch: STRAIGHT_DOWN })(stage);
}

/** All of a box, from above. High ground near its edge needs the most height, as does a `top` of buildings. */
export function framing(bbox: Bbox, top = -Infinity): Shot {
  const [west, south, east, north] = bbox;

  return ({ ground, viewport }) => {
    const pose = fitting(bbox, viewport);
    if (pose.height > RELIEF_SHOWS_BELOW) return pose;
    if (ground.isFlat) return { ...pose, height: pose.height + Math.max(0, top) };

    const needed = (x: number, y: number) =>
      ground.knownHeight({
        longitude: wrapLongitude(west + (eastOf(west, east) * (x + 1)) / 2),
        latitude: south + ((north - south) * (y + 1)) / 2,
      }) + Math.max(MIN_FITTED_HEIGHT, pose.height * Math.max(Math.abs(x), Math.abs(y)));

    return {
      ...pose,
      height: Math.max(
        top + pose.height,
        ...ACROSS_BOX.flatMap((x) => ACROSS_BOX.map((y) => needed(x, y))),
      ),
    };
  };
}

/** The highest ground that a straight flight would run into, if any. */
export function ridgeBetween(from: Point, to: Point, ground: Relief): number | undefined {
  const east = wrapLongitude(to.longitude - from.longitude);
  const ridges = Array.from(
    { length: PATH_SAMPLES - 1 },
    (_, at) => (at + 1) / PATH_SAMPLES,
  ).flatMap((share) => {
    const height = from.height + share * (to.height - from.height);
    if (height > HIGHEST_GROUND) return [];

    const level = ground.knownHeight({
      latitude: from.latitude + share * (to.latitude - from.latitude),
      longitude: wrapLongitude(from.longitude + share * east),
    });

    return level > height ? level : [];
  });

  return ridges.length > 0 ? Math.max(...ridges) : undefined;
}
