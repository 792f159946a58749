/** Polygons to count by, and points to count. */
import { readFileSync } from 'node:fs';
import { seeded } from './features.js';

const AREAS = 1_000;
const DISTRICTS = new URL('../demo/yaizu/data/districts.geojson', import.meta.url);
const COPIES_ACROSS = 6;

const feature = (properties, geometry) => ({ type: 'Feature', properties, geometry });
const rounded = (position) => position.map((degrees) => Math.round(degrees * 1e7) / 1e7);
const positionsOf = ({ geometry: { type, coordinates } }) =>
  coordinates.flat(type === 'Polygon' ? 1 : 2);

function boxOf(positions) {
  const [xs, ys] = [0, 1].map((axis) => positions.map((position) => position[axis]));
  const [west, south] = [Math.min(...xs), Math.min(...ys)];

  return { west, south, width: Math.max(...xs) - west, height: Math.max(...ys) - south };
}

/** The districts of Yaizu City as they were published, with copies of the city laid side by side. */
export function districts() {
  const { features } = JSON.parse(readFileSync(DISTRICTS, 'utf8'));
  const { width, height } = boxOf(features.flatMap(positionsOf));

  return Array.from({ length: AREAS }, (_, id) => {
    const { properties, geometry } = features[id % features.length];
    const copy = Math.floor(id / features.length);
    const [east, north] = [
      (copy % COPIES_ACROSS) * width,
      Math.floor(copy / COPIES_ACROSS) * height,
    ];
    const move = (list) =>
      Array.isArray(list[0]) ? list.map(move) : rounded([list[0] + east, list[1] + north]);

    return feature({ id, ...properties }, { ...geometry, coordinates: move(geometry.coordinates) });
  });
}

/** A mesh of rectangles, as statistics are published by. No polygons are easier for Turf. */
export function rectangles() {
  return Array.from({ length: AREAS }, (_, id) => {
    const corner = ([x, y]) => [138 + ((id % 40) + x) / 80, 35 + (Math.floor(id / 40) + y) / 120];
    const corners = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
      [0, 0],
    ];

    return feature({ id }, { type: 'Polygon', coordinates: [corners.map(corner)] });
  });
}

/** In no order. Each is somewhere in the bounds of some area, so that some miss them all. */
export function pointsAmong(areas, count) {
  const random = seeded();
  const boxes = areas.map((area) => boxOf(positionsOf(area)));

  return Array.from({ length: count }, (_, id) => {
    const { west, south, width, height } = boxes[Math.floor(random() * boxes.length)];
    const coordinates = [west + random() * width, south + random() * height];

    return feature({ id }, { type: 'Point', coordinates });
  });
}
