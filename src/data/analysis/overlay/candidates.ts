import { boxOf, onGrid, SEAM } from '../../clipping/grid.ts';
import { indexOf } from '../../clipping/region.ts';
import type { Box } from '../../geometry/box.ts';
import { POLYGON, type Shapes } from '../../geometry/shapes.ts';

/** A part may run on past the antimeridian. */
const SHIFTS = [0, 2 * SEAM, -2 * SEAM];

/** A layer's own boxes are those of outlines, and miss a hole that lies outside its outline. */
function boxOfPart({ arrays }: Shapes, part: number): Box {
  const { longitudes, latitudes, ringStart, vertexStart } = arrays;
  const [first, end] = [vertexStart[ringStart[part]!]!, vertexStart[ringStart[part + 1]!]!];
  let [west, south, east, north] = [Infinity, Infinity, -Infinity, -Infinity];

  for (let vertex = first; vertex < end; vertex++) {
    west = Math.min(west, longitudes[vertex]!);
    east = Math.max(east, longitudes[vertex]!);
    south = Math.min(south, latitudes[vertex]!);
    north = Math.max(north, latitudes[vertex]!);
  }

  return boxOf([onGrid(west, south), onGrid(east, north)]);
}

/** Gives the overlay's features that have a polygon whose box meets that of a part of the feature. */
export function candidatesIn(overlay: Shapes, subject: Shapes): (feature: number) => Set<number> {
  const { partKinds, partFeatures } = overlay.arrays;
  const { partStart } = subject.arrays;
  const polygons = [...overlay.parts].filter((part) => partKinds[part] === POLYGON);
  const search = indexOf(polygons.map((part) => boxOfPart(overlay, part)));

  return (feature) => {
    const found = new Set<number>();

    for (let part = partStart[feature]!; part < partStart[feature + 1]!; part++) {
      const { minX, minY, maxX, maxY } = boxOfPart(subject, part);

      for (const shift of SHIFTS) {
        for (const at of search({ minX: minX + shift, minY, maxX: maxX + shift, maxY })) {
          found.add(partFeatures[polygons[at]!]!);
        }
      }
    }

    return found;
  };
}
