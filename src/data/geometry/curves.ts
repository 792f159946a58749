import { traceArc, type Point3 } from './arc.ts';
import { MAX_NESTING, Type, type Pen } from './outline.ts';
import { MalformedGeometry } from './vertices.ts';

export const CIRCULAR_STRING = 8;
export const COMPOUND_CURVE = 9;
export const CURVE_POLYGON = 10;

/** What each type of ISO 13249 is drawn as, by its number. */
const DRAWN_AS: (number | undefined)[] = [
  undefined,
  ...Object.values(Type),
  Type.LineString, // CircularString
  Type.LineString, // CompoundCurve
  Type.Polygon, // CurvePolygon
  Type.MultiLineString, // MultiCurve
  Type.MultiPolygon, // MultiSurface
  undefined, // Curve, which is abstract
  undefined, // Surface, which is abstract
  Type.MultiPolygon, // PolyhedralSurface
  Type.MultiPolygon, // TIN
  Type.Polygon, // Triangle
];

export function drawnAs(type: number): number | undefined {
  return DRAWN_AS[type];
}

/** The type to open for a geometry that lies `depth` deep, inside one that is drawn as `parent`. */
export function memberType(type: number, parent: number, depth: number): number {
  const drawn = DRAWN_AS[type];
  const fits = parent === Type.GeometryCollection || drawn === parent - Type.Polygon;

  if (!drawn || !fits || depth > MAX_NESTING) throw new MalformedGeometry();

  return drawn;
}

/** Joins straight and circular sections into one ring of `pen`. It is handed their vertices. */
export class Curve implements Pick<Pen, 'vertex'> {
  private last?: Point3;
  private middle?: Point3;
  private isCircular = false;
  private isSectionStart = true;

  constructor(private readonly pen: Pen) {}

  beginSection(type: number): void {
    if (this.middle || (type !== CIRCULAR_STRING && type !== Type.LineString)) {
      throw new MalformedGeometry();
    }

    this.isCircular = type === CIRCULAR_STRING;
    this.isSectionStart = true;
  }

  vertex(x: number, y: number, z: number): void {
    const { pen, last, middle, isSectionStart } = this;

    this.isSectionStart = false;
    if (isSectionStart || !this.isCircular) {
      if (!isSectionStart || x !== last?.[0] || y !== last[1]) pen.vertex(x, y, z);
    } else if (middle) {
      traceArc(pen, last!, middle, [x, y, z]);
      this.middle = undefined;
    } else {
      this.middle = [x, y, z];
      return;
    }
    this.last = [x, y, z];
  }

  end(): void {
    if (this.middle) throw new MalformedGeometry();

    this.pen.endRing();
  }
}
