/**
 * Loopback terrain, made from a function of `{latitude, longitude}`. For the standard landscape:
 *
 *     const map = await open(t, { ...onTerrain(), kasc });
 */
import { PNG } from 'pngjs';
import { degrees, EQUATORIAL_RADIUS, radians } from '../../src/ellipsoid.ts';
import { quantizedMesh } from './writers/quantized-mesh.js';

const METERS_PER_DEGREE = radians(EQUATORIAL_RADIUS);
const TILE_SIZE = 256;
const NO_DATA = 2 ** 23;

/** The height of everything else. Not 0, so that code which ignores the ground is caught. */
export const PLAIN = 100;
/** A cone. `height` is that of its peak, which is a vertex of every mesh from level 5. */
export const MOUNTAIN = { latitude: 35.15625, longitude: 138.515625, height: 1600, radius: 3000 };
/** The middle of a plane that rises to the east by `grade`, for `reach` metres on every side. */
export const SLOPE = {
  latitude: 35.15625,
  longitude: 138.75,
  height: 850,
  grade: 0.3,
  reach: 2500,
};

/** The position that many metres east and north of another. */
export const moved = ({ latitude, longitude }, east, north = 0) => ({
  latitude: latitude + north / METERS_PER_DEGREE,
  longitude: longitude + east / (METERS_PER_DEGREE * Math.cos(radians(latitude))),
});

const offsetFrom = (origin, { latitude, longitude }) => [
  (longitude - origin.longitude) * METERS_PER_DEGREE * Math.cos(radians(origin.latitude)),
  (latitude - origin.latitude) * METERS_PER_DEGREE,
];

/** The standard landscape: the mountain and the slope, 21 km apart on the plain. */
export function landscape(position) {
  const fromPeak = Math.hypot(...offsetFrom(MOUNTAIN, position));
  const cone = (MOUNTAIN.height - PLAIN) * Math.max(0, 1 - fromPeak / MOUNTAIN.radius);

  const [east, north] = offsetFrom(SLOPE, position);
  const beyond = Math.max(Math.abs(east), Math.abs(north)) / SLOPE.reach - 1;
  const ramp = Math.max(0, SLOPE.height - PLAIN + SLOPE.grade * Math.min(east, SLOPE.reach));

  return PLAIN + cone + ramp * Math.min(1, Math.max(0, 1 - beyond));
}

/** A route for `<folder>/{z}/{x}/{y}.<extension>`. Where `make` gives nothing, it answers 404. */
function tileRoute(folder, extension, type, make) {
  const pattern = new RegExp(`^${folder}/(\\d+)/(\\d+)/(\\d+)\\.${extension}(\\?|$)`);
  const made = new Map();

  return {
    [`${folder}/*`](request, response) {
      const tile = pattern.exec(request.url)?.slice(1, 4).map(Number);
      const bytes = tile && (made.get(String(tile)) ?? make(...tile));
      if (!bytes) return response.writeHead(404).end();

      made.set(String(tile), bytes);
      response.setHeader('content-type', type).end(bytes);
    },
  };
}

/**
 * Quantized-mesh terrain for the whole earth, with normals. Heights are above the ellipsoid.
 * By default vertices are 150 m apart: exact on the slope, and within 15 m on the mountain.
 */
export function meshRoutes(
  heightAt = landscape,
  { folder = '/terrain', top = 13, cells = 16 } = {},
) {
  const lastOf = (z) => ({ endX: 2 ** (z + 1) - 1, endY: 2 ** z - 1 });

  return {
    [`${folder}/layer.json`]: {
      tilejson: '2.1.0',
      format: 'quantized-mesh-1.0',
      version: '1.0.0',
      scheme: 'tms',
      projection: 'EPSG:4326',
      attribution: 'Test terrain',
      extensions: ['octvertexnormals'],
      tiles: ['{z}/{x}/{y}.terrain?v={version}'],
      maxzoom: top,
      available: Array.from({ length: top + 1 }, (_, z) => [
        { startX: 0, startY: 0, ...lastOf(z) },
      ]),
    },
    ...tileRoute(folder, 'terrain', 'application/vnd.quantized-mesh', (z, x, y) => {
      if (z > top || x > lastOf(z).endX || y > lastOf(z).endY) return undefined;

      const size = 180 / 2 ** z;
      const [west, south] = [x * size - 180, y * size - 90];

      return quantizedMesh([west, south, west + size, south + size], heightAt, cells);
    }),
  };
}

/** One of GSI's elevation tiles, or undefined if `heightAt` is undefined all over it. */
export function elevationTile(heightAt, z, x, y) {
  const png = new PNG({ width: TILE_SIZE, height: TILE_SIZE });
  const share = (tile, pixel) => (tile + (pixel + 0.5) / TILE_SIZE) / 2 ** z;
  let isEmpty = true;

  for (let row = 0; row < TILE_SIZE; row++) {
    const latitude = degrees(Math.atan(Math.sinh(Math.PI * (1 - 2 * share(y, row)))));

    for (let column = 0; column < TILE_SIZE; column++) {
      const height = heightAt({ latitude, longitude: share(x, column) * 360 - 180 });
      const value = height === undefined ? NO_DATA : Math.round(height * 100) & 0xffffff;

      isEmpty &&= height === undefined;
      png.data.writeUInt32BE(value * 256 + 255, (row * TILE_SIZE + column) * 4);
    }
  }

  return isEmpty
    ? undefined
    : PNG.sync.write(png, { colorType: 2, filterType: 1, deflateLevel: 1 });
}

/** Tiles at `<folder>/{z}/{x}/{y}.png`. Heights are above sea level; undefined is "no data". */
export const elevationRoutes = (heightAt = landscape, { folder = '/dem', top = 14 } = {}) =>
  tileRoute(folder, 'png', 'image/png', (z, x, y) =>
    z <= top && x < 2 ** z && y < 2 ** z ? elevationTile(heightAt, z, x, y) : undefined,
  );

/**
 * Options for a test's map. The globe's ground is `heightAt` above the ellipsoid. To keep expected
 * values plain, the heights that people are told are the same numbers, with no geoid between them.
 */
export const onTerrain = (heightAt = landscape) => ({
  config: { services: { terrain: '/terrain', elevation: '/dem/{z}/{x}/{y}.png' } },
  routes: { ...meshRoutes(heightAt), ...elevationRoutes(heightAt) },
});
