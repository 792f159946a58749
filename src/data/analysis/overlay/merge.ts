import type { Position } from 'geojson';
import { unite } from '../../clipping/unions.ts';
import type { Path } from '../../clipping/grid.ts';
import { mergedLines } from '../../clipping/lines.ts';
import type { Pieces } from '../../clipping/pieces.ts';
import { polygonsOf } from '../../clipping/polygons.ts';
import type { Source } from './source.ts';

/** Features as one shape, which holds each place once. `onRead` is given each as its turn comes. */
export function merged(
  source: Source,
  features: number[],
  onRead: (pieces: Pieces) => void,
): Pieces {
  const points = new Map<string, Position>();
  const lines: Path[] = [];

  const patches = features.map((feature) =>
    source.patchAt(feature, () => {
      const pieces = source.read(feature);

      for (const point of pieces.points) points.set(String(point), point);
      for (const line of pieces.lines) lines.push(line);
      onRead(pieces);

      return pieces.polygons.flat();
    }),
  );
  const polygons = polygonsOf(unite(patches));

  return { points: [...points.values()], lines: mergedLines(lines), polygons };
}
