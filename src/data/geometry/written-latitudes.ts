import type { Geometry } from 'geojson';
import type { Box } from './box.ts';
import type { Shapes } from './shapes.ts';

function latitudesOf(geometry: Geometry): number[] {
  const within = (list: unknown[]): number[] =>
    list.some(Array.isArray) ? (list as unknown[][]).flatMap(within) : list.slice(1, 2).map(Number);

  return geometry.type === 'GeometryCollection'
    ? geometry.geometries.flatMap(latitudesOf)
    : within(geometry.coordinates);
}

/** A ring that goes round a pole is closed there, which its file knows nothing of. */
export function writtenLatitudes(
  shapes: Shapes,
  firstPart: number,
  endPart: number,
): Pick<Box, 'minY' | 'maxY'> {
  const { partFeatures, partStart, partBoxes, verbatim } = shapes.arrays;
  const range = { minY: Infinity, maxY: -Infinity };

  for (let part = firstPart; part < endPart; part++) {
    const feature = partFeatures[part]!;
    const written = verbatim.get(feature);
    const isCounted = written && part > Math.max(firstPart, partStart[feature]!);
    if (isCounted || !shapes.isPlaced(feature)) continue;

    const edges = [partBoxes[part * 4 + 1]!, partBoxes[part * 4 + 3]!];
    for (const latitude of written ? latitudesOf(written) : edges) {
      range.minY = Math.min(range.minY, latitude);
      range.maxY = Math.max(range.maxY, latitude);
    }
  }

  return range;
}
