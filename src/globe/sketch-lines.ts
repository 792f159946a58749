/** A sketch's line in space: laid on the ground, and cut where it leaves sight. */
import type { Position } from '../data/contract.ts';
import { chord, wrapLongitude } from '../ellipsoid.ts';
import { Cartesian3, type Scene } from './cesium.ts';

/** In metres. Nothing nearer to the camera can be projected. */
const NEAREST = 1;
/** Of the earth's radius: ground may lie some hundreds of metres under the ellipsoid. */
const DEEPEST = 1e-4;
/** A line takes the ground's height at about this many places, each of them at every frame. */
const SAMPLES = 500;

/** Positive on the side of a plane that can be seen. */
export type Side = (point: Cartesian3) => number;

/** The runs of a line that lie on the seen side. */
export function clip(line: Cartesian3[], side: Side): Cartesian3[][] {
  const runs: Cartesian3[][] = [[]];

  line.forEach((point, at) => {
    const before = line[at - 1] ?? point;
    const [from, to] = [side(before), side(point)];

    if (from > 0 !== to > 0) {
      if (to > 0) runs.push([]);
      runs.at(-1)!.push(Cartesian3.lerp(before, point, from / (from - to), new Cartesian3()));
    }
    if (to > 0) runs.at(-1)!.push(point);
  });

  return runs;
}

/** This side of the horizon, and in front of the camera. */
export function sidesOf({ camera, ellipsoid }: Scene): Side[] {
  const { positionWC: eye, directionWC: ahead } = camera;
  const horizon = Cartesian3.multiplyComponents(eye, ellipsoid.oneOverRadiiSquared, eye.clone());

  return [
    (point) => Cartesian3.dot(point, horizon) - 1 + DEEPEST,
    (point) => Cartesian3.dot(point, ahead) - Cartesian3.dot(eye, ahead) - NEAREST,
  ];
}

/** The same line, in steps short enough to follow hills. */
export function inSteps(path: readonly Position[]): Position[] {
  const lengths = path.map((place, at) => chord(place, path[at + 1] ?? place));
  const step = lengths.reduce((sum, length) => sum + length, 0) / SAMPLES;

  return path.flatMap((from, at) => {
    const to = path[at + 1] ?? from;
    const length = Math.ceil(lengths[at]! / step) || 1;

    return Array.from({ length }, (_, part) => ({
      latitude: from.latitude + ((to.latitude - from.latitude) * part) / length,
      longitude: from.longitude + (wrapLongitude(to.longitude - from.longitude) * part) / length,
    }));
  });
}
