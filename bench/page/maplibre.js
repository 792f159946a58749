import { Map } from '/node_modules/maplibre-gl/dist/maplibre-gl.mjs';
import { BACKGROUND, CENTER, DOT_DIAMETER, LINE_WIDTH, METERS_PER_PIXEL } from './view.js';

const EQUATOR_METERS = 40_075_016.686;
const TILE_SIZE = 512;

export async function open(container, { kind, color, outline }) {
  const parallel = EQUATOR_METERS * Math.cos((CENTER.latitude * Math.PI) / 180);
  const [type, paint] = {
    polygon: ['fill', { 'fill-antialias': outline }],
    line: ['line', { 'line-width': LINE_WIDTH }],
    // Its circles fade out over their outermost pixel.
    point: ['circle', { 'circle-radius': (DOT_DIAMETER + 1) / 2 }],
  }[kind];
  const map = new Map({
    container,
    center: [CENTER.longitude, CENTER.latitude],
    zoom: Math.log2(parallel / METERS_PER_PIXEL / TILE_SIZE),
    fadeDuration: 0,
    attributionControl: false,
    style: {
      version: 8,
      transition: { duration: 0 },
      sources: {},
      layers: [{ id: 'ground', type: 'background', paint: { 'background-color': BACKGROUND } }],
    },
  });

  await map.once('idle');

  return {
    async load(url) {
      // Given a URL it parses in its worker. Marks this small need little of a tile's buffer.
      map.addSource('data', { type: 'geojson', data: url, buffer: 8 });
      map.addLayer({
        id: 'data',
        source: 'data',
        type,
        paint: { ...paint, [`${type}-color`]: color },
      });
      await map.once('idle');
    },

    prepareRestyle: (newColor) => async () => {
      map.setPaintProperty('data', `${type}-color`, newColor);
      await map.once('idle');
    },

    async filter(field, min) {
      map.setFilter('data', ['>=', ['get', field], min]);
      await map.once('idle');
    },

    async pan(longitude, seconds) {
      const arrived = map.once('moveend');

      map.easeTo({ center: [longitude, CENTER.latitude], duration: seconds * 1000 });
      await arrived;
    },
  };
}
