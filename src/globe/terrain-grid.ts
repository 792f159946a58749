/** Terrain from elevation tiles, raised by the geoid so that 3D Tiles stand on it. */
import type { Position } from '../data/contract.ts';
import { degrees } from '../ellipsoid.ts';
import type { ElevationTiles } from '../services/terrain/elevation-tiles.ts';
import { loadGeoid } from '../services/terrain/geoid.ts';
import { CustomHeightmapTerrainProvider, GeographicTilingScheme, Rectangle } from './cesium.ts';
import type { TerrainTiles } from './terrain-surface.ts';

/** Vertices along a tile's side. They are then as far apart as the pixels of one zoom less. */
const SIDE = 65;
/** Of a tile, once Cesium has made its mesh. */
const TILE_BYTES = 32 * SIDE ** 2;
const UNIT = new Rectangle(0, 0, 1, 1);

export async function openGrid(tiles: ElevationTiles, near: Position): Promise<TerrainTiles> {
  await tiles.probe(near);

  const geoid = await loadGeoid();
  const topLevel = tiles.topZoom + 1;
  // Not the tiles' own grid, but the one that the vector tiles follow.
  const tilingScheme = new GeographicTilingScheme();

  async function callback(x: number, y: number, level: number) {
    const { west, north, width, height } = tilingScheme.tileXYToRectangle(x, y, level);
    const places = Array.from({ length: SIDE ** 2 }, (_, at) => ({
      longitude: degrees(west + (width * (at % SIDE)) / (SIDE - 1)),
      latitude: degrees(north - (height * Math.floor(at / SIDE)) / (SIDE - 1)),
    }));
    const readings = await tiles.read(places, Math.max(0, level - 1));

    // What has no data is the sea.
    return Float32Array.from(places, (place, at) => (readings[at]?.elevation ?? 0) + geoid(place));
  }

  const provider = new CustomHeightmapTerrainProvider({
    width: SIDE,
    height: SIDE,
    tilingScheme,
    callback,
  });

  provider.getTileDataAvailable = (_x, _y, level) => level <= topLevel;

  return {
    provider,
    topLevelAt: () => topLevel,
    async read(x, y, level) {
      const data = await provider.requestTileGeometry(x, y, level)!;
      const heightAt = (east: number, north: number) => data.interpolateHeight(UNIT, east, north);

      return { data, relief: { heightAt, bytes: TILE_BYTES } };
    },
  };
}
