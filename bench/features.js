/** The features that are drawn. They are generated, and the same on every run. */
import { inSpatialOrder } from '../test/support/writers/boxes.js';
import { CENTER, DATA_PIXELS, METERS_PER_PIXEL } from './page/view.js';

export const FEATURES = 100_000;
const METERS_PER_DEGREE = 111_000;
const USES = ['住宅', '店舗', '工場', '学校', '倉庫', '事務所'];

/** Park and Miller's generator. */
export function seeded() {
  let state = 20_240_401;

  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** From metres east and north of the centre. */
function position(east, north) {
  const latitude = CENTER.latitude + north / METERS_PER_DEGREE;
  const longitude =
    CENTER.longitude + east / METERS_PER_DEGREE / Math.cos((CENTER.latitude * Math.PI) / 180);

  return [longitude, latitude].map((degrees) => Math.round(degrees * 1e6) / 1e6);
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
const outline = (random, middle = place(random)) =>
  corners(middle, 4 + Math.floor(random() * 5), () => 30 + random() * 40);

const GEOMETRIES = {
  point: (random) => ({ type: 'Point', coordinates: position(...place(random)) }),
  line: (random) => ({ type: 'LineString', coordinates: outline(random) }),
  polygon: (random, middle) => polygon(outline(random, middle)),
  coast: (random) =>
    polygon(
      corners(
        place(random).map((meters) => meters * 0.7),
        100_000,
        (angle) => 3000 + 600 * Math.sin(angle * 9) + 150 * Math.sin(angle * 211) + random() * 5,
      ),
    ),
};

function feature(random, id, { shape, extraFields = 0, middle }) {
  const properties = {
    id,
    name: `施設 ${id}`,
    use: USES[Math.floor(random() * USES.length)],
    floors: 1 + Math.floor(random() * 12),
    area: Math.round(random() * 1e5) / 100,
    code: String(Math.floor(random() * 1e8)).padStart(8, '0'),
  };

  for (let field = 0; field < extraFields; field++) {
    const value = Math.floor(random() * 1000);

    properties[`field_${field}`] = field % 2 ? value : `value ${value}`;
  }

  return { type: 'Feature', properties, geometry: GEOMETRIES[shape](random, middle) };
}

export function features({ count = FEATURES, ...options }) {
  const random = seeded();

  return Array.from({ length: count }, (_, id) => feature(random, id, options));
}

/** Lists of `size` polygons in spatial order. Each is made when asked for, as all would fill the heap. */
export function* polygonsInOrder(count, size) {
  const random = seeded();
  const places = Array.from({ length: count }, () => place(random));
  const middles = inSpatialOrder(places, (middle) => middle);

  for (let first = 0; first < count; first += size) {
    yield middles
      .slice(first, first + size)
      .map((middle, at) => feature(random, first + at, { shape: 'polygon', middle }));
  }
}
