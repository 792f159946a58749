import * as v from 'valibot';
import { KasugaiError } from '../../errors.ts';
import type { FreeFlight } from '../../fly/free-flight.ts';
import { SettingsSchema } from '../../fly/route.ts';
import { MIN_HEIGHT } from '../../project/camera.ts';
import type { FlySettings } from '../../project/fly-settings.ts';
import type { ToolContext } from '../tool.ts';

type Args = Partial<FlySettings> & { name?: string | number; agl?: number };

/** A free flight's height and pitch are the camera's own, so the camera moves. */
async function configureFree(free: FreeFlight, args: Args, context: ToolContext) {
  const { display, ground, signal } = context;
  const { speed = free.speed, height = args.agl, pitch } = v.parse(SettingsSchema, args);
  const { pose } = display.view;

  free.speed = speed;
  (await context.flying()).player.setStatus('away');
  if ((height ?? pitch) === undefined) return { speed };

  const [under] = await ground.heights([pose], { signal });
  const above = Math.max(MIN_HEIGHT, height ?? pose.height - under!);

  await context.fly({ ...pose, height: under! + above, pitch: pitch ?? pose.pitch });

  return { speed, height: above, pitch: display.view.pose.pitch };
}

export async function configure(args: Args, context: ToolContext) {
  const flying = await context.flying();
  const { routes, player } = flying;
  if (player.free && args.name === undefined) return configureFree(player.free, args, context);

  // The user's calls with no name come from the player and its keys.
  const isPresent = player.status === 'playing' || context.caller === 'user' || !routes.selected;
  const present = isPresent ? player.onRoute?.key : undefined;
  const listed = args.name === undefined ? routes.withKey(present) : routes.find(args.name);
  if (!listed) {
    throw new KasugaiError('notFound', {
      en: 'No route is being flown or selected. Give a name from listFlyPaths.',
      ja: '設定するルートを選んでください。',
    });
  }

  const { key, name } = listed;
  const settings = v.parse(SettingsSchema, args);
  let note;

  if (args.agl !== undefined && settings.height === undefined) {
    const { origin, isAbsolute } = await routes.read(listed, context.signal);

    settings.height = args.agl - (origin.agl ?? 0);
    if (isAbsolute && origin.agl === undefined)
      note = 'This route has its own altitudes, so agl was added to them.';
  }
  context.signal.throwIfAborted();

  const reverse = await routes.change(key, settings);

  // Keys and sliders would fill the history.
  if (context.caller !== 'user') context.onUndo(reverse);
  await flying.followed;

  return { name, ...routes.withKey(key)?.settings, ...(note && { note }) };
}
