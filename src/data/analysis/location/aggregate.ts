/** Counts, sums and averages the features of a layer by the polygons of another, or by a grid. */
import { KasugaiError } from '../../../errors.ts';
import type { Phrase } from '../../../language.ts';
import { anchorOf } from '../../geometry/anchor.ts';
import { AreaIndex } from '../../geometry/area-index.ts';
import { areWithin } from '../../geometry/between.ts';
import { Shapes } from '../../geometry/shapes.ts';
import { take } from '../../geometry/take.ts';
import { excerpt, textOf } from '../../values.ts';
import type { Input, Kernel, MadeFeatures } from '../kernel.ts';
import { gridOver } from './grid.ts';
import { featuresAround, isReportDue, placedOf, pointOf } from './placed.ts';
import { Tally } from './tally.ts';

export interface AggregateOptions {
  /** With it there is no second input. */
  cellMeters?: number;
  /** The name of the first input's column, if it has one. */
  field?: string;
  /** For all but single points. Default: `center` for polygons, else `intersects`. */
  countBy?: 'center' | 'intersects';
}

export interface AggregateFacts {
  /** Features that took part. */
  total: number;
  inNoArea: number;
  /** Each of these is counted in every one of its areas. */
  inSeveralAreas: number;
  areaCount: number;
  emptyAreaCount: number;
  /** Of the features that are in an area. */
  values?: { numbers: number; blank: number; notNumbers: number };
  /** The rules that features were counted by. */
  rules: ('point' | 'center' | 'intersects')[];
}

function polygonsOf({ shapes, title }: Input, warnings: Phrase[]): Int32Array {
  const areas = placedOf(shapes, (feature) => shapes.kindOf(feature) === 'polygon');
  const others = placedOf(shapes).length - areas.length;

  if (others > 0 && areas.length === 0) {
    throw new KasugaiError('invalidArguments', {
      en: `"${title}" has no polygons to count by. Name a layer of areas, or give cellMeters for a grid.`,
      ja: `「${title}」には集計に使える面（ポリゴン）がありません。区域のレイヤーか、メッシュの大きさを指定してください。`,
    });
  }
  if (others > 0) {
    warnings.push({
      en: `"${title}" has ${others} points or lines, which are not areas and are left out.`,
      ja: `「${title}」の点・線 ${others} 件は区域ではないため、除きました。`,
    });
  }

  return areas;
}

function valueWarnings({ numbers, blank, notNumbers, example }: Tally, field: string): Phrase[] {
  const [name, quoted] = [excerpt(field), excerpt(textOf(example))];

  if (numbers === 0 && notNumbers > 0) {
    throw new KasugaiError('invalidArguments', {
      en: `The field "${name}" holds no numbers, but such values as "${quoted}". Name another, or leave out "field" to count.`,
      ja: `属性「${name}」の値は「${quoted}」などで、数値ではありません。別の属性を指定してください。`,
    });
  }

  const warning = {
    en: `"${name}" is blank in ${blank} features and not a number in ${notNumbers}${quoted && ` (such as "${quoted}")`}. They are counted, but not summed or averaged.`,
    ja: `「${name}」が空欄の ${blank} 件と、数値でない ${notNumbers} 件${quoted && `（「${quoted}」など）`}は、件数には含め、合計と平均からは除きました。`,
  };

  return blank + notNumbers > 0 ? [warning] : [];
}

export const run: Kernel<AggregateOptions, AggregateFacts> = ([input, by], options, report) => {
  const {
    shapes,
    columns: [column],
  } = input!;
  const { longitudes, latitudes } = shapes.arrays;
  const warnings: Phrase[] = [];
  const origins = by && polygonsOf(by, warnings);
  const areas = by
    ? new Shapes(take(by.shapes.arrays, origins!))
    : gridOver(shapes, options.cellMeters!);
  const index = new AreaIndex(areas);
  const tally = new Tally(areas.featureTotal);
  const features = placedOf(shapes);
  const rules = new Set<AggregateFacts['rules'][number]>();

  function areasOf(feature: number): number[] {
    const rule =
      options.countBy ?? (shapes.kindOf(feature) === 'polygon' ? 'center' : 'intersects');

    rules.add(rule);
    if (rule === 'intersects') {
      return featuresAround(shapes, feature, areas).filter((area) =>
        areWithin(shapes, feature, areas, area, 0),
      );
    }

    const { longitude, latitude } = anchorOf(shapes, feature);
    const count = index.find(longitude, latitude);

    return index.found.slice(0, count);
  }

  let hasPoints = false;

  for (let done = 0; done < features.length; done++) {
    const feature = features[done]!;
    const vertex = pointOf(shapes, feature);
    const found = vertex < 0 ? areasOf(feature) : index.found;
    const count = vertex < 0 ? found.length : index.find(longitudes[vertex]!, latitudes[vertex]!);

    tally.count(found, count);
    if (column && count > 0) tally.add(found, count, column(feature));
    if (isReportDue(done, vertex)) report({ done, total: features.length });
    hasPoints ||= vertex >= 0;
  }

  const { counts, numbers, blank, notNumbers } = tally;
  const columns: MadeFeatures['columns'] = [['count', counts]];

  if (column) {
    warnings.push(...valueWarnings(tally, options.field!));
    columns.push(
      ['sum', Float64Array.from(counts, (_, area) => tally.sumOf(area))],
      ['mean', Float64Array.from(counts, (_, area) => tally.meanOf(area))],
    );
  }

  return {
    features:
      counts.length > 0
        ? { shapes: areas.arrays, origins: by ? [undefined, origins] : [], columns }
        : undefined,
    facts: {
      total: features.length,
      inNoArea: tally.outside,
      inSeveralAreas: tally.inSeveral,
      areaCount: counts.length,
      emptyAreaCount: counts.filter((count) => count === 0).length,
      ...(column && { values: { numbers, blank, notNumbers } }),
      rules: [...(hasPoints ? (['point'] as const) : []), ...rules],
    },
    warnings,
  };
};
