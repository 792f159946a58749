import {
  CIRCULAR_STRING,
  COMPOUND_CURVE,
  Curve,
  CURVE_POLYGON,
  memberType,
} from '../../geometry/curves.ts';
import { Type, type Outline, type Pen } from '../../geometry/outline.ts';
import { MalformedGeometry } from '../../geometry/vertices.ts';
import { WORD_BYTES, type Flat } from './flat.ts';

const SLOT = { ends: 0, xy: 1, z: 2, type: 6, parts: 7 };
const DOUBLE_BYTES = 8;
const XY_BYTES = 16;

/** The geometry of one feature after another. Measures and times are left out. */
export class FlatGeometry implements Outline {
  private table = 0;
  private featureBytes = 0;
  /** Parts may share their bytes, so a small feature could otherwise go on for ever. */
  private bytesLeft = 0;
  private xy = 0;
  private z = 0;

  /** `fileType` is 0 if each feature has its own. */
  constructor(
    private readonly flat: Flat,
    private readonly fileType: number,
  ) {}

  moveTo(table: number, featureBytes: number): this {
    this.table = table;
    this.featureBytes = featureBytes;

    return this;
  }

  trace(pen: Pen): void {
    const type = this.fileType || this.flat.byte(this.table, SLOT.type);

    this.bytesLeft = this.featureBytes;
    this.geometry(pen, this.table, type, Type.GeometryCollection, 0);
  }

  private geometry(pen: Pen, table: number, type: number, parent: number, depth: number): void {
    const drawn = memberType(type, parent, depth);
    const member = drawn - Type.Polygon;

    pen.open(drawn);
    if (drawn === Type.LineString) {
      this.ring(pen, table, type);
    } else if (type === CURVE_POLYGON) {
      for (const part of this.parts(table)) this.ring(pen, part, this.typeOf(part));
    } else if (drawn <= Type.Polygon) {
      this.rings(pen, table);
    } else if (drawn !== Type.GeometryCollection && !this.flat.field(table, SLOT.parts)) {
      this.rings(pen, table, member);
    } else {
      for (const part of this.parts(table)) {
        const implied = drawn === Type.GeometryCollection ? 0 : member;

        this.geometry(pen, part, this.typeOf(part) || implied, drawn, depth + 1);
      }
    }
    pen.close();
  }

  private ring(pen: Pen, table: number, type: number): void {
    if (type === Type.LineString) {
      this.vertices(pen, 0, this.findVertices(table));
      pen.endRing();
      return;
    }
    if (type !== CIRCULAR_STRING && type !== COMPOUND_CURVE) throw new MalformedGeometry();

    const curve = new Curve(pen);
    for (const section of type === COMPOUND_CURVE ? this.parts(table) : [table]) {
      curve.beginSection(type === COMPOUND_CURVE ? this.typeOf(section) : type);
      this.vertices(curve, 0, this.findVertices(section));
    }
    curve.end();
  }

  /** The runs of a table's vertices. With `member`, each is a geometry of that type. */
  private rings(pen: Pen, table: number, member?: number): void {
    const { flat } = this;
    const total = this.findVertices(table);
    const ends = flat.child(table, SLOT.ends);
    const endCount = this.spend(flat.count(ends, WORD_BYTES), WORD_BYTES);
    const runs = member === Type.Point ? total : endCount || Math.min(total, 1);

    for (let run = 1, first = 0; run <= runs; run++) {
      let end = total;
      if (member === Type.Point) end = run;
      else if (endCount > 0) end = flat.view.getUint32(ends + run * WORD_BYTES, true);
      if (end < first || end > total) throw new MalformedGeometry();

      if (member) pen.open(member);
      this.vertices(pen, first, end);
      pen.endRing();
      if (member) pen.close();
      first = end;
    }
  }

  /** Makes a table's vertices the current ones, and counts them. */
  private findVertices(table: number): number {
    const { flat } = this;
    const xy = flat.child(table, SLOT.xy);
    const z = flat.child(table, SLOT.z);
    const count = flat.count(xy, DOUBLE_BYTES) >> 1;

    this.xy = xy + WORD_BYTES;
    this.z = z && flat.count(z, DOUBLE_BYTES) >= count ? z + WORD_BYTES : 0;

    return this.spend(count, XY_BYTES);
  }

  private vertices(pen: Pick<Pen, 'vertex'>, first: number, end: number): void {
    const { xy, z } = this;
    const { view } = this.flat;

    for (let vertex = first; vertex < end; vertex++) {
      pen.vertex(
        view.getFloat64(xy + vertex * XY_BYTES, true),
        view.getFloat64(xy + vertex * XY_BYTES + DOUBLE_BYTES, true),
        z ? view.getFloat64(z + vertex * DOUBLE_BYTES, true) : NaN,
      );
    }
  }

  private parts(table: number): number[] {
    const parts = this.flat.tables(table, SLOT.parts);
    this.spend(parts.length, WORD_BYTES);

    return parts;
  }

  private typeOf(part: number): number {
    return this.flat.byte(part, SLOT.type);
  }

  private spend(count: number, itemBytes: number): number {
    if ((this.bytesLeft -= count * itemBytes) < 0) throw new MalformedGeometry();

    return count;
  }
}
