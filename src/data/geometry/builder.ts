import type { Geometry } from 'geojson';
import { wrapLongitude } from '../../ellipsoid.ts';
import { HALF_TURN, TURN } from './antimeridian.ts';
import { NumberList } from './number-list.ts';
import { LINE, POINT, POLYGON, Shapes } from './shapes.ts';
import { listOf, MalformedGeometry, Vertices } from './vertices.ts';

/** What became of a geometry. `quoted`: placed, though its coordinates were written as text. */
export type Outcome = 'placed' | 'quoted' | 'empty' | 'malformed';

const TYPES = new Map([
  ['Point', { kind: POINT, multi: false }],
  ['LineString', { kind: LINE, multi: false }],
  ['Polygon', { kind: POLYGON, multi: false }],
  ['MultiPoint', { kind: POINT, multi: true }],
  ['MultiLineString', { kind: LINE, multi: true }],
  ['MultiPolygon', { kind: POLYGON, multi: true }],
]);

export function isGeometryType(type: unknown): boolean {
  return type === 'GeometryCollection' || TYPES.has(type as string);
}

function starts(list: NumberList, total: number): Uint32Array {
  list.push(total);

  return new Uint32Array(list.view());
}

/** Flattens geometries into `Shapes`. Each call of an `add…` method is one feature. */
export class ShapesBuilder {
  private readonly vertices = new Vertices();
  private readonly vertexStart = new NumberList();
  private readonly ringStart = new NumberList();
  private readonly partStart = new NumberList();
  private readonly partKinds = new NumberList();
  private readonly partFeatures = new NumberList();
  private readonly partBoxes = new NumberList();
  private readonly isMulti = new NumberList();
  private readonly verbatim = new Map<number, Geometry>();

  addUnplaced(): void {
    this.partStart.push(this.partKinds.length);
    this.isMulti.push(0);
  }

  addPoint(longitude: number, latitude: number): void {
    this.add({ type: 'Point', coordinates: [longitude, latitude] });
  }

  /** Adds a GeoJSON geometry. Throws `OutOfRange`; a malformed one leaves the feature unplaced. */
  add(geometry: unknown): Outcome {
    const { vertices } = this;
    const feature = this.isMulti.length;
    const partTotal = this.partKinds.length;
    const ringTotal = this.vertexStart.length;
    const vertexTotal = vertices.length;

    this.addUnplaced();
    if (geometry === null || geometry === undefined) return 'empty';

    try {
      vertices.altered = vertices.quoted = false;
      this.readGeometry(geometry);
    } catch (error) {
      if (!(error instanceof MalformedGeometry)) throw error;

      vertices.truncate(vertexTotal);
      this.vertexStart.length = ringTotal;
      this.ringStart.length = this.partKinds.length = this.partFeatures.length = partTotal;
      this.partBoxes.length = partTotal * 4;

      return 'malformed';
    }

    const isEmpty = this.partKinds.length === partTotal;
    if (vertices.altered || isEmpty) this.verbatim.set(feature, geometry as Geometry);
    if (isEmpty) return 'empty';

    return vertices.quoted ? 'quoted' : 'placed';
  }

  finish(): Shapes {
    const { vertices } = this;
    const ringTotal = this.vertexStart.length;

    return new Shapes({
      longitudes: vertices.longitudes.view().slice(),
      latitudes: vertices.latitudes.view().slice(),
      heights: vertices.heights.view().slice(),
      vertexStart: starts(this.vertexStart, vertices.length),
      ringStart: starts(this.ringStart, ringTotal),
      partStart: starts(this.partStart, this.partKinds.length),
      partKinds: new Uint8Array(this.partKinds.view()),
      partFeatures: new Uint32Array(this.partFeatures.view()),
      partBoxes: this.partBoxes.view().slice(),
      isMulti: new Uint8Array(this.isMulti.view()),
      verbatim: this.verbatim,
    });
  }

  private readGeometry(value: unknown): void {
    const geometry = (value ?? {}) as Record<string, unknown>;

    if (geometry.type === 'GeometryCollection') {
      for (const member of listOf(geometry.geometries)) this.readGeometry(member);
      this.vertices.altered = true;
      return;
    }

    const type = TYPES.get(geometry.type as string);
    if (!type) throw new MalformedGeometry();

    const coordinates = listOf(geometry.coordinates);
    if (type.multi) {
      this.isMulti.values[this.isMulti.length - 1] = 1;
      for (const part of coordinates) this.readPart(type.kind, listOf(part));
    } else {
      this.readPart(type.kind, coordinates);
    }
  }

  private readPart(kind: number, coordinates: unknown[]): void {
    const { vertices } = this;
    const first = vertices.length;
    const outline = kind === POLYGON ? listOf(coordinates[0] ?? []) : coordinates;

    if (outline.length === 0) {
      vertices.altered = true;
      return;
    }

    this.partKinds.push(kind);
    this.partFeatures.push(this.isMulti.length - 1);
    this.ringStart.push(this.vertexStart.length);
    this.vertexStart.push(first);
    if (kind === POINT) vertices.addPosition(outline);
    else vertices.addPath(outline, kind === POLYGON);

    this.measure(first);
    if (kind !== POLYGON) return;
    for (let ring = 1; ring < coordinates.length; ring++) this.readHole(listOf(coordinates[ring]));
  }

  /** Records the bounds of a part's outline, and brings it into the first copy of the world. */
  private measure(first: number): void {
    const { vertices, partBoxes } = this;
    const xs = vertices.longitudes.values;
    const ys = vertices.latitudes.values;
    let west = xs[first]!;
    let south = ys[first]!;
    let east = west;
    let north = south;

    for (let vertex = first + 1; vertex < vertices.length; vertex++) {
      west = Math.min(west, xs[vertex]!);
      east = Math.max(east, xs[vertex]!);
      south = Math.min(south, ys[vertex]!);
      north = Math.max(north, ys[vertex]!);
    }

    const shift = TURN * Math.round((wrapLongitude(west) - west) / TURN);
    if (shift !== 0) vertices.shift(first, shift);

    partBoxes.push(west + shift);
    partBoxes.push(south);
    partBoxes.push(east + shift);
    partBoxes.push(north);
  }

  private readHole(positions: unknown[]): void {
    const { vertices, partBoxes } = this;
    const first = vertices.length;

    if (positions.length === 0) {
      vertices.altered = true;
      return;
    }

    this.vertexStart.push(first);
    vertices.addPath(positions, true);

    // A hole belongs in the same copy of the world as its outline.
    const west = partBoxes.values[partBoxes.length - 4]!;
    const east = partBoxes.values[partBoxes.length - 2]!;
    const offset = (west + east) / 2 - vertices.longitudes.values[first]!;
    if (Math.abs(offset) > HALF_TURN) vertices.shift(first, TURN * Math.round(offset / TURN));
  }
}
