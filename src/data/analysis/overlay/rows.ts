import { KasugaiError } from '../../../errors.ts';
import { MAX_RESULT_ROWS, MAX_RESULT_VERTICES } from '../../../overlay-limits.ts';
import { vertexCount, type Polygon } from '../../clipping/grid.ts';
import { dissolved, geometryOfPieces, type Pieces } from '../../clipping/pieces.ts';
import { areaOf, sizesOf, type Sizes } from '../../clipping/surface.ts';
import { ShapesBuilder } from '../../geometry/builder.ts';
import { total } from '../../geometry/measures.ts';
import type { MadeFeatures } from '../kernel.ts';
import { counted } from './source.ts';

/** Past this, uniting the rows only to learn their area would take longer than making them. */
const MAX_UNITED_VERTICES = 200_000;
/** Less of an overlap than this share is rounding. */
const LEAST_OVERLAP = 1e-6;

/** To the thousandth, which the grid just resolves. */
export const rounded = (amount: number) => Math.round(amount * 1000) / 1000;

export const exceeds = (sum: number, once: number) => sum - once > once * LEAST_OVERLAP;

export interface Areas {
  /** Of the ground covered, each place once. */
  areaSquareMeters?: number;
  /** Of the features added up. Given only if they overlap, or might. */
  summedAreaSquareMeters?: number;
}

export interface Totals extends Areas {
  count: number;
  lengthMeters?: number;
}

export const areasOf = (sum: number, covered: number | undefined): Areas => ({
  ...(covered !== undefined && { areaSquareMeters: rounded(covered) }),
  ...((covered === undefined || exceeds(sum, covered)) && { summedAreaSquareMeters: rounded(sum) }),
});

export function checkResultSize(rows: number, vertices: number) {
  if (vertices > MAX_RESULT_VERTICES || rows > MAX_RESULT_ROWS) {
    throw new KasugaiError('tooLarge', {
      en: `The result would have over ${counted(MAX_RESULT_ROWS)} features or ${counted(MAX_RESULT_VERTICES)} vertices. Filter or dissolve first.`,
      ja: `結果が上限（地物 ${counted(MAX_RESULT_ROWS)} 件、頂点 ${counted(MAX_RESULT_VERTICES)} 個）を超えます。レイヤーを絞り込むか、融合してください。`,
    });
  }
}

/** The features of a new layer, each with its area or length. */
export class Rows {
  private readonly builder = new ShapesBuilder();
  private readonly areas: number[] = [];
  private readonly lengths: number[] = [];
  private polygons: Polygon[] | undefined = [];
  private vertices = 0;

  add(pieces: Pieces): Sizes {
    const { points, lines, polygons } = pieces;
    const sizes = sizesOf(pieces);

    this.vertices += points.length + vertexCount(lines) + vertexCount(polygons.flat());
    checkResultSize(this.areas.length + 1, this.vertices);

    this.builder.add(geometryOfPieces(pieces));
    this.areas.push(polygons.length > 0 ? sizes.area : NaN);
    this.lengths.push(lines.length > 0 ? sizes.length : NaN);
    if (this.vertices > MAX_UNITED_VERTICES) this.polygons = undefined;
    for (const polygon of polygons) this.polygons?.push(polygon);

    return sizes;
  }

  /** No rows make no layer. */
  finish(origins: (number[] | undefined)[], own: MadeFeatures['columns'] = []) {
    const [areas, lengths] = [this.areas, this.lengths].map((sizes) =>
      sizes.filter((size) => !Number.isNaN(size)),
    ) as [number[], number[]];
    const columns = [...own];
    const totals: Totals = { count: this.areas.length };

    if (areas.length > 0) {
      const sum = total(areas);
      const covered = areas.length === 1 ? sum : this.polygons && areaOf(dissolved(this.polygons));

      columns.push(['area_m2', this.areas.map(rounded)]);
      Object.assign(totals, areasOf(sum, covered));
    }
    if (lengths.length > 0) {
      columns.push(['length_m', this.lengths.map(rounded)]);
      totals.lengthMeters = rounded(total(lengths));
    }

    const features: MadeFeatures = {
      shapes: this.builder.finish().arrays,
      origins: origins.map((rows) => rows && Int32Array.from(rows)),
      columns,
    };

    return { features: totals.count > 0 ? features : undefined, totals };
  }
}
