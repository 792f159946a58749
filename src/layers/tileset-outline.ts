/** What a tileset's own file says, read without a globe. */
import * as v from 'valibot';
import type { Bbox } from '../data/contract.ts';
import { degrees, eastOf, toPoint, toVector, wrapLongitude, type Vector } from '../ellipsoid.ts';
import { invalidData } from '../errors.ts';

const METERS_PER_DEGREE = 111_000;
/** Further than this from the surface, a tileset has coordinates of its own. */
const MAX_ALTITUDE = 100_000;
/** A larger one covers so much of the earth that it has no place to frame. */
const MAX_RADIUS = 2_000_000;
const ROUNDING = 1.01;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const numbers = (length: number) => v.optional(v.pipe(v.array(v.number()), v.minLength(length)));
const names = v.fallback(v.record(v.string(), v.unknown()), {});

/** In radians, which some writers forget. */
const angle = (most: number) =>
  v.pipe(
    v.number(),
    v.check((one) => Math.abs(one) <= most * ROUNDING),
  );
const [east, north] = [angle(Math.PI), angle(Math.PI / 2)];
const RegionSchema = v.tuple([east, north, east, north, v.number(), v.number()]);

const TilesetSchema = v.object({
  asset: v.object({ version: v.picklist(['0.0', '1.0', '1.1']) }),
  properties: names,
  root: v.looseObject({
    boundingVolume: v.object({
      region: v.optional(RegionSchema),
      box: numbers(12),
      sphere: numbers(4),
    }),
    transform: numbers(16),
  }),
});

interface Tile {
  content?: { uri?: unknown; url?: unknown };
  contents?: Tile['content'][];
  children?: Tile[];
}

export interface Outline {
  bbox?: Bbox;
  /** The ellipsoidal height of its top. */
  top?: number;
  /** It lies around the middle of the earth, where nobody can see it. */
  isAdrift?: boolean;
  fields: string[];
  /** The files that it names, coarsest first. */
  contents: string[];
}

type Placing = Pick<Outline, 'bbox' | 'top' | 'isAdrift'>;

function placingOf({
  boundingVolume,
  transform = IDENTITY,
}: v.InferOutput<typeof TilesetSchema>['root']): Placing {
  const { region, box, sphere } = boundingVolume;
  if (region) {
    const bbox = region.slice(0, 4).map(degrees) as Bbox;

    return eastOf(bbox[0], bbox[2]) < 180 ? { bbox, top: region[5] } : {};
  }

  // An extension gives the volume.
  if (!box && !sphere) return {};

  const [x = 0, y = 0, z = 0, r = 0] = sphere ?? [];
  const volume = box ?? [x, y, z, r, 0, 0, 0, r, 0, 0, 0, r];
  const [center, ...axes] = [0, 3, 6, 9].map((start) =>
    [0, 1, 2].map((row) =>
      [0, 1, 2].reduce(
        (sum, at) => sum + transform[at * 4 + row]! * volume[start + at]!,
        start === 0 ? transform[12 + row]! : 0,
      ),
    ),
  ) as unknown as [Vector, ...Vector[]];
  if (axes.some((axis) => Math.hypot(...axis) > MAX_RADIUS)) return {};

  const at = toPoint(center);
  if (!(Math.abs(at.height) < MAX_ALTITUDE)) return { isAdrift: true };

  /** How far the box reaches from its middle towards `to`, in multiples of the way there. */
  const reach = (to: Vector) => {
    const way = toVector(at).map((one, row) => to[row]! - one);
    const along = (axis: Vector) =>
      Math.abs(axis.reduce((sum, one, row) => sum + one * way[row]!, 0));

    return axes.reduce((sum, axis) => sum + along(axis), 0) / Math.hypot(...way) ** 2;
  };
  const { latitude, longitude } = at;
  const step = 1 / METERS_PER_DEGREE;
  const across = step * reach(toVector({ latitude, longitude: longitude + step }));
  const up = step * reach(toVector({ latitude: latitude + step, longitude }));

  return {
    bbox: [
      wrapLongitude(longitude - across),
      Math.max(-90, latitude - up),
      wrapLongitude(longitude + across),
      Math.min(90, latitude + up),
    ],
    top: at.height + reach(toVector(at, 1)),
  };
}

function contentsOf(root: Tile, base: string): string[] {
  const tiles = [root];
  const paths: unknown[] = [];

  for (const { content, contents, children } of tiles) {
    paths.push(...[content, contents].flat().map((one) => one?.uri ?? one?.url));
    for (const child of Array.isArray(children) ? children : []) tiles.push(child ?? {});
  }

  // The first tile of an implicit tree is at 0, 0, 0.
  return paths
    .filter((path) => typeof path === 'string')
    .flatMap((path) => URL.parse(path.replace(/\{(level|x|y|z)\}/g, '0'), base)?.href ?? []);
}

/** `url` is where the text came from. */
export function outlineOf(text: string, url: string): Outline {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), TilesetSchema), text);
  if (!read.success) {
    const path = v.getDotPath(read.issues[0]);
    const file = url.replace(/[?#].*/s, '');

    throw invalidData(
      `${file} is not the tileset.json of 3D Tiles 1.0 or 1.1: ${path ? `its "${path}" is missing or wrong` : 'it is not a JSON object'}.`,
      `${file} は 3D Tiles（1.0、1.1）の tileset.json ではありません（${path ? `「${path}」がないか、正しくありません` : 'JSON として読めません'}）。`,
    );
  }

  const { root, properties } = read.output;

  return {
    ...placingOf(root),
    fields: Object.keys(properties),
    contents: contentsOf(root as Tile, url),
  };
}

const B3DM_HEADER_BYTES = 28;
const GLB_HEADER_BYTES = 20;
const NOT_FIELDS = ['extensions', 'extras', 'HIERARCHY'];

const GltfSchema = v.object({
  extensions: v.object({
    EXT_structural_metadata: v.object({ propertyTables: v.array(v.object({ properties: names })) }),
  }),
});

/** The fields of a b3dm or glTF tile. It throws for a tile of any other kind. */
export function fieldsOfTile(bytes: ArrayBuffer): string[] {
  const textAt = (start: number, length?: number) =>
    new TextDecoder().decode(new Uint8Array(bytes, start, length));
  const sizeAt = (start: number) => new DataView(bytes).getUint32(start, true);

  if (textAt(0, 4) === 'b3dm') {
    const table = textAt(B3DM_HEADER_BYTES + sizeAt(12) + sizeAt(16), sizeAt(20));

    return Object.keys(v.parse(names, JSON.parse(table))).filter(
      (key) => !NOT_FIELDS.includes(key),
    );
  }

  const json = textAt(0, 4) === 'glTF' ? textAt(GLB_HEADER_BYTES, sizeAt(12)) : textAt(0);
  const { propertyTables } = v.parse(GltfSchema, JSON.parse(json)).extensions
    .EXT_structural_metadata;

  return propertyTables.flatMap(({ properties }) => Object.keys(properties));
}
