import type { Geometry } from 'flatgeobuf/lib/mjs/flat-geobuf/geometry.js';
import {
  CIRCULAR_STRING,
  COMPOUND_CURVE,
  Curve,
  CURVE_POLYGON,
  memberType,
} from '../../geometry/curves.ts';
import { Type, type Outline, type Pen } from '../../geometry/outline.ts';
import { MalformedGeometry } from '../../geometry/vertices.ts';
import { WORD_BYTES } from './flat.ts';

const XY_BYTES = 16;

/** The geometry of one feature after another. Measures and times are left out. */
export class FlatGeometry implements Outline {
  private table!: Geometry;
  private featureBytes = 0;
  /** Parts may share their bytes, so a small feature could otherwise go on for ever. */
  private bytesLeft = 0;

  /** `fileType` is 0 if each feature has its own. */
  constructor(private readonly fileType: number) {}

  moveTo(table: Geometry, featureBytes: number): this {
    this.table = table;
    this.featureBytes = featureBytes;

    return this;
  }

  trace(pen: Pen): void {
    const type = this.fileType || this.table.type();

    this.bytesLeft = this.featureBytes;
    this.geometry(pen, this.table, type, Type.GeometryCollection, 0);
  }

  private geometry(pen: Pen, table: Geometry, type: number, parent: number, depth: number): void {
    const drawn = memberType(type, parent, depth);
    const member = drawn - Type.Polygon;

    pen.open(drawn);
    if (drawn === Type.LineString) {
      this.ring(pen, table, type);
    } else if (type === CURVE_POLYGON) {
      for (const part of this.parts(table)) this.ring(pen, part, part.type());
    } else if (drawn <= Type.Polygon) {
      this.rings(pen, table);
    } else if (drawn !== Type.GeometryCollection && table.partsLength() === 0) {
      this.rings(pen, table, member);
    } else {
      for (const part of this.parts(table)) {
        const implied = drawn === Type.GeometryCollection ? 0 : member;

        this.geometry(pen, part, part.type() || implied, drawn, depth + 1);
      }
    }
    pen.close();
  }

  private ring(pen: Pen, table: Geometry, type: number): void {
    if (type === Type.LineString) {
      this.vertices(pen, table, 0, this.vertexCount(table));
      pen.endRing();
      return;
    }
    if (type !== CIRCULAR_STRING && type !== COMPOUND_CURVE) throw new MalformedGeometry();

    const curve = new Curve(pen);
    for (const section of type === COMPOUND_CURVE ? this.parts(table) : [table]) {
      curve.beginSection(type === COMPOUND_CURVE ? section.type() : type);
      this.vertices(curve, section, 0, this.vertexCount(section));
    }
    curve.end();
  }

  /** The runs of a table's vertices. With `member`, each is a geometry of that type. */
  private rings(pen: Pen, table: Geometry, member?: number): void {
    const total = this.vertexCount(table);
    const endCount = this.spend(table.endsLength(), WORD_BYTES);
    const runs = member === Type.Point ? total : endCount || Math.min(total, 1);

    for (let run = 1, first = 0; run <= runs; run++) {
      let end = total;
      if (member === Type.Point) end = run;
      else if (endCount > 0) end = table.ends(run - 1)!;
      if (end < first || end > total) throw new MalformedGeometry();

      if (member) pen.open(member);
      this.vertices(pen, table, first, end);
      pen.endRing();
      if (member) pen.close();
      first = end;
    }
  }

  private vertexCount(table: Geometry): number {
    return this.spend(table.xyLength() >> 1, XY_BYTES);
  }

  private vertices(pen: Pick<Pen, 'vertex'>, table: Geometry, first: number, end: number): void {
    const hasHeights = table.zLength() >= end;

    for (let vertex = first; vertex < end; vertex++) {
      pen.vertex(
        table.xy(2 * vertex)!,
        table.xy(2 * vertex + 1)!,
        hasHeights ? table.z(vertex)! : NaN,
      );
    }
  }

  private parts(table: Geometry): Geometry[] {
    const length = this.spend(table.partsLength(), WORD_BYTES);

    return Array.from({ length }, (_, part) => table.parts(part)!);
  }

  private spend(count: number, itemBytes: number): number {
    if (count < 0 || (this.bytesLeft -= count * itemBytes) < 0) throw new MalformedGeometry();

    return count;
  }
}
