/** How a route is flown, and the `fly_geojson:` line that declares one. */
import { clamp } from '../clamp.ts';
import { invalidData } from '../errors.ts';
import type { Declaration } from './kasc.ts';
import type { OptionReader } from './option-reader.ts';
import { resolvePath } from './paths.ts';

export interface FlySettings {
  /** km/h over the ground. */
  speed: number;
  /** Metres added to the route's own heights. */
  height: number;
  pitch: number;
  loop: boolean;
  /** `camera` rides the line; `center` trails it, with the line's point in the middle of the screen. */
  view: 'camera' | 'center';
}

export interface FlyLine {
  name: string;
  /** A file, or the name of a route that is stored in the browser. */
  target: { url: string; viaProxy?: boolean } | { stored: string };
  settings: FlySettings;
}

export const SPEEDS = [0.1, 100_000] as const;
export const HEIGHTS = [-1_000_000, 1_000_000] as const;
export const PITCHES = [-85, 0] as const;
export const DEFAULT_SETTINGS: FlySettings = {
  speed: 30,
  height: 0,
  pitch: -10,
  loop: false,
  view: 'camera',
};

export const within = (value: number, [min, max]: readonly [number, number]) =>
  clamp(value, min, max);

export function viewNamed(name: string): FlySettings['view'] | undefined {
  if (/^(center|chase|follow|3rd|third)$/i.test(name)) return 'center';

  return /^camera$/i.test(name) ? 'camera' : undefined;
}

/** Of the lines with one target only the last counts, and that one may be `off`. */
export function withFlyLine(
  lines: FlyLine[],
  { title: name, values: [path], on }: Declaration,
  read: OptionReader,
  baseUrl: string,
): FlyLine[] {
  if (!name || !path) {
    throw invalidData(
      'Write "fly_geojson: name | URL".',
      '「fly_geojson: 名前 | URL」の順に書いてください。',
    );
  }

  const stored = /^route:(.+)/i.exec(path)?.[1];
  const target = stored
    ? { stored: stored.replace(/(%[\da-f]{2})+/gi, decodeURIComponent) }
    : { url: resolvePath(path, baseUrl), viaProxy: read.flag('proxy') };
  const views = { en: 'camera or center', ja: 'camera か center' };
  const settings = {
    speed: read.number(['speed', 's'], ...SPEEDS) ?? DEFAULT_SETTINGS.speed,
    height: read.number(['height', 'h'], ...HEIGHTS) ?? DEFAULT_SETTINGS.height,
    pitch: within(read.number(['pitch', 'p'], -90, 90) ?? DEFAULT_SETTINGS.pitch, PITCHES),
    loop: read.flag('loop') ?? read.flag('l') ?? DEFAULT_SETTINGS.loop,
    view: read.read(['view', 'v'], views, viewNamed) ?? DEFAULT_SETTINGS.view,
  };
  const others = lines.filter((line) => keyOf(line) !== keyOf({ target }));

  return on ? [...others, { name, target, settings }] : others;
}

/** Names a line by what it points at, so that it outlives a change of title. */
export const keyOf = ({ target }: Pick<FlyLine, 'target'>) =>
  'url' in target ? `url ${target.url}` : `route ${target.stored}`;
