import { collection, feature, tilesOf } from '../../support/map-page.js';

export const CITY = `title: Hazard map
base: Pale | pale/{z}/{x}/{y}.png
base: Photo | pale/{z}/{x}/{y}.png?photo
cam: Town | 35 | 138 | h=3000 | p=-45
geojson: Shelters | shelters.geojson
geojson: Flood | flood.geojson | color=#0b6bcb
`;

const points = (...names) =>
  collection(...names.map((name, place) => feature('Point', [138 + place / 100, 35], { name })));

export const DATA = {
  '/city/pale/*': tilesOf([240, 240, 235]),
  '/city/shelters.geojson': points('School', 'Hall'),
  '/city/flood.geojson': points('Deep', 'Shallow'),
  '/city/mine.geojson': points('Home'),
};

/** Each layer's title, in brackets if it is hidden. */
export async function layersOn(map) {
  const { layers } = await map.call('listLayers');

  return layers.map(({ title, visible }) => (visible ? title : `(${title})`));
}

export const textOn = async (map) => (await map.call('exportInspector', { download: false })).text;

/** A new visit, as far as the map can tell, without the time that a page takes to load. */
export async function revisit(map, mode) {
  map.site.requests.length = 0;
  await map.page.evaluate(async (mode) => {
    const element = document.querySelector('kasugai-map');

    element.mode = mode ?? element.mode;
    await element.reload();
    await element.idle();
  }, mode);
}
