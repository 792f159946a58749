/** A route, and the GeoJSON in which KASUGAI Canvas keeps one. */
import type { Feature, LineString } from 'geojson';
import * as v from 'valibot';
import { invalidData, KasugaiError } from '../errors.ts';
import {
  HEIGHTS,
  PITCHES,
  SPEEDS,
  viewNamed,
  within,
  type FlySettings,
} from '../project/fly-settings.ts';
import { readText } from '../read-text.ts';

const MAX_VERTICES = 500_000;
const MAX_ROUTE_CHARACTERS = 50_000_000;
const MAX_NESTING = 8;

/** The longest route of each class, in metres. */
const AUTOMATIC = [
  { under: 2_000, speed: 80, agl: 50 },
  { under: 20_000, speed: 200, agl: 300 },
  { under: 100_000, speed: 400, agl: 800 },
  { under: 500_000, speed: 1000, agl: 3000 },
  { under: Infinity, speed: 2000, agl: 10_000 },
];

export const automatic = (meters: number) => AUTOMATIC.find(({ under }) => meters < under)!;

/** A value that does not fit counts as absent. */
const lenient = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.fallback(v.optional(schema), undefined);

const numberWithin = (range: readonly [number, number]) =>
  v.pipe(
    v.number(),
    v.transform((value) => within(value, range)),
  );

export const SettingsSchema = v.pipe(
  v.object({
    speed: lenient(numberWithin(SPEEDS)),
    height: lenient(numberWithin(HEIGHTS)),
    pitch: lenient(numberWithin(PITCHES)),
    loop: lenient(v.boolean()),
    view: lenient(v.pipe(v.string(), v.transform(viewNamed))),
  }),
  v.transform((all): Partial<FlySettings> =>
    Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
  ),
);

/** What `flyRoute` notes about a route that it made. */
const OriginSchema = v.object({
  source: lenient(v.literal('flyRoute')),
  /** The metres above the ground that are in each vertex's height. */
  agl: lenient(numberWithin(HEIGHTS)),
  waypoints: lenient(
    v.array(v.object({ label: v.string(), latitude: v.number(), longitude: v.number() })),
  ),
});

export const RouteSchema = v.object({
  /** Longitude, latitude and height of each vertex in turn. */
  vertices: v.pipe(
    v.instance(Float64Array<ArrayBuffer>),
    v.check((all) => all.length >= 6 && all.length % 3 === 0 && all.every(Number.isFinite)),
  ),
  /** Heights are above the ellipsoid, and not above the ground. */
  isAbsolute: v.boolean(),
  settings: SettingsSchema,
  origin: OriginSchema,
});

export type Route = v.InferOutput<typeof RouteSchema>;

/** Of two routes, either of which may be missing. */
export function isSameLine(one?: Route, other?: Route): boolean {
  const [a, b] = [one?.vertices, other?.vertices];

  return a === b || (a?.length === b?.length && a!.every((value, at) => value === b![at]));
}

const tooLarge = () =>
  new KasugaiError('tooLarge', {
    en: `A route may have up to ${MAX_VERTICES} vertices, in ${MAX_ROUTE_CHARACTERS} characters. Simplify the line.`,
    ja: `ルートの上限は ${MAX_VERTICES} 点、${MAX_ROUTE_CHARACTERS} 文字です。線を間引いてください。`,
  });

function parse(text: string): unknown {
  if (text.length > MAX_ROUTE_CHARACTERS) throw tooLarge();

  try {
    return JSON.parse(text.trim());
  } catch {
    throw invalidData(
      'The route is not valid JSON. Give GeoJSON with a LineString.',
      'ルートを GeoJSON として読めません。',
    );
  }
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The positions of every line, in order. */
function positionsIn(node: unknown, depth = 0): unknown[] {
  if (typeof node !== 'object' || !node || depth > MAX_NESTING) return [];
  if (Array.isArray(node)) return node.flatMap((item) => positionsIn(item, depth + 1));

  const { type, coordinates, features, geometries, geometry } = node as Record<string, unknown>;
  if (type === 'LineString') return listOf(coordinates);
  if (type === 'MultiLineString') return listOf(coordinates).flat();

  return positionsIn(features ?? geometries ?? geometry, depth + 1);
}

function verticesOf(positions: unknown[]): Route['vertices'] {
  if (positions.length > MAX_VERTICES) throw tooLarge();
  if (positions.length < 2) {
    throw invalidData(
      'A route needs a LineString or MultiLineString with at least two positions.',
      'ルートには 2 点以上の線（LineString）が必要です。',
    );
  }

  const vertices = new Float64Array(positions.length * 3);

  positions.forEach((position, index) => {
    const [x, y, z] = listOf(position);
    const isUpTo = (limit: number, value: unknown): value is number =>
      typeof value === 'number' && Math.abs(value) <= limit;
    const height = z ?? 0;

    // Some write a line across the antimeridian with longitudes past 180.
    if (!isUpTo(360, x) || !isUpTo(90, y) || !isUpTo(HEIGHTS[1], height)) {
      throw invalidData(
        `Position ${index + 1} of the route is not [longitude, latitude] in degrees, longitude first, with an optional height in metres.`,
        `ルートの ${index + 1} 点目が、経度・緯度（度）の順の座標になっていません。`,
      );
    }
    vertices.set([x, y, height], index * 3);
  });

  return vertices;
}

/** Takes GeoJSON or its text. Only its top-level `properties` count. */
export function readRoute(given: unknown): Route {
  const geojson = typeof given === 'string' ? parse(given) : given;
  const vertices = verticesOf(positionsIn(geojson));
  const properties = { ...(geojson as Feature).properties };

  return {
    vertices,
    isAbsolute: /^(msl|absolute)$/i.test(String(properties.heightReference)),
    settings: v.parse(SettingsSchema, { ...properties.fly }),
    origin: v.parse(OriginSchema, properties),
  };
}

export async function fetchRoute(response: Response): Promise<Route> {
  const { text, truncated } = await readText(response, MAX_ROUTE_CHARACTERS);
  if (truncated) throw tooLarge();

  return readRoute(text);
}

export function toGeoJson(name: string, route: Route, fly: FlySettings): Feature<LineString> {
  const { vertices, isAbsolute, origin } = route;
  const coordinates = Array.from({ length: vertices.length / 3 }, (_, index) => [
    vertices[index * 3]!,
    vertices[index * 3 + 1]!,
    vertices[index * 3 + 2]!,
  ]);

  return {
    type: 'Feature',
    properties: {
      name,
      heightReference: isAbsolute ? 'absolute' : 'Terrain',
      heightOffset: fly.height,
      fly: { ...fly },
      ...(JSON.parse(JSON.stringify(origin)) as Route['origin']),
    },
    geometry: { type: 'LineString', coordinates },
  };
}
