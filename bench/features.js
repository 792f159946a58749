/** The features that are drawn. They are generated, and the same on every run. */
import { CENTER, DATA_PIXELS, METERS_PER_PIXEL } from './page/view.js';

export const FEATURES = 100_000;
const METERS_PER_DEGREE = 111_000;
const USES = ['住宅', '店舗', '工場', '学校', '倉庫', '事務所'];

/** Park and Miller's generator. */
function seeded() {
  let state = 20_240_401;

  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** From metres east and north of the centre. */
function position(east, north) {
  const latitude = CENTER.latitude + north / METERS_PER_DEGREE;
  const longitude =
    CENTER.longitude + east / METERS_PER_DEGREE / Math.cos((CENTER.latitude * Math.PI) / 180);

  return [longitude, latitude].map((degrees) => Number(degrees.toFixed(6)));
}

/** Dense and sparse districts, so that a misplaced or partial picture cannot match. */
function place(random) {
  for (;;) {
    const [x, y] = [random() - 0.5, random() - 0.5];

    if (random() < 0.55 + 0.45 * Math.sin(x * 17) * Math.cos(y * 11 + 1)) {
      return [x * DATA_PIXELS.width * METERS_PER_PIXEL, y * DATA_PIXELS.height * METERS_PER_PIXEL];
    }
  }
}

function corners([east, north], count, radiusAt) {
  return Array.from({ length: count }, (_, corner) => {
    const angle = (corner / count) * 2 * Math.PI;
    const radius = radiusAt(angle);

    return position(east + radius * Math.cos(angle), north + radius * Math.sin(angle));
  });
}

const polygon = (ring) => ({ type: 'Polygon', coordinates: [[...ring, ring[0]]] });
const outline = (random) =>
  corners(place(random), 4 + Math.floor(random() * 5), () => 30 + random() * 40);

const GEOMETRIES = {
  point: (random) => ({ type: 'Point', coordinates: position(...place(random)) }),
  line: (random) => ({ type: 'LineString', coordinates: outline(random) }),
  polygon: (random) => polygon(outline(random)),
  coast: (random) =>
    polygon(
      corners(
        place(random).map((meters) => meters * 0.7),
        100_000,
        (angle) => 3000 + 600 * Math.sin(angle * 9) + 150 * Math.sin(angle * 211) + random() * 5,
      ),
    ),
};

export function features({ shape, count = FEATURES, extraFields = 0 }) {
  const random = seeded();

  return Array.from({ length: count }, (_, id) => ({
    type: 'Feature',
    properties: {
      id,
      name: `施設 ${id}`,
      use: USES[Math.floor(random() * USES.length)],
      floors: 1 + Math.floor(random() * 12),
      area: Math.round(random() * 1e5) / 100,
      code: String(Math.floor(random() * 1e8)).padStart(8, '0'),
      ...Object.fromEntries(
        Array.from({ length: extraFields }, (_, field) => [
          `field_${field}`,
          field % 2 ? Math.floor(random() * 1000) : `value ${Math.floor(random() * 1000)}`,
        ]),
      ),
    },
    geometry: GEOMETRIES[shape](random),
  }));
}
