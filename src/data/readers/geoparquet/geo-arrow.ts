import { KasugaiError } from '../../../errors.ts';
import { Type, type Outline, type Pen } from '../../geometry/outline.ts';
import { excerpt } from '../../values.ts';
import { leavesOf, type Group } from './footer.ts';
import type { GeoColumn } from './geo.ts';
import type { Leaf, Pages } from './pages.ts';

/** Each encoding's type, and how many lists deep its coordinates lie. */
const ENCODINGS = new Map([
  ['point', [Type.Point, 0]],
  ['linestring', [Type.LineString, 1]],
  ['polygon', [Type.Polygon, 2]],
  ['multipoint', [Type.MultiPoint, 1]],
  ['multilinestring', [Type.MultiLineString, 2]],
  ['multipolygon', [Type.MultiPolygon, 3]],
]);

const unsupported = (encoding: string) =>
  new KasugaiError('unsupported', {
    en: `The geometry encoding "${excerpt(encoding)}" is not supported. Write the file with WKB.`,
    ja: `図形のエンコーディング「${excerpt(encoding)}」には対応していません。WKB で書き出してください。`,
  });

function joined({ data }: Leaf): Float64Array {
  const values = new Float64Array(data.reduce((sum, { length }) => sum + length, 0));
  let at = 0;

  for (const page of data) {
    values.set(page as Float64Array, at);
    at += page.length;
  }

  return values;
}

/**
 * The rows of a group in a native encoding, one after another. Parquet has an entry for each
 * vertex, and for each list that is empty or null. Its repetition level is the depth of the list
 * that it continues, 0 for a new row; only a vertex has the highest definition level.
 */
export class GeoArrow implements Outline {
  private readonly type: number;
  private readonly depth: number;
  private readonly xs: Float64Array;
  private readonly ys: Float64Array;
  private readonly zs?: Float64Array;
  private readonly repetitions: ArrayLike<number>;
  private readonly definitions: ArrayLike<number>;
  private readonly vertexLevel: number;
  /** The entries of the current row, and its vertices. */
  private readonly entries = { first: 0, end: 0 };
  private readonly vertices = { first: 0, end: 0 };

  constructor(pages: Pages, group: Group, { node, encoding }: GeoColumn) {
    const [x, y, z] = ['x', 'y', 'z'].map((axis) =>
      leavesOf(node).find(({ element }) => element.name === axis),
    );
    const [type, depth] = ENCODINGS.get(encoding.toLowerCase()) ?? [];
    if (!type || !x || !y) throw unsupported(encoding);

    const first = pages.stored(group, x);

    this.type = type;
    this.depth = depth!;
    this.xs = joined(first);
    this.ys = joined(pages.stored(group, y));
    this.zs = z && joined(pages.stored(group, z));
    this.repetitions = first.repetitionLevels ?? [];
    this.definitions = first.definitionLevels ?? [];
    this.vertexLevel = pages.definitionLevelOf(x);

    // Values are stored without their nulls, so those of one axis would meet others' of another row.
    if (this.ys.length !== this.xs.length) throw unsupported(`${encoding} with null coordinates`);
    if (this.zs?.length !== this.xs.length) this.zs = undefined;
  }

  /** Moves to the next row. Undefined if that has no vertex. */
  next(): this | undefined {
    const { entries, vertices, repetitions } = this;

    entries.first = entries.end;
    vertices.first = vertices.end;
    do {
      if (this.isVertex(entries.end++)) vertices.end++;
    } while (repetitions[entries.end]);

    return vertices.end > vertices.first ? this : undefined;
  }

  trace(pen: Pen): void {
    const { type, depth, xs, ys, zs, entries, repetitions } = this;
    const member = type > Type.Polygon ? type - Type.Polygon : undefined;
    const isPoints = (member ?? type) === Type.Point;
    let vertex = this.vertices.first;
    let level = 0;

    pen.open(type);
    for (let entry = entries.first; entry < entries.end; entry++) {
      level = Math.min(level, repetitions[entry] ?? 0);
      if (!this.isVertex(entry)) continue;

      const isFirst = vertex === this.vertices.first;
      if (!isFirst && (isPoints || level < depth)) pen.endRing();
      if (member && level <= 1) {
        if (!isFirst) pen.close();
        pen.open(member);
      }

      // An empty point is written as NaN.
      if (!isPoints || !Number.isNaN(xs[vertex]))
        pen.vertex(xs[vertex]!, ys[vertex]!, zs?.[vertex] ?? NaN);
      vertex++;
      level = depth;
    }
    pen.endRing();
    if (member) pen.close();
    pen.close();
  }

  private isVertex(entry: number): boolean {
    return this.vertexLevel === 0 || this.definitions[entry] === this.vertexLevel;
  }
}
