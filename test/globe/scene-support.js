/** A small map without controls, on the standard landscape, and the arithmetic of looking at it. */
import assert from 'node:assert/strict';
import { pageWith, pixelsOf, tilesOf } from '../support/map-page.js';
import { onTerrain } from '../support/terrain.js';

export const [WIDTH, HEIGHT] = [240, 180];
export const GROUND = [200, 220, 160];
export const RED = [255, 0, 0];
export const SPACE = [11, 21, 36];
export const PAGE = [255, 200, 120];

/** In pixels, for a view that is 60 degrees wide. */
export const FOCAL_LENGTH = WIDTH / 2 / Math.tan(Math.PI / 6);

export const camLine = ({ latitude, longitude, height, pitch = -90 }) =>
  `cam: Start | ${latitude} | ${longitude} | h=${height} | p=${pitch}`;

export const brightness = (color) =>
  color.reduce((sum, one) => sum + one) / GROUND.reduce((sum, one) => sum + one);

export function assertColor(actual, expected, within = 6) {
  assert.ok(
    actual.every((channel, at) => Math.abs(channel - expected[at]) <= within),
    `${actual} is not ${expected}`,
  );
}

/** Opens the map through `open`, from `useMaps`. Its `after` calls a tool and gives the pixels. */
export async function openScene(open, t, lines, routes) {
  const terrain = onTerrain();
  const map = await open(t, {
    config: terrain.config,
    kasc: ['base: Plain | /ground/{z}/{x}/{y}.png', ...lines].join('\n'),
    device: { viewport: { width: WIDTH, height: HEIGHT } },
    routes: {
      ...terrain.routes,
      ...routes,
      '/ground/*': tilesOf(GROUND),
      '/index.html': pageWith(
        `<style>html { background: rgb(${PAGE}) }</style>
        <kasugai-map src="/city/city.kasc" config="/config.json"></kasugai-map>`,
      ),
    },
  });
  const call = async (name, args) => {
    const result = await map.call(name, args);

    assert.ok(result.ok, JSON.stringify(result));

    return result;
  };
  const look = () => map.idle().then(() => pixelsOf(map.page));

  await map.page.locator('.screen').evaluate((screen) => (screen.style.visibility = 'hidden'));

  return { ...map, call, look, after: (name, args) => call(name, args).then(look) };
}

export async function assertAtRest({ page, idle }) {
  await idle();
  const draws = await page.evaluate(async () => {
    const { prototype } = WebGL2RenderingContext;
    const { drawElements } = prototype;
    let count = 0;

    prototype.drawElements = () => count++;
    for (let frame = 0; frame < 8; frame++) await new Promise(requestAnimationFrame);
    prototype.drawElements = drawElements;

    return count;
  });

  assert.equal(draws, 0, 'draw calls at rest');
}
