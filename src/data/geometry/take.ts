import type { ShapeArrays } from './shapes.ts';

/** The items that these owners have, in order, and where each owner's now begin. */
function owned(starts: Uint32Array, owners: ArrayLike<number>) {
  const next = new Uint32Array(owners.length + 1);

  for (let at = 0; at < owners.length; at++) {
    next[at + 1] = next[at]! + starts[owners[at]! + 1]! - starts[owners[at]!]!;
  }

  const items = new Uint32Array(next[owners.length]!);
  for (let at = 0, item = 0; at < owners.length; at++) {
    for (let old = starts[owners[at]!]!; item < next[at + 1]!; old++) items[item++] = old;
  }

  return { starts: next, items };
}

function valuesAt(values: Float64Array, places: Uint32Array, size = 1): Float64Array {
  const taken = new Float64Array(places.length * size);

  for (let at = 0; at < places.length; at++) {
    for (let offset = 0; offset < size; offset++) {
      taken[at * size + offset] = values[places[at]! * size + offset] ?? NaN;
    }
  }

  return taken;
}

/** The geometries of some features, numbered afresh. `features` rises. */
export function take(arrays: ShapeArrays, features: Int32Array): ShapeArrays {
  if (features.length === arrays.isMulti.length) return arrays;

  const parts = owned(arrays.partStart, features);
  const rings = owned(arrays.ringStart, parts.items);
  const vertices = owned(arrays.vertexStart, rings.items);
  const partFeatures = new Uint32Array(parts.items.length);
  const verbatim: ShapeArrays['verbatim'] = new Map();

  features.forEach((feature, at) => {
    const written = arrays.verbatim.get(feature);

    if (written) verbatim.set(at, written);
    partFeatures.fill(at, parts.starts[at], parts.starts[at + 1]);
  });

  return {
    longitudes: valuesAt(arrays.longitudes, vertices.items),
    latitudes: valuesAt(arrays.latitudes, vertices.items),
    heights: arrays.heights.length > 0 ? valuesAt(arrays.heights, vertices.items) : arrays.heights,
    vertexStart: vertices.starts,
    ringStart: rings.starts,
    partStart: parts.starts,
    partKinds: new Uint8Array(parts.items.map((part) => arrays.partKinds[part]!)),
    partFeatures,
    partBoxes: valuesAt(arrays.partBoxes, parts.items, 4),
    isMulti: new Uint8Array(features.map((feature) => arrays.isMulti[feature]!)),
    verbatim,
  };
}
