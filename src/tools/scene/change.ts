import { atMost, untilAborted } from '../../abort.ts';
import { SLOW_LOAD_MS } from '../../limits.ts';
import { sceneOf, withScene, type SceneSettings } from '../../project/scene.ts';
import type { ToolContext } from '../tool.ts';

const SURFACING_METERS = 50;

/** Resolves with the new settings once they are on screen, without waiting out a flight or slow tiles. */
export async function changeScene(context: ToolContext, settings: Partial<SceneSettings>) {
  context.update(withScene(settings));
  const scene = sceneOf(context.store.state);

  await untilAborted(atMost(SLOW_LOAD_MS, context.display.view.idle()), context.signal);

  return scene;
}

/** Brings a camera that is under the ground back above it. */
export async function surface(context: ToolContext) {
  const { pose } = context.display.view;
  const [ground = 0] = await context.ground.heights([pose], { signal: context.signal });

  if (pose.height < ground) await context.fly({ ...pose, height: ground + SURFACING_METERS });
}
