import { getTimes } from 'suncalc';
import { centerOf } from '../../project/camera.ts';
import { sunAt } from '../../project/sun.ts';
import type { ToolContext } from '../tool.ts';
import { changeScene } from './change.ts';
import { printTime, readTime, zoneAt } from './local-time.ts';

const CLEARING = /^(clear|none|off|reset|解除)$/i;

const tenths = (degrees: number) => Math.round(degrees * 10) / 10;

export async function showTime(
  text: string,
  context: ToolContext,
): Promise<{ time: string | null } & Record<string, unknown>> {
  if (CLEARING.test(text)) {
    await changeScene(context, { time: undefined, lighting: false, shadows: false });

    return { time: null };
  }

  const place = centerOf(context.display.view.pose, context.ground);
  const timeZone = zoneAt(place);
  const time = readTime(text, timeZone);
  const { elevation, azimuth } = sunAt(place, time);
  const noon = new Date(readTime(time.split('T')[0]!, timeZone));
  const { sunrise, sunset } = getTimes(noon, place.latitude, place.longitude);

  await changeScene(context, { time, lighting: true, shadows: true });

  return {
    time,
    timeZone,
    sun: { elevation: tenths(elevation), azimuth: tenths(azimuth) },
    sunrise: sunrise && printTime(sunrise, timeZone),
    sunset: sunset && printTime(sunset, timeZone),
    ...(elevation <= 0 && { note: 'The sun is below the horizon, so nothing casts a shadow.' }),
  };
}
