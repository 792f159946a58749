import type { Bbox } from '../data/contract.ts';
import { covers } from '../ellipsoid.ts';
import { fitting, STRAIGHT_DOWN } from '../project/camera.ts';
import { footprintOf } from '../project/footprint.ts';
import type { ToolContext } from './tool.ts';

/** Seen from this many times as high as they need, features are too small to count as in view. */
const TOO_FAR = 30;

/** Flies to a box unless it is well seen. A footprint tells what is seen only from straight above, north up. */
export async function reveal(bbox: Bbox, context: ToolContext) {
  const { pose, viewport } = context.display.view;
  const fitted = fitting(bbox, viewport);
  const isPlain = Math.round(pose.pitch) === STRAIGHT_DOWN && Math.round(pose.heading) % 360 === 0;
  const isSeen =
    isPlain && covers(footprintOf(pose, viewport), bbox) && pose.height < fitted.height * TOO_FAR;

  // What was to be seen stands, even if the user takes the camera on the way.
  if (!isSeen) await context.fly(fitted).catch(() => context.signal.throwIfAborted());
}
