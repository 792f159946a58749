/** Picks the features of a layer by how they lie to those of another, or to a position. */
import type { Position } from '../../contract.ts';
import { ShapesBuilder } from '../../geometry/builder.ts';
import { take } from '../../geometry/take.ts';
import type { Input, Kernel, MadeFeatures } from '../kernel.ts';
import { isReportDue, placedOf, pointOf } from './placed.ts';
import {
  apartFrom,
  enclosing,
  nearestIn,
  pointsAgainstAreas,
  type Matcher,
  type Pair,
} from './relations.ts';

export interface SelectOptions {
  relation: 'intersects' | 'disjoint' | 'within' | 'contains';
  /** For `intersects` and `disjoint`: what comes this near counts as meeting. */
  meters?: number;
  /** In place of a second input. */
  position?: Position;
  /** The inputs are one layer, and no feature is to be set against itself. */
  isSameLayer?: boolean;
}

export interface SelectFacts {
  count: number;
  /** The features that took part, of each input. */
  total: number;
  otherTotal: number;
  /** If none is near enough, the one that comes closest. */
  closest?: { index: number; meters: number };
}

/** To a tenth of a metre, as `findNearest` gives it. */
const rounded = (meters: number) => Math.round(meters * 10) / 10;

function inputAt({ longitude, latitude }: Position): Input {
  const builder = new ShapesBuilder();

  builder.addPoint(longitude, latitude);

  return { title: '', shapes: builder.finish(), columns: [] };
}

async function matcherOf(pair: Pair, { relation, meters = 0 }: SelectOptions): Promise<Matcher> {
  if (relation === 'disjoint') return apartFrom(pair, meters);
  if (relation !== 'intersects') return enclosing(pair, relation);

  const nearest = nearestIn(pair);

  return (feature) => nearest(feature, meters);
}

function closestOf(features: Int32Array, pair: Pair): SelectFacts['closest'] {
  const nearest = nearestIn(pair);
  let closest = { index: -1, meters: Infinity };

  for (const index of features) {
    const found = nearest(index, closest.meters);

    if (found && found.meters < closest.meters) closest = { index, meters: found.meters };
  }

  return closest.index < 0 ? undefined : { ...closest, meters: rounded(closest.meters) };
}

/** The second input has one column: its titles. */
export const run: Kernel<SelectOptions, SelectFacts> = async ([input, second], options, report) => {
  const { relation, meters, position, isSameLayer } = options;
  const { shapes } = input!;
  const other = second ?? inputAt(position!);
  const pair = { shapes, others: other.shapes, isSameLayer };
  const isPlain = !meters && relation !== 'contains';
  const matchOf =
    (isPlain && pointsAgainstAreas(pair, relation === 'disjoint', report)) ||
    (await matcherOf(pair, options));
  const features = placedOf(shapes);
  const picked: number[] = [];
  const distances: number[] = [];
  const titles: unknown[] = [];

  features.forEach((feature, done) => {
    const match = matchOf(feature);

    if (isReportDue(done, pointOf(shapes, feature))) report({ done, total: features.length });
    if (!match) return;

    picked.push(feature);
    distances.push(rounded(match.meters));
    titles.push(other.columns[0]?.(match.other) || null);
  });

  const facts = {
    count: picked.length,
    total: features.length,
    otherTotal: placedOf(other.shapes).length,
  };
  if (picked.length === 0) {
    const closest = relation === 'intersects' && meters && closestOf(features, pair);

    return { facts: { ...facts, ...(closest && { closest }) }, warnings: [] };
  }

  const origins = Int32Array.from(picked);
  const columns: MadeFeatures['columns'] = [];

  if (meters) columns.push(['distance_m', Float64Array.from(distances)]);
  if (titles.some(Boolean)) columns.push([meters ? 'nearest' : 'matched', titles]);

  return {
    features: { shapes: take(shapes.arrays, origins), origins: [origins], columns },
    facts,
    warnings: [],
  };
};
