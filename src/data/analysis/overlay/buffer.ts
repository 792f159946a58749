import { KasugaiError } from '../../../errors.ts';
import { unite } from '../../clipping/unions.ts';
import { bufferBy, QUARTER_SEGMENTS } from '../../clipping/buffer.ts';
import type { Ring } from '../../clipping/grid.ts';
import { noPieces } from '../../clipping/pieces.ts';
import { polygonsOf } from '../../clipping/polygons.ts';
import type { Kernel } from '../kernel.ts';
import { checkResultSize, Rows, type Totals } from './rows.ts';
import { counted, Source, ticker } from './source.ts';

interface Options {
  meters: number;
  dissolve: boolean;
}

function checkShrinkable({ features, shapes, title }: Source) {
  if (features.length === 0 || features.some((one) => shapes.kindOf(one) === 'polygon')) return;

  throw new KasugaiError('invalidArguments', {
    en: `Only polygons can shrink, and "${title}" has none. Give a positive distance.`,
    ja: `縮められるのはポリゴンだけですが、「${title}」にはありません。正の距離を指定してください。`,
  });
}

export const run: Kernel<Options, Totals & { inputCount: number }> = (
  [input],
  { meters, dissolve },
  report,
) => {
  const source = new Source(input!);
  const tick = ticker(report, source.features.length);
  const buffer = bufferBy(meters);
  const rows = new Rows();
  let remaining = 0;

  function bufferOf(feature: number): Ring[] {
    const rings = buffer(source.read(feature));

    if (rings.length > 0) remaining++;
    tick();

    return rings;
  }

  function addRow(rings: Ring[]): boolean {
    const polygons = polygonsOf(rings);

    if (polygons.length > 0) rows.add({ ...noPieces(), polygons });

    return polygons.length > 0;
  }

  if (meters < 0) checkShrinkable(source);
  // Each buffer has about a circle's vertices, or more.
  else if (!dissolve) checkResultSize(0, source.features.length * 4 * QUARTER_SEGMENTS);

  const patches = source.features.map((one) => source.patchAt(one, () => bufferOf(one)));
  const kept = dissolve
    ? undefined
    : source.features.filter((_, at) => addRow(patches[at]!.rings()));

  if (dissolve) addRow(unite(patches));

  const { features, totals } = rows.finish([kept], dissolve ? [['count', [remaining]]] : []);
  const lost = source.features.length - (kept?.length ?? remaining);
  const vanished = {
    en: `Nothing is left of ${counted(lost)} of the features of "${source.title}" at this distance.`,
    ja: `「${source.title}」の地物 ${counted(lost)} 件は、この距離では何も残りません。`,
  };

  return {
    features,
    facts: { ...totals, inputCount: source.features.length },
    warnings: [...source.warnings, ...(lost > 0 ? [vanished] : [])],
  };
};
