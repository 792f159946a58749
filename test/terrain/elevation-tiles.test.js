import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { GSI_TERRAIN } from '../../src/project/terrain.ts';
import { decodeHeights } from '../../src/services/terrain/elevation-png.ts';
import { ElevationTiles } from '../../src/services/terrain/elevation-tiles.ts';
import { failWith, pngOf } from '../support/map-page.js';
import { needsSamples, SAMPLES } from '../support/samples.js';
import { startSite } from '../support/site.js';
import { elevationRoutes, landscape, moved, SLOPE } from '../support/terrain.js';
import { assertNear } from './support.js';

const decoded = (bytes, encoding) => decodeHeights(new Uint8Array(bytes).buffer, encoding).heights;

async function open(t, routes, kind = 'gsi') {
  const site = await startSite(routes);
  const url = site.origin + (kind === 'gsi' ? '/' : '/dem/{z}/{x}/{y}.png');

  t.after(() => site.close());

  return {
    site,
    tiles: new ElevationTiles({ ...GSI_TERRAIN, kind, url }, { credentials: 'omit' }),
  };
}

test('colours are heights, below the sea too, or no data', () => {
  assertNear(decoded(pngOf([0, 1, 104]))[0], 3.6, 1e-6);
  assert.equal(decoded(pngOf([255, 255, 156]))[0], -1);
  assert.equal(decoded(pngOf([128, 0, 0]))[0], NaN);
  assert.equal(decoded(pngOf([128, 100, 128]), 'terrarium')[0], 100.5);
  assert.equal(decoded(pngOf([1, 138, 136]), 'mapbox')[0], 100);
});

test("a real tile has the heights of GSI's text tile", needsSamples, () => {
  const heights = decoded(readFileSync(`${SAMPLES}/gsi-dem/dem_png/8/229/94.png`));
  const text = readFileSync(`${SAMPLES}/gsi-dem/dem/8/229/94.txt`, 'utf8').trim().split(/[,\n]/);

  assert.equal(heights.length, text.length);
  text.forEach((value, at) =>
    value === 'e' ? assert.equal(heights[at], NaN) : assertNear(heights[at], Number(value), 0.011),
  );
});

test('each pixel comes from the finest set that has it, and the sea has no height', async (t) => {
  const until = (east, height) => (place) =>
    place.longitude < moved(SLOPE, east).longitude ? height : undefined;
  const { tiles } = await open(t, {
    ...elevationRoutes(until(0, 1), { folder: '/dem1a_png', top: 17 }),
    ...elevationRoutes(until(50, 5), { folder: '/dem5b_png', top: 15 }),
    ...elevationRoutes(until(100, -10), { folder: '/dem_png' }),
    ...elevationRoutes(() => 99, { folder: '/demgm_png', top: 8 }),
  });
  const read = async (zoom) =>
    (
      await tiles.read(
        [-2, 25, 75, 150].map((east) => moved(SLOPE, east)),
        zoom,
      )
    ).map((one) => one && `${one.dataset} ${one.elevation.toFixed(2)}`);

  assert.deepEqual(await read(20), ['DEM1A 1.00', 'DEM5B 5.00', 'DEM10B -10.00', undefined]);
  assert.equal((await read(14))[0], 'DEM5B 5.00');
  assert.equal((await tiles.read([moved(SLOPE, 5000)], 8))[0].dataset, 'DEMGM');
});

test("a site's tiles are found at whatever zoom they end, and are smooth across their edges", async (t) => {
  const { tiles } = await open(t, elevationRoutes(landscape, { top: 12 }), 'tiles');
  const offset = fc.integer({ min: -2000, max: 2000 });
  const offsets = fc.sample(fc.tuple(offset, offset), { seed: 1, numRuns: 200 });
  const edge = { ...SLOPE, longitude: (3627 / 2 ** 12) * 360 - 180 };
  const places = [edge, moved(edge, -5), ...offsets.map((one) => moved(SLOPE, ...one))];

  (await tiles.read(places, 17)).forEach(({ elevation, resolution }, at) => {
    assertNear(elevation, landscape(places[at]), 0.01);
    assertNear(resolution, 31.2, 0.1);
  });
});

test('a tile that fails is no gap, and is asked for again', async (t) => {
  const { site, tiles } = await open(t, { '/dem/*': failWith(500) }, 'tiles');

  await assert.rejects(tiles.read([SLOPE], 10), /HTTP 500/);
  site.routes['/dem/*'] = '<!doctype html><title>Please sign in to the network</title>';
  await assert.rejects(tiles.read([SLOPE], 10), /something other than terrain/);
  Object.assign(site.routes, elevationRoutes());
  assertNear((await tiles.read([SLOPE], 10))[0].elevation, SLOPE.height, 0.01);
});
