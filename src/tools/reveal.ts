import type { Bbox } from '../data/contract.ts';
import { covers } from '../ellipsoid.ts';
import { fitting, focusOf, STRAIGHT_DOWN } from '../project/camera.ts';
import { footprintOf } from '../project/footprint.ts';
import { framing } from '../project/shots.ts';
import type { ToolContext } from './tool.ts';

/** Seen from this many times as high as they need, features are too small to count as in view. */
const TOO_FAR = 30;

/** Flies to a box unless it is well seen. A footprint tells what is seen only from straight above, north up. */
export async function reveal(bbox: Bbox, context: ToolContext) {
  const { pose, viewport } = context.display.view;
  const { ground } = context;
  const isPlain = Math.round(pose.pitch) === STRAIGHT_DOWN && Math.round(pose.heading) % 360 === 0;
  const isSeen =
    isPlain &&
    covers(footprintOf(pose, viewport, ground), bbox) &&
    focusOf(pose, ground).range < fitting(bbox, viewport).height * TOO_FAR;

  // What was to be seen stands, even if the user takes the camera on the way.
  if (!isSeen) await context.fly(framing(bbox)).catch(() => context.signal.throwIfAborted());
}
