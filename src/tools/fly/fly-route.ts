import { least, median, pairs, range, sum } from 'd3-array';
import * as v from 'valibot';
import type { Position } from '../../data/contract.ts';
import { chord } from '../../ellipsoid.ts';
import { KasugaiError } from '../../errors.ts';
import { metersPerSecond } from '../../fly/course.ts';
import { automatic, SettingsSchema } from '../../fly/route.ts';
import { between, travel } from '../../fly/track.ts';
import type { FlySettings } from '../../project/fly-settings.ts';
import { fold } from '../../text.ts';
import { invalidArguments } from '../define-tool.ts';
import type { ToolContext } from '../tool.ts';
import { begin, PREPARING } from './playing.ts';
import { keep } from './storing.ts';

const MAX_POINTS = 800;
const MAX_LABEL_LENGTH = 90;
const LABEL_DECIMALS = 4;

interface Waypoint extends Partial<Position> {
  query?: string;
  feature?: string;
  name?: string;
  /** Above the ground. */
  height?: number;
}

interface Args extends Partial<FlySettings> {
  waypoints: Waypoint[];
  name?: string;
  agl?: number;
  spacing: number;
  autoplay: boolean;
  provider?: string;
}

type Match = Position & { title: string };

/** Runs a search tool as this caller. Its other matches are no part of the answer. */
async function search(name: string, args: object, near: Position, context: ToolContext) {
  const tool = context.catalog.get(name);

  await context.permit(name, args);
  const found = await tool.run(
    { ...((await tool.parse(args)) as object), near },
    { ...context, note() {} },
  );

  return (found as { results: Match[] }).results;
}

async function locate(
  waypoint: Waypoint,
  near: Position,
  { provider }: Args,
  context: ToolContext,
) {
  const { latitude, longitude, feature, query = feature } = waypoint;
  if (latitude !== undefined && longitude !== undefined) {
    const title = [latitude, longitude].map((value) => +value.toFixed(LABEL_DECIMALS)).join(',');

    return { latitude, longitude, title };
  }

  const features = feature ? await search('vectorSearch', { query: feature }, near, context) : [];
  const all =
    features.length > 0
      ? features
      : await search('searchLocation', { query, provider }, near, context);
  const words = features.length > 0 ? feature! : query!;
  // "Mount Fuji" is not "Mount Fuji Airport", however near that is.
  const named = all.filter(({ title }) => fold(title).endsWith(fold(words)));
  const nearest = least(named.length > 0 ? named : all, (match) => chord(match, near));
  if (nearest) return { ...nearest, title: nearest.title || words };

  throw new KasugaiError('notFound', {
    en: `Nothing was found for the waypoint "${words}". Try another name, or give its latitude and longitude.`,
    ja: `経由地「${words}」が見つかりません。`,
  });
}

/** Each is the match nearest to the one before it; the first, to the camera. */
async function locateAll(args: Args, context: ToolContext) {
  const stops: (Position & { label: string; height?: number })[] = [];
  const vague = args.waypoints.findIndex(
    (one) =>
      !one.query && !one.feature && (one.latitude === undefined || one.longitude === undefined),
  );
  if (vague >= 0) {
    throw invalidArguments('flyRoute', [
      `"waypoints.${vague}" needs latitude and longitude, a query or a feature`,
    ]);
  }

  for (const waypoint of args.waypoints) {
    const near = stops.at(-1) ?? context.display.view.pose;
    const { latitude, longitude, title } = await locate(waypoint, near, args, context);
    const label = (waypoint.name ?? title).slice(0, MAX_LABEL_LENGTH).toWellFormed();

    stops.push({ label, latitude, longitude, height: waypoint.height });
  }

  return stops;
}

export async function flyRoute(args: Args, call: ToolContext) {
  const { routes, player } = await call.flying();
  const { ground } = call;

  if (args.autoplay) await call.permit('playFlyPath', { name: args.name });
  const claim = args.autoplay ? player.claim() : undefined;
  const context = { ...call, signal: AbortSignal.any([call.signal, claim ?? call.signal]) };

  context.task(PREPARING);
  const stops = await locateAll(args, context);
  const legs = pairs(stops, (from, to) => ({ from, to, ...between(from, to) }));
  const length = sum(legs, ({ meters }) => meters);
  const { agl: usual = automatic(length).agl, speed = automatic(length).speed } = args;
  const spacing = Math.max(args.spacing, length / MAX_POINTS);

  const points = legs.flatMap(({ from, to, meters, heading }) => {
    const steps = Math.ceil(meters / spacing);
    const [start, end] = [from.height ?? usual, to.height ?? usual];

    return range(steps).map((step) => ({
      ...(step ? travel(from, heading, (meters * step) / steps) : from),
      height: start + ((end - start) * step) / steps,
    }));
  });
  points.push({ ...stops.at(-1)!, height: stops.at(-1)!.height ?? usual });

  // What "higher" and "lower" start from, so it has to be a height that is flown.
  const isAsAsked = args.agl !== undefined && stops.some(({ height }) => height === undefined);
  const agl = isAsAsked ? usual : median(points, ({ height }) => height)!;
  // Unless all the terrain is there to bake in, the route follows the ground when it is flown.
  const terrainSampled = await ground.sample(points, { spacing, signal: context.signal });
  const vertices = points.flatMap((point) => [
    point.longitude,
    point.latitude,
    point.height + (terrainSampled ? ground.knownHeight(point) : 0),
  ]);
  const waypoints = stops.map(({ label, latitude, longitude }) => ({ label, latitude, longitude }));

  const kept = await keep(
    args.name ?? `${stops[0]!.label}→${stops.at(-1)!.label}`,
    {
      vertices: Float64Array.from(vertices),
      isAbsolute: terrainSampled,
      settings: v.parse(SettingsSchema, { ...args, speed }),
      origin: { source: 'flyRoute', agl, waypoints },
    },
    !!args.name,
    context,
  );
  if (claim) await begin(routes.find(kept.name), true, claim, context);

  return {
    ...kept,
    distance: Math.round(length),
    seconds: Math.round(length / metersPerSecond(speed)),
    points: points.length,
    terrainSampled,
    agl,
    speed,
    waypoints,
    isPlaying: args.autoplay,
  };
}
