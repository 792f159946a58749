import { anchorOf } from '../../geometry/anchor.ts';
import { PointGrid } from '../../geometry/point-grid.ts';
import type { Shapes } from '../../geometry/shapes.ts';

/** Progress is reported after so many points. A larger feature is reported by itself. */
const POINTS_PER_REPORT = 4096;

/** The features that are on the map, and that pass the test if there is one. */
export function placedOf(shapes: Shapes, test?: (feature: number) => boolean): Int32Array {
  const features = new Int32Array(shapes.featureTotal);
  let count = 0;

  for (let feature = 0; feature < features.length; feature++) {
    if (shapes.isPlaced(feature) && (!test || test(feature))) features[count++] = feature;
  }

  return features.subarray(0, count);
}

/** The vertex of a feature that is a single point, else -1. */
export function pointOf(shapes: Shapes, feature: number): number {
  const first = shapes.firstVertexOf(feature);

  return shapes.firstVertexOf(feature + 1) === first + 1 ? first : -1;
}

export const isReportDue = (done: number, vertex: number) =>
  vertex < 0 || done % POINTS_PER_REPORT === 0;

/** The features of `others` that have a part whose bounds meet those of a part of this one. */
export function featuresAround(shapes: Shapes, feature: number, others: Shapes): number[] {
  const { partStart } = shapes.arrays;
  const found = new Set<number>();

  for (let part = partStart[feature]!; part < partStart[feature + 1]!; part++) {
    for (const { parts } of others.partsIn(shapes.partBox(part))) {
      for (const near of parts) found.add(others.arrays.partFeatures[near]!);
    }
  }

  return [...found];
}

/** Features that each stand at one position. */
export interface Points {
  features: Int32Array;
  /** Its ids are places in `features`. */
  grid: PointGrid;
}

function split(shapes: Shapes): { points: Points; others: number[] } {
  const { longitudes, latitudes } = shapes.arrays;
  const features = placedOf(shapes);
  const others: number[] = [];

  // As many vertices as features: they are all points, and need no copying.
  if (features.length === longitudes.length && features.length === shapes.featureTotal) {
    return { points: { features, grid: new PointGrid(longitudes, latitudes) }, others };
  }

  const [xs, ys] = [new Float64Array(features.length), new Float64Array(features.length)];
  let count = 0;

  for (const feature of features) {
    const vertex = pointOf(shapes, feature);

    if (vertex < 0) {
      others.push(feature);
      continue;
    }
    xs[count] = longitudes[vertex]!;
    ys[count] = latitudes[vertex]!;
    features[count++] = feature;
  }

  return {
    points: {
      features: features.subarray(0, count),
      grid: new PointGrid(xs.subarray(0, count), ys.subarray(0, count)),
    },
    others,
  };
}

const splits = new WeakMap<Shapes, ReturnType<typeof split>>();

/** The placed features that are single points, with an index that lasts, and the rest. */
export function splitPoints(shapes: Shapes) {
  return splits.get(shapes) ?? splits.set(shapes, split(shapes)).get(shapes)!;
}

/** A position on each feature: where its label goes. */
export function centersOf(shapes: Shapes, features: number[]): Points {
  const centers = features.map((feature) => anchorOf(shapes, feature));

  return {
    features: Int32Array.from(features),
    grid: new PointGrid(
      Float64Array.from(centers, ({ longitude }) => longitude),
      Float64Array.from(centers, ({ latitude }) => latitude),
    ),
  };
}
