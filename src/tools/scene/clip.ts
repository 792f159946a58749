/** Where a cross-section's plane goes. */
import type { Position } from '../../data/contract.ts';
import { degrees, EQUATORIAL_RADIUS, radians, wrapLongitude } from '../../ellipsoid.ts';
import { focusOf } from '../../project/camera.ts';
import type { Clip } from '../../project/scene.ts';
import type { ToolContext } from '../tool.ts';
import { changeScene } from './change.ts';

interface Cut {
  type: Clip['type'] | 'clear';
  through?: 'camera' | 'center';
  offset?: number;
}

const KEPT_SIDES = { ns: ['east', 'west'], ew: ['north', 'south'], h: ['above', 'below'] };
/** Where the ground is looked at for a level cut: shares of the distance to it, from the centre. */
const SURVEY = [-0.3, -0.15, 0, 0.15, 0.3];
/** On level ground, a level cut goes through the buildings, and stays clear of its own red edge. */
const LIFT = { least: 6, perMeterOfRange: 0.01 };
/** A camera this close to the plane is on neither side. */
const ON_PLANE_METERS = 1;

const DEGREES_PER_METER = degrees(1 / EQUATORIAL_RADIUS);

function moved({ latitude, longitude }: Position, east: number, north: number): Position {
  return {
    latitude: Math.max(-90, Math.min(90, latitude + north * DEGREES_PER_METER)),
    longitude: wrapLongitude(longitude + (east * DEGREES_PER_METER) / Math.cos(radians(latitude))),
  };
}

function shifted(clip: Clip, meters: number): Clip {
  const along = (type: Clip['type']) => (clip.type === type ? meters : 0);

  return { ...clip, ...moved(clip, along('ns'), along('ew')), height: clip.height + along('h') };
}

/** Halfway up the ground around a place, so that a hill loses its top and a valley stays. */
async function levelAt(center: Position & { range: number }, { ground, signal }: ToolContext) {
  const { range } = center;
  const places = SURVEY.flatMap((east) =>
    SURVEY.map((north) => moved(center, east * range, north * range)),
  );
  const heights = await ground.heights(places, { spacing: range * LIFT.perMeterOfRange, signal });
  const middle = (Math.min(...heights) + Math.max(...heights)) / 2;

  return middle + Math.max(LIFT.least, range * LIFT.perMeterOfRange);
}

async function planeFor(type: Clip['type'], { through, offset = 0 }: Cut, context: ToolContext) {
  const { pose } = context.display.view;
  const at = ({ latitude, longitude }: Position, height: number) =>
    shifted({ type, latitude, longitude, height }, offset);
  if (through !== 'center') return at(pose, pose.height);

  const center = focusOf(pose, context.ground);
  const clip = at(center, type === 'h' ? await levelAt(center, context) : center.height);
  const isCameraOnKeptSide = {
    ns: wrapLongitude(pose.longitude - clip.longitude) > ON_PLANE_METERS * DEGREES_PER_METER,
    ew: pose.latitude - clip.latitude > ON_PLANE_METERS * DEGREES_PER_METER,
    h: true,
  };

  return { ...clip, isReversed: isCameraOnKeptSide[type] };
}

export async function cut(args: Cut, context: ToolContext) {
  const clip = args.type === 'clear' ? undefined : await planeFor(args.type, args, context);

  await changeScene(context, { clip });
  if (!clip) return { clip: null };

  const { isReversed = false, ...plane } = clip;

  return { clip: { ...plane, keeps: KEPT_SIDES[clip.type][+isReversed] } };
}
