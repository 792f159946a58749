import { atMost, untilAborted } from '../../abort.ts';
import { SLOW_LOAD_MS } from '../../limits.ts';
import { sceneOf, withScene, type SceneSettings } from '../../project/scene.ts';
import type { ToolContext } from '../tool.ts';

/** Resolves with the new settings once they are on screen, without waiting out a flight or slow tiles. */
export async function changeScene(context: ToolContext, settings: Partial<SceneSettings>) {
  context.update(withScene(settings));
  const scene = sceneOf(context.store.state);

  await untilAborted(atMost(SLOW_LOAD_MS, context.display.view.idle()), context.signal);

  return scene;
}
