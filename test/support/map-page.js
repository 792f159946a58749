import { after, before } from 'node:test';
import { PNG } from 'pngjs';
import { launch, newPage } from './browser.js';
import { startSite } from './site.js';

export const NO_WEBGL = ['--disable-3d-apis'];
export const SMALL = { viewport: { width: 700, height: 500 } };

export const collection = (...features) => ({ type: 'FeatureCollection', features });
export const feature = (type, coordinates, properties = {}) => ({
  type: 'Feature',
  geometry: { type, coordinates },
  properties,
});
export { ring } from '../data/support.js';

/** A tile of one colour. */
export function pngOf([red, green, blue]) {
  const png = new PNG({ width: 256, height: 256 });
  png.data.fill(Buffer.from([red, green, blue, 255]));

  return PNG.sync.write(png);
}

/** A route that answers every request with such a tile. */
export function tilesOf(color) {
  const bytes = pngOf(color);

  return (_, response) => response.setHeader('content-type', 'image/png').end(bytes);
}

export const failWith = (status) => (_, response) => response.writeHead(status).end();

export function pageWith(body, lang = 'en') {
  return `<!doctype html><html lang="${lang}"><meta charset="utf-8"><title>Test</title>
    <meta name="viewport" content="width=device-width"><link rel="icon" href="/demo/icon.svg">
    <style>body { margin: 0 } h1 { position: fixed; top: -5em } kasugai-map { height: 100vh }</style>
    <script type="module" src="/dist/kasugai.js"></script><main><h1>Test</h1>${body}</main>`;
}

/** Reads a screenshot: `at(x, y)` is a colour, `count(colour)` the pixels close to one. */
export async function pixelsOf(target) {
  const { width, height, data } = PNG.sync.read(await target.screenshot());
  const colorAt = (index) => [...data.subarray(index * 4, index * 4 + 3)];

  return {
    width,
    height,
    at: (x, y) => colorAt(Math.round(y) * width + Math.round(x)),
    count(color) {
      let count = 0;
      for (let index = 0; index < width * height; index++) count += isNear(colorAt(index), color);

      return count;
    },
  };
}

export const isNear = (actual, expected) =>
  actual.every((channel, index) => Math.abs(channel - expected[index]) <= 12);

/** What a test does with the page's first map. */
export function driving(page) {
  return {
    page,
    call: (name, args) =>
      page.evaluate(
        ([name, args]) => document.querySelector('kasugai-map').callTool(name, args),
        [name, args],
      ),
    /** Sends a call on the bus, as a chat does. Resolves with the whole outcome. */
    callAsModel: (name, args, turn) =>
      page.evaluate(
        (detail) =>
          new Promise((respondWith) => {
            const event = Object.assign(new CustomEvent('kasugai-call', { detail }), {
              respondWith,
            });

            document.querySelector('kasugai-map').dispatchEvent(event);
          }),
        { name, args, turn },
      ),
    context: () =>
      page.evaluate(
        () =>
          new Promise((respondWith) => {
            const event = Object.assign(new CustomEvent('kasugai-context'), { respondWith });

            document.querySelector('kasugai-map').dispatchEvent(event);
          }),
      ),
    idle: () => page.evaluate(() => document.querySelector('kasugai-map').idle()),
  };
}

/** Starts one browser for the file. Returns a function that opens a map, `#map`, in a fresh page. */
export function useMaps(flags = []) {
  let browser;
  before(async () => (browser = await launch(flags)));
  after(() => browser.close());

  return async (
    t,
    { kasc = 'base: none', config, routes, lang, body, device = SMALL, prepare } = {},
  ) => {
    const element = `<kasugai-map id="map" src="/city/city.kasc" ${config ? 'config="/config.json"' : ''}></kasugai-map>`;
    const site = await startSite({
      '/index.html': pageWith(body ?? element, lang),
      '/city/city.kasc': kasc,
      '/config.json': config,
      ...routes,
    });
    t.after(() => site.close());

    const page = await newPage(t, browser, device);
    const map = { ...driving(page), site };
    await prepare?.(page);
    await page.goto(`${site.origin}/index.html`);
    if (!body) await map.idle();

    return map;
  };
}
