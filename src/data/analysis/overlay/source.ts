import { KasugaiError } from '../../../errors.ts';
import type { Phrase } from '../../../language.ts';
import { MAX_INPUT_VERTICES } from '../../../overlay-limits.ts';
import type { Patch } from '../../clipping/unions.ts';
import { onGrid, type Ring } from '../../clipping/grid.ts';
import { piecesOf, type Flaw, type Pieces } from '../../clipping/pieces.ts';
import type { Progress } from '../../contract.ts';
import { polygonsOf } from '../../geometry/members.ts';
import type { Shapes } from '../../geometry/shapes.ts';
import type { Input } from '../kernel.ts';

const REPORTS = 200;

export const counted = (count: number) => count.toLocaleString('en');

/** Gives a function to call after each of `total` steps. */
export function ticker(report: (progress: Progress) => void, total: number): () => void {
  const interval = Math.ceil(total / REPORTS);
  let done = 0;

  return () => {
    if (++done % interval === 0) report({ done, total });
  };
}

function checkSize({ title, shapes }: Input, features: number[]) {
  const { partStart, ringStart, vertexStart } = shapes.arrays;
  const startOf = (feature: number) => vertexStart[ringStart[partStart[feature]!]!]!;
  const size = features.reduce((sum, feature) => sum + startOf(feature + 1) - startOf(feature), 0);
  if (size <= MAX_INPUT_VERTICES) return;

  throw new KasugaiError('tooLarge', {
    en: `"${title}" has ${counted(size)} vertices, and this works on up to ${counted(MAX_INPUT_VERTICES)}. Filter the layer first.`,
    ja: `「${title}」には頂点が ${counted(size)} 個あり、上限の ${counted(MAX_INPUT_VERTICES)} 個を超えています。先にレイヤーを絞り込んでください。`,
  });
}

export const placedIn = (shapes: Shapes) =>
  [...shapes.arrays.isMulti.keys()].filter((feature) => shapes.isPlaced(feature));

/** Reads a layer's features as valid shapes, and keeps count of what that took. */
export class Source {
  readonly shapes: Shapes;
  readonly title: string;
  private readonly flawed = { mended: new Set<number>(), collapsed: new Set<number>() };

  constructor(
    input: Input,
    readonly features = placedIn(input.shapes),
  ) {
    checkSize(input, features);
    this.shapes = input.shapes;
    this.title = input.title;
  }

  read(feature: number): Pieces {
    const { arrays } = this.shapes;
    const note = (flaw: Flaw) => void this.flawed[flaw].add(feature);
    // The arrays hold an open ring closed. The copy that is kept for export does not.
    const written = arrays.verbatim.get(feature);
    const rings = written ? polygonsOf(written).flat() : [];

    if (rings.some((ring) => String(ring[0]) !== String(ring.at(-1)))) note('mended');

    return piecesOf(arrays, feature, note);
  }

  /** Ground that is made from a feature, and lies near it. */
  patchAt(feature: number, rings: () => Ring[]): Patch {
    const { minX, minY, maxX, maxY } = this.shapes.partBox(this.shapes.arrays.partStart[feature]!);

    return { ...onGrid((minX + maxX) / 2, (minY + maxY) / 2), rings };
  }

  get warnings(): Phrase[] {
    const { title, flawed } = this;
    const mended = {
      en: `Invalid polygons (open, crossing or overlapping rings) were mended in ${counted(flawed.mended.size)} of the features of "${title}".`,
      ja: `「${title}」の地物 ${counted(flawed.mended.size)} 件は、ポリゴンが不正（閉じていない、交差・重複がある）だったため、修復して計算しました。`,
    };
    const collapsed = {
      en: `Polygons that enclose no area were left out of ${counted(flawed.collapsed.size)} of the features of "${title}".`,
      ja: `「${title}」の地物 ${counted(flawed.collapsed.size)} 件に面積のないポリゴンがあり、そのポリゴンは計算から除きました。`,
    };

    return [
      ...(flawed.mended.size > 0 ? [mended] : []),
      ...(flawed.collapsed.size > 0 ? [collapsed] : []),
    ];
  }
}
