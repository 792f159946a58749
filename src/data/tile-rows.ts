/** Filters and classes the features of 3D Tiles, whose geometry stays with the globe. */
import { KasugaiError, type Problem } from '../errors.ts';
import type { Phrase } from '../language.ts';
import { ofColumns } from './attributes.ts';
import type { LegendEntry, Thematic } from './contract.ts';
import type { Dataset } from './dataset.ts';
import { ShapesBuilder } from './geometry/builder.ts';
import { only } from './narrow.ts';
import type { Sql } from './sql/contract.ts';
import { cssOf } from './style/color.ts';
import type { StyleClass } from './style/renderer.ts';
import { classify, type Schemes } from './style/thematic/classify.ts';
import { colorsFor, NO_VALUE_COLOR, OTHER_COLOR } from './style/thematic/colors.ts';

/** The classifiers look only at features that are on the map. */
const ANYWHERE = { type: 'Point', coordinates: [0, 0] };

export interface Rows {
  count: number;
  /** Every field. The column of one that the work does not read may be empty. */
  columns: Map<string, unknown[]>;
}

export interface SortRequest {
  where?: string;
  thematic?: Thematic;
  /** Those of the last answer, which keep each colour's meaning. */
  schemes: Schemes;
}

export interface Sorted {
  /** For each row: 0 if the filter drops it, else 1 plus its place in `legend`, if there is one. */
  classes: Uint8Array;
  legend: LegendEntry[];
  schemes: Schemes;
  warnings: Phrase[];
  /** Why the thematic style is not applied. */
  styleProblem?: Problem;
}

function shapesOf(count: number, add: (builder: ShapesBuilder) => unknown) {
  const builder = new ShapesBuilder();

  for (let row = 0; row < count; row++) add(builder);

  return builder.finish();
}

export function datasetOfRows({ count, columns }: Rows): Dataset {
  const readers = [...columns].map(([field, all]) => [field, (row: number) => all[row]] as const);

  return {
    shapes: shapesOf(count, (builder) => builder.add(ANYWHERE)),
    attributes: ofColumns(new Map(readers)),
    ids: [],
    warnings: [],
  };
}

/** A sheet without positions has no geometry for a filter to name. */
const asSheet = (dataset: Dataset): Dataset => ({
  ...dataset,
  isSheet: true,
  shapes: shapesOf(dataset.shapes.featureTotal, (builder) => builder.addUnplaced()),
});

/** Tiles that have yet to load may hold lower and higher values. */
function openEnds(ranges: StyleClass[]): void {
  const tops = ranges.map(({ label }) => label!.split(' ').at(-1)!);
  if (ranges.length < 2) return;

  ranges[0]!.label = `≤ ${tops[0]}`;
  ranges.at(-1)!.label = `> ${tops.at(-2)}`;
}

function classed(dataset: Dataset, kept: Uint8Array, thematic: Thematic, schemes: Schemes) {
  const found = classify(dataset, thematic.colorBy!, thematic, schemes);
  const { ranked, other, noValue, isNumeric, classOf, warnings } = found;
  const all = [...ranked, other, noValue].filter((one) => !!one);
  const palette = thematic.palette ?? (isNumeric ? 'viridis' : 'okabe-ito');
  const colors = colorsFor(palette, ranked.length);

  if (isNumeric) openEnds(ranked);

  const legend = all.map((one, at): LegendEntry => {
    const color = cssOf(colors[at] ?? (one === other ? OTHER_COLOR : NO_VALUE_COLOR));

    return { kind: 'polygon', color, ...one, switchable: true, count: 0 };
  });
  const classes = kept.map((isKept, row) => isKept && all.indexOf(classOf(row)!) + 1);

  for (const one of classes) if (one > 0) legend[one - 1]!.count++;

  return { classes, legend, warnings };
}

export async function sortRows(
  all: Dataset,
  { where, thematic, schemes }: SortRequest,
  sql: () => Promise<Sql>,
  signal: AbortSignal,
): Promise<Sorted> {
  const kept = where
    ? await (await sql()).filter(asSheet(all), where, signal)
    : new Uint8Array(all.shapes.featureTotal).fill(1);
  const plain = { classes: kept, legend: [], schemes, warnings: [] };

  try {
    return { ...plain, ...(thematic && classed(only(all, kept), kept, thematic, schemes)) };
  } catch (error) {
    if (!(error instanceof KasugaiError)) throw error;

    return { ...plain, styleProblem: error.problem };
  }
}
