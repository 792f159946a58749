/** Counts, sums and averages the features of a layer by the polygons of another, or by a grid. */
import { wrapLongitude } from '../../../ellipsoid.ts';
import { KasugaiError } from '../../../errors.ts';
import type { Phrase } from '../../../language.ts';
import type { Progress } from '../../contract.ts';
import { areWithin } from '../../geometry/between.ts';
import { pointsInAreas } from '../../geometry/points-in-areas.ts';
import { Shapes } from '../../geometry/shapes.ts';
import { take } from '../../geometry/take.ts';
import { excerpt, textOf } from '../../values.ts';
import type { Input, Kernel, MadeFeatures } from '../kernel.ts';
import { gridOver } from './grid.ts';
import { centersOf, featuresAround, placedOf, splitPoints } from './placed.ts';
import { Tally } from './tally.ts';

const CENTER_DECIMALS = 6;

type Rule = 'point' | 'center' | 'intersects';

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
  rules: Rule[];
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

/** Tells the tally of each feature's areas. Gives the rules that it went by. */
function assign(
  shapes: Shapes,
  areas: Shapes,
  tally: Tally,
  { countBy }: AggregateOptions,
  report: (progress: Progress) => void,
) {
  const { points, others } = splitPoints(shapes);
  const rules = new Set<Rule>(points.features.length > 0 ? ['point'] : []);
  const centered = others.filter((feature, done) => {
    const rule = countBy ?? (shapes.kindOf(feature) === 'polygon' ? 'center' : 'intersects');

    rules.add(rule);
    report({ done, total: others.length });
    for (const area of rule === 'center' ? [] : featuresAround(shapes, feature, areas)) {
      if (areWithin(shapes, feature, areas, area, 0)) tally.add(feature, area);
    }

    return rule === 'center';
  });

  for (const { features, grid } of [points, centersOf(shapes, centered)]) {
    if (features.length === 0) continue;

    pointsInAreas(grid, areas, (area, found) => tally.addAll(features, found, area), report);
  }

  return { total: points.features.length + others.length, rules: [...rules] };
}

/** A grid keeps only the cells that have something in them, each with its centre. */
function occupied(
  grid: Shapes,
  counts: Uint32Array,
  columns: MadeFeatures['columns'],
): MadeFeatures {
  const cells = placedOf(grid, (cell) => counts[cell]! > 0);
  const boxes = Array.from(cells, (cell) => grid.partBox(cell));
  const rounded = (degrees: number) => Number(degrees.toFixed(CENTER_DECIMALS));

  return {
    shapes: take(grid.arrays, cells),
    origins: [],
    columns: [
      ['latitude', boxes.map(({ minY, maxY }) => rounded((minY + maxY) / 2))],
      ['longitude', boxes.map(({ minX, maxX }) => rounded(wrapLongitude((minX + maxX) / 2)))],
      ...columns.map(([name, values]): [string, unknown[]] => [
        name,
        Array.from(cells, (cell) => values[cell]),
      ]),
    ],
  };
}

export const run: Kernel<AggregateOptions, AggregateFacts> = ([input, by], options, report) => {
  const { shapes } = input!;
  const [column] = input!.columns;
  const warnings: Phrase[] = [];
  const origins = by && polygonsOf(by, warnings);
  const areas = by
    ? new Shapes(take(by.shapes.arrays, origins!))
    : gridOver(shapes, options.cellMeters!);
  const tally = new Tally(shapes.featureTotal, areas.featureTotal, column);
  const { total, rules } = assign(shapes, areas, tally, options, report);
  const { counts, numbers, blank, notNumbers } = tally;
  const columns: MadeFeatures['columns'] = [['count', counts]];

  if (column) {
    warnings.push(...valueWarnings(tally, options.field!));
    columns.push(
      ['sum', Float64Array.from(counts, (_, area) => tally.sumOf(area))],
      ['mean', Float64Array.from(counts, (_, area) => tally.meanOf(area))],
    );
  }

  const features = by
    ? { shapes: areas.arrays, origins: [undefined, origins], columns }
    : occupied(areas, counts, columns);
  const areaCount = features.shapes.isMulti.length;

  return {
    features: areaCount > 0 ? features : undefined,
    facts: {
      total,
      inNoArea: total - tally.inAreas,
      inSeveralAreas: tally.inSeveral,
      areaCount,
      emptyAreaCount: by ? counts.filter((count) => count === 0).length : 0,
      ...(column && { values: { numbers, blank, notNumbers } }),
      rules,
    },
    warnings,
  };
};
