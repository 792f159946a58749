import { KasugaiError } from '../../../errors.ts';
import { bordersOf } from '../../clipping/lines.ts';
import { areaOf, lengthOf } from '../../clipping/surface.ts';
import type { Input, Kernel } from '../kernel.ts';
import { merged } from './merge.ts';
import { areasOf, exceeds, rounded, type Totals } from './rows.ts';
import { Source, ticker } from './source.ts';

interface Facts extends Totals {
  /** Of the ground covered, holes included. */
  perimeterMeters?: number;
  /** With each shared stretch counted once. Given only if lines share any. */
  distinctLengthMeters?: number;
}

function only({ shapes, title }: Input, index: number): number[] {
  if (shapes.isPlaced(index)) return [index];

  throw new KasugaiError('notFound', {
    en: `"${title}" has no feature ${index} on the map. Use an index that another tool gave.`,
    ja: `「${title}」の地図上に ${index} 番の地物はありません。`,
  });
}

export const run: Kernel<{ index?: number }, Facts> = ([input], { index }, report) => {
  const source = new Source(input!, index === undefined ? undefined : only(input!, index));
  const tick = ticker(report, source.features.length);
  const sums = { area: 0, length: 0 };
  const { lines, polygons } = merged(source, source.features, (pieces) => {
    sums.area += areaOf(pieces.polygons);
    sums.length += lengthOf(pieces.lines);
    tick();
  });
  const distinct = lengthOf(lines);
  // A layer of points has neither, and says so with zeros.
  const hasNeither = lines.length + polygons.length === 0;

  return {
    facts: {
      count: source.features.length,
      ...((polygons.length > 0 || hasNeither) && {
        ...areasOf(sums.area, areaOf(polygons)),
        perimeterMeters: rounded(lengthOf(bordersOf(polygons.flat()))),
      }),
      ...((lines.length > 0 || hasNeither) && { lengthMeters: rounded(sums.length) }),
      ...(exceeds(sums.length, distinct) && { distinctLengthMeters: rounded(distinct) }),
    },
    warnings: source.warnings,
  };
};
