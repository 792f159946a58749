/** Sorts the polygons that are raised into neighbourhoods, and says where each meets the ground. */
import { perDataset } from '../dataset.ts';
import { emptyBox, type Box } from '../geometry/box.ts';
import { EQUATOR_METERS } from '../geometry/mercator.ts';
import { NumberList } from '../geometry/number-list.ts';
import { POLYGON, type ShapeArrays } from '../geometry/shapes.ts';

/** A block is one draw call, and is left out when it is not in view. */
const BLOCK_CORNERS = 16_000;
/** Within this many degrees, 32 bits hold a position to a few centimetres. */
const BLOCK_DEGREES = 5;
/** The ground under a larger polygon is also looked up at its corners. */
export const SMALL_METERS = 20;
const MAX_CORNER_SAMPLES = 8;

export interface Block {
  parts: Uint32Array;
  /** Around the middles of its polygons. */
  box: Box;
}

const middleOf = ({ partBoxes }: ShapeArrays, part: number, axis: 0 | 1) =>
  (partBoxes[4 * part + axis]! + partBoxes[4 * part + axis + 2]!) / 2;

/** The longer side of a polygon's box, in degrees. */
export const spanOf = ({ partBoxes: boxes }: ShapeArrays, part: number) =>
  Math.max(boxes[4 * part + 2]! - boxes[4 * part]!, boxes[4 * part + 3]! - boxes[4 * part + 1]!);

/** The same, in metres or somewhat more. */
export const widthOf = (arrays: ShapeArrays, part: number) =>
  (spanOf(arrays, part) / 360) * EQUATOR_METERS;

function split(arrays: ShapeArrays, parts: Uint32Array): Block[] {
  const { vertexStart, ringStart } = arrays;
  const box = emptyBox();
  let corners = 0;

  for (const part of parts) {
    const [x, y] = [middleOf(arrays, part, 0), middleOf(arrays, part, 1)];

    box.minX = Math.min(box.minX, x);
    box.maxX = Math.max(box.maxX, x);
    box.minY = Math.min(box.minY, y);
    box.maxY = Math.max(box.maxY, y);
    corners += vertexStart[ringStart[part + 1]!]! - vertexStart[ringStart[part]!]!;
  }

  const [width, height] = [box.maxX - box.minX, box.maxY - box.minY];
  if (corners <= BLOCK_CORNERS && Math.max(width, height) <= BLOCK_DEGREES) return [{ parts, box }];

  const axis = width > height ? 0 : 1;
  const divide = axis === 0 ? box.minX + width / 2 : box.minY + height / 2;
  const halves = [true, false].map((isLow) =>
    parts.filter((part) => middleOf(arrays, part, axis) < divide === isLow),
  );

  return halves.every(({ length }) => length > 0)
    ? halves.flatMap((half) => split(arrays, half))
    : [{ parts, box }];
}

export const blocksOf = perDataset(({ shapes, extruded }): Block[] => {
  const { partKinds, partFeatures } = shapes.arrays;
  const parts = shapes.parts.filter(
    (part) => partKinds[part] === POLYGON && extruded?.heights[partFeatures[part]!],
  );

  return parts.length > 0 ? split(shapes.arrays, parts) : [];
});

/** How many of the places of `footingOf` belong to a polygon. The first is its middle. */
export function sampleCountOf(arrays: ShapeArrays, part: number): number {
  const { vertexStart, ringStart } = arrays;
  const corners = vertexStart[ringStart[part]! + 1]! - vertexStart[ringStart[part]!]! - 1;

  return 1 + (widthOf(arrays, part) > SMALL_METERS ? Math.min(corners, MAX_CORNER_SAMPLES) : 0);
}

/** Longitude and latitude of each place where the ground's height is needed, block by block. */
export function footingOf(arrays: ShapeArrays, blocks: Block[]): Float64Array {
  const { longitudes, latitudes, vertexStart, ringStart } = arrays;
  const places = new NumberList();

  for (const { parts } of blocks) {
    for (const part of parts) {
      const first = vertexStart[ringStart[part]!]!;
      const corners = vertexStart[ringStart[part]! + 1]! - first - 1;
      const samples = sampleCountOf(arrays, part) - 1;

      places.push(middleOf(arrays, part, 0));
      places.push(middleOf(arrays, part, 1));
      for (let sample = 0; sample < samples; sample++) {
        const vertex = first + Math.floor((sample * corners) / samples);

        places.push(longitudes[vertex]!);
        places.push(latitudes[vertex]!);
      }
    }
  }

  return places.view().slice();
}
