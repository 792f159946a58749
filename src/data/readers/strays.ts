import { wrapLongitude } from '../../ellipsoid.ts';
import type { Bbox } from '../contract.ts';
import { bboxOf } from '../geometry/antimeridian.ts';
import { emptyBox } from '../geometry/box.ts';
import type { Shapes } from '../geometry/shapes.ts';

/** A point is a stray if it is this many degrees from the middle while most others are near it. */
const STRAY_DEGREES = 20;
const NEAR_DEGREES = 5;
const NEAR_SHARE = 0.9;
const MEDIAN_SAMPLE = 101;

function median(values: Float64Array): number {
  const step = Math.ceil(values.length / MEDIAN_SAMPLE);
  const sample = values.filter((_, index) => index % step === 0).sort();

  return sample[sample.length >> 1]!;
}

/** Among single points, the features whose position is valid but most likely mistyped. */
export function straysOf({ arrays: { longitudes, latitudes, partFeatures } }: Shapes): number[] {
  const [x, y] = [median(longitudes), median(latitudes)];
  const gaps = longitudes.map((longitude, point) =>
    Math.max(Math.abs(wrapLongitude(longitude - x)), Math.abs(latitudes[point]! - y)),
  );
  if (gaps.filter((gap) => gap <= NEAR_DEGREES).length < gaps.length * NEAR_SHARE) return [];

  return [...partFeatures.filter((_, point) => gaps[point]! > STRAY_DEGREES)];
}

/** The box around all points but the strays. Those that remain are never half a world apart. */
export function boxWithout(
  strays: Set<number>,
  { arrays: { longitudes, latitudes, partFeatures } }: Shapes,
): Bbox {
  const middle = median(longitudes);
  const box = emptyBox();

  for (const [point, feature] of partFeatures.entries()) {
    if (strays.has(feature)) continue;

    const x = middle + wrapLongitude(longitudes[point]! - middle);
    box.minX = Math.min(box.minX, x);
    box.maxX = Math.max(box.maxX, x);
    box.minY = Math.min(box.minY, latitudes[point]!);
    box.maxY = Math.max(box.maxY, latitudes[point]!);
  }

  return bboxOf(box);
}
