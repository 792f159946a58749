/** Cuts one layer by the polygons of another. */
import { KasugaiError } from '../../../errors.ts';
import type { Phrase } from '../../../language.ts';
import { unite } from '../../clipping/unions.ts';
import { cut } from '../../clipping/cut.ts';
import { isEmpty } from '../../clipping/pieces.ts';
import { polygonsOf } from '../../clipping/polygons.ts';
import { Region } from '../../clipping/region.ts';
import { sizesOf, type Sizes } from '../../clipping/surface.ts';
import type { Kernel } from '../kernel.ts';
import { candidatesIn } from './candidates.ts';
import { rounded, Rows, type Totals } from './rows.ts';
import { counted, Source, ticker } from './source.ts';

interface Options {
  operation: 'intersect' | 'clip' | 'difference';
}

interface Facts extends Totals {
  /** The features that went in, and those of them that have a row. */
  inputCount: number;
  inputsWithResult: number;
  otherCount: number;
}

/** Says what of the overlay cannot cut, and refuses one of which nothing can. */
function checkOverlay({ features, shapes, title }: Source): Phrase[] {
  const others = features.filter((feature) => shapes.kindOf(feature) !== 'polygon').length;
  if (others === 0) return [];
  if (others === features.length) {
    throw new KasugaiError('invalidArguments', {
      en: `The layer that cuts must have polygons, and "${title}" has none. Swap the layers, or make polygons with bufferLayer.`,
      ja: `重ねるレイヤーにはポリゴンが必要ですが、「${title}」にはありません。レイヤーを入れ替えるか、先にバッファーを作成してください。`,
    });
  }

  return [
    {
      en: `Only the polygons of "${title}" were used. Points and lines left out: ${counted(others)}.`,
      ja: `「${title}」はポリゴンだけを使い、点と線 ${counted(others)} 件は除きました。`,
    },
  ];
}

/** Each feature of the overlay cuts by itself. */
function eachCutter(subject: Source, overlay: Source) {
  const candidatesOf = candidatesIn(overlay.shapes, subject.shapes);
  const regions: Region[] = [];

  return (feature: number) =>
    [...candidatesOf(feature)]
      .sort((a, b) => a - b)
      .map((origin) => ({
        origin,
        region: (regions[origin] ??= new Region(overlay.read(origin).polygons.flat())),
      }));
}

/** The overlay cuts as one, so that the borders within it leave no trace. */
function oneCutter(subject: Source, overlay: Source, tick: () => void) {
  const candidatesOf = candidatesIn(overlay.shapes, subject.shapes);
  const near = new Set<number>();

  for (const feature of subject.features) {
    if (near.size === overlay.features.length) break;

    for (const candidate of candidatesOf(feature)) near.add(candidate);
  }
  for (let left = near.size; left < overlay.features.length; left++) tick();

  const patches = [...near].map((feature) =>
    overlay.patchAt(feature, () => {
      tick();

      return overlay.read(feature).polygons.flat();
    }),
  );
  const cutters = [{ origin: -1, region: new Region(polygonsOf(unite(patches)).flat()) }];

  return () => cutters;
}

/** By area, else by length, else by the number of points. */
function percentOf(part: Sizes, whole: Sizes): number {
  const measure = (['area', 'length', 'points'] as const).find((name) => whole[name] > 0);

  return measure ? rounded((100 * part[measure]) / whole[measure]) : 100;
}

export const run: Kernel<Options, Facts> = (inputs, { operation }, report) => {
  const [subject, overlay] = inputs.map((input) => new Source(input)) as [Source, Source];
  const unused = checkOverlay(overlay);
  const isPairwise = operation === 'intersect';
  const tick = ticker(report, subject.features.length + (isPairwise ? 0 : overlay.features.length));
  const cuttersOf = isPairwise ? eachCutter(subject, overlay) : oneCutter(subject, overlay, tick);
  const rows = new Rows();
  const subjects: number[] = [];
  const overlays: number[] = [];
  const percents: number[] = [];

  for (const feature of subject.features) {
    const whole = subject.read(feature);
    const sizes = sizesOf(whole);

    for (const { origin, region } of cuttersOf(feature)) {
      const pieces = cut(whole, region, operation !== 'difference');
      if (isEmpty(pieces)) continue;

      percents.push(percentOf(rows.add(pieces), sizes));
      subjects.push(feature);
      overlays.push(origin);
    }
    tick();
  }

  const { features, totals } = rows.finish(
    [subjects, isPairwise ? overlays : undefined],
    [['percent', percents]],
  );

  return {
    features,
    facts: {
      ...totals,
      inputCount: subject.features.length,
      inputsWithResult: new Set(subjects).size,
      otherCount: overlay.features.length,
    },
    warnings: [...subject.warnings, ...overlay.warnings, ...unused],
  };
};
