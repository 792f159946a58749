const CURVE_BITS = 12;

/** West, south, east and north of a GeoJSON geometry, or around other such boxes. */
export function boxOf(value, box = [Infinity, Infinity, -Infinity, -Infinity]) {
  if (!Array.isArray(value)) return value ? boxOf(value.geometries ?? value.coordinates, box) : box;

  if (typeof value[0] !== 'number') {
    for (const item of value) boxOf(item, box);
  } else {
    const far = value.length === box.length ? 2 : 0;

    box[0] = Math.min(box[0], value[0]);
    box[1] = Math.min(box[1], value[1]);
    box[2] = Math.max(box[2], value[far]);
    box[3] = Math.max(box[3], value[far + 1]);
  }

  return box;
}

function alongHilbertCurve(x, y) {
  let distance = 0;

  for (let side = 1 << (CURVE_BITS - 1); side > 0; side >>= 1) {
    const [isEast, isNorth] = [x & side ? 1 : 0, y & side ? 1 : 0];

    distance += side * side * ((3 * isEast) ^ isNorth);
    if (!isNorth) [x, y] = isEast ? [~y, ~x] : [y, x];
  }

  return distance;
}

/** Neighbours on the map become neighbours in the list, as an index wants them. */
export function inSpatialOrder(items, positionOf = ({ geometry }) => boxOf(geometry).slice(0, 2)) {
  const positions = items.map(positionOf);
  const [west, south, east, north] = boxOf(positions);
  const cell = (value, min, max) => ((value - min) / (max - min || 1)) * (2 ** CURVE_BITS - 1);
  const keys = Float64Array.from(
    positions,
    ([x, y], place) =>
      alongHilbertCurve(cell(x, west, east) | 0, cell(y, south, north) | 0) * items.length + place,
  );

  return Array.from(keys.sort(), (key) => items[key % items.length]);
}
