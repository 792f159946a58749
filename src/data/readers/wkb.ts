import type { Outcome, ShapesBuilder } from '../geometry/builder.ts';
import {
  CIRCULAR_STRING,
  COMPOUND_CURVE,
  Curve,
  CURVE_POLYGON,
  memberType,
} from '../geometry/curves.ts';
import { Type, type Outline, type Pen } from '../geometry/outline.ts';
import { MalformedGeometry } from '../geometry/vertices.ts';
import { viewOf } from './binary/cells.ts';

const COUNT_BYTES = 4;
const DOUBLE_BYTES = 8;
/** PostGIS marks these with bits. ISO adds 1000 to the type for Z, 2000 for M and 3000 for both. */
export const EWKB = { z: 0x8000_0000, m: 0x4000_0000, srid: 0x2000_0000, type: 0x0fff_ffff };
const ISO = { step: 1000, z: 1, m: 2 };

/** A geometry in well-known binary, ISO or extended. Measures are left out. */
export class Wkb implements Outline {
  private at = 0;
  private isLittleEndian = true;
  private hasZ = false;
  private vertexBytes = 0;

  /** The geometry lies in `view` from `start` up to `end`. */
  constructor(
    private readonly view: DataView,
    private readonly start = 0,
    private readonly end = view.byteLength,
  ) {}

  static of(bytes: Uint8Array): Wkb {
    return new Wkb(viewOf(bytes));
  }

  trace(pen: Pen): void {
    this.at = this.start;
    this.geometry(pen, Type.GeometryCollection, 0);
  }

  private geometry(pen: Pen, parent: number, depth: number): void {
    const type = this.header();
    const drawn = memberType(type, parent, depth);

    pen.open(drawn);
    if (drawn === Type.Point) {
      this.point(pen);
    } else if (drawn === Type.LineString) {
      this.ring(pen, type);
    } else if (drawn === Type.Polygon) {
      for (let left = this.count(); left > 0; left--) {
        this.ring(pen, type === CURVE_POLYGON ? this.header() : Type.LineString);
      }
    } else {
      for (let left = this.count(); left > 0; left--) this.geometry(pen, drawn, depth + 1);
    }
    pen.close();
  }

  private point(pen: Pen): void {
    const hasBytes = this.at + DOUBLE_BYTES <= this.end;
    const isEmpty = hasBytes && Number.isNaN(this.view.getFloat64(this.at, this.isLittleEndian));

    if (isEmpty) this.take(this.vertexBytes);
    else this.vertices(pen, 1);
    pen.endRing();
  }

  private ring(pen: Pen, type: number): void {
    if (type === Type.LineString) {
      this.vertices(pen, this.count());
      pen.endRing();
      return;
    }
    if (type !== CIRCULAR_STRING && type !== COMPOUND_CURVE) throw new MalformedGeometry();

    const curve = new Curve(pen);
    for (let left = type === COMPOUND_CURVE ? this.count() : 1; left > 0; left--) {
      curve.beginSection(type === COMPOUND_CURVE ? this.header() : type);
      this.vertices(curve, this.count());
    }
    curve.end();
  }

  private vertices(pen: Pick<Pen, 'vertex'>, count: number): void {
    const { view, isLittleEndian, hasZ, vertexBytes } = this;
    const first = this.take(count * vertexBytes);

    for (let at = first, end = this.at; at < end; at += vertexBytes) {
      pen.vertex(
        view.getFloat64(at, isLittleEndian),
        view.getFloat64(at + DOUBLE_BYTES, isLittleEndian),
        hasZ ? view.getFloat64(at + 2 * DOUBLE_BYTES, isLittleEndian) : NaN,
      );
    }
  }

  /** Reads how the next geometry is laid out, and returns its type. */
  private header(): number {
    const order = this.view.getUint8(this.take(1));
    if (order > 1) throw new MalformedGeometry();
    this.isLittleEndian = order === 1;

    const word = this.count();
    const code = word & EWKB.type;
    const dimensions = Math.floor(code / ISO.step);
    const hasM = (word & EWKB.m) !== 0 || (dimensions & ISO.m) !== 0;
    if (dimensions > ISO.z + ISO.m) throw new MalformedGeometry();

    this.hasZ = (word & EWKB.z) !== 0 || (dimensions & ISO.z) !== 0;
    this.vertexBytes = DOUBLE_BYTES * (2 + Number(this.hasZ) + Number(hasM));
    if (word & EWKB.srid) this.take(COUNT_BYTES);

    return code % ISO.step;
  }

  private count(): number {
    return this.view.getUint32(this.take(COUNT_BYTES), this.isLittleEndian);
  }

  /** Moves past some bytes, and returns where they begin. */
  private take(length: number): number {
    const first = this.at;

    if (first + length > this.end) throw new MalformedGeometry();
    this.at += length;

    return first;
  }
}

/** Adds one feature. Throws `OutOfRange`. */
export function addWkb(builder: ShapesBuilder, bytes: Uint8Array): Outcome {
  return builder.addOutline(Wkb.of(bytes));
}
