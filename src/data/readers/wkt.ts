import type { Geometry } from 'geojson';
import {
  geometryOfOutline,
  MAX_NESTING,
  Type,
  type Outline,
  type Pen,
} from '../geometry/outline.ts';
import { MalformedGeometry } from '../geometry/vertices.ts';

const TYPE = /(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION/.source;
const SRID = /\s*(?:SRID=\d+;\s*)?/.source;
const TYPES = new Map(Object.entries(Type).map(([name, type]) => [name.toUpperCase(), type]));

export const WKT_START = new RegExp(`^${SRID}(${TYPE})\\s*(ZM?|M)?\\s*(\\(|EMPTY)`, 'i');
const TAG = new RegExp(`${SRID}(${TYPE})\\s*(ZM?|M)?`, 'iy');
const EMPTY = /EMPTY/iy;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[+-]?\d+)?(?=[\s,)])/iy;
const SPACE = 0x20;

/**
 * A geometry in well-known text, plain or extended. Measures and the SRID are left out. A third
 * number is a height even if no Z announces it, as PostGIS writes them.
 */
export class Wkt implements Outline {
  private at = 0;
  private isMeasured = false;

  constructor(private readonly text: string) {}

  trace(pen: Pen): void {
    this.at = 0;
    this.geometry(pen, 0);
    if (this.next() !== undefined) throw new MalformedGeometry();
  }

  private geometry(pen: Pen, depth: number): void {
    TAG.lastIndex = this.at;
    const [, name, dimensions] = TAG.exec(this.text) ?? [];
    if (!name || depth > MAX_NESTING) throw new MalformedGeometry();

    const type = TYPES.get(name.toUpperCase())!;
    this.at = TAG.lastIndex;
    this.isMeasured = dimensions?.toUpperCase() === 'M';
    if (type <= Type.Polygon) return this.part(pen, type);

    pen.open(type);
    for (let more = this.opens(); more; more = this.goesOn()) {
      if (type === Type.GeometryCollection) this.geometry(pen, depth + 1);
      else this.part(pen, type - Type.Polygon, type === Type.MultiPoint);
    }
    pen.close();
  }

  /** `mayBeBare`: the points of a MULTIPOINT need no brackets of their own. */
  private part(pen: Pen, type: number, mayBeBare = false): void {
    pen.open(type);
    if (type === Type.Polygon) {
      for (let more = this.opens(); more; more = this.goesOn()) this.path(pen);
    } else if (type === Type.LineString) {
      this.path(pen);
    } else {
      if (mayBeBare && !/[(E]/i.test(this.next() ?? '')) {
        this.position(pen);
      } else if (this.opens()) {
        this.position(pen);
        if (this.goesOn()) throw new MalformedGeometry();
      }
      pen.endRing();
    }
    pen.close();
  }

  private path(pen: Pen): void {
    for (let more = this.opens(); more; more = this.goesOn()) this.position(pen);
    pen.endRing();
  }

  private position(pen: Pen): void {
    const x = this.number();
    const y = this.number();
    const third = this.isAtEnd() ? NaN : this.number();

    if (!this.isAtEnd()) this.number();
    pen.vertex(x, y, this.isMeasured ? NaN : third);
  }

  private number(): number {
    const start = this.skip(NUMBER);

    return Number(this.text.slice(start, this.at));
  }

  private isAtEnd(): boolean {
    const next = this.next();

    return next === ',' || next === ')';
  }

  /** Passes the start of a list. False if it is EMPTY. */
  private opens(): boolean {
    const isList = this.next() === '(';

    if (isList) this.at++;
    else this.skip(EMPTY);

    return isList;
  }

  /** Passes what follows an item. False at the end of the list. */
  private goesOn(): boolean {
    if (!this.isAtEnd()) throw new MalformedGeometry();

    return this.text[this.at++] === ',';
  }

  /** Passes what must come next, and returns where it began. */
  private skip(pattern: RegExp): number {
    this.next();
    const start = (pattern.lastIndex = this.at);
    if (!pattern.test(this.text)) throw new MalformedGeometry();

    this.at = pattern.lastIndex;

    return start;
  }

  /** Passes spaces, and returns the character after them. */
  private next(): string | undefined {
    while (this.text.charCodeAt(this.at) <= SPACE) this.at++;

    return this.text[this.at];
  }
}

/** Null for an empty geometry. Throws `MalformedGeometry`. */
export function geometryOfWkt(text: string): Geometry | null {
  const geometry = geometryOfOutline(new Wkt(text));
  const members = 'geometries' in geometry ? geometry.geometries : geometry.coordinates;

  return members.length > 0 ? geometry : null;
}
