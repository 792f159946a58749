import { wrapLongitude } from '../../ellipsoid.ts';
import { HALF_TURN, TURN } from './antimeridian.ts';
import { NumberList } from './number-list.ts';
import { Type, type Pen } from './outline.ts';
import { POINT, POLYGON, type ShapeArrays } from './shapes.ts';
import type { Vertices } from './vertices.ts';

const BOX_LENGTH = 4;

function starts(list: NumberList, total: number): Uint32Array {
  const all = new Uint32Array(list.length + 1);

  all.set(list.view());
  all[list.length] = total;

  return all;
}

/** The pen that writes the arrays of `Shapes`, one feature after another. */
export class Parts implements Pen {
  private readonly vertexStart = new NumberList();
  private readonly ringStart = new NumberList();
  private readonly partStart = new NumberList();
  private readonly partKinds = new NumberList();
  private readonly partFeatures = new NumberList();
  private readonly partBoxes = new NumberList();
  private readonly isMulti = new NumberList();
  private kind = POINT;
  /** `ignored`: the holes of a polygon that has no outline. */
  private nextRing: 'outline' | 'hole' | 'ignored' = 'outline';
  private firstOfRing = 0;

  constructor(private readonly vertices: Vertices) {}

  get featureTotal(): number {
    return this.isMulti.length;
  }

  get isFeatureEmpty(): boolean {
    return this.partStart.values[this.featureTotal - 1] === this.partKinds.length;
  }

  beginFeature(): void {
    this.partStart.push(this.partKinds.length);
    this.isMulti.push(0);
  }

  /** Takes back what was written for the last feature, which stays without a geometry. */
  clearFeature(): void {
    if (!this.isFeatureEmpty) {
      const part = this.partStart.values[this.featureTotal - 1]!;
      const ring = this.ringStart.values[part]!;

      this.firstOfRing = this.vertexStart.values[ring]!;
      this.vertexStart.length = ring;
      this.ringStart.length = this.partKinds.length = this.partFeatures.length = part;
      this.partBoxes.length = part * BOX_LENGTH;
    }
    this.vertices.truncate(this.firstOfRing);
  }

  open(type: number): void {
    if (type === Type.GeometryCollection) this.vertices.altered = true;
    else if (type > Type.Polygon) this.isMulti.values[this.featureTotal - 1] = 1;
    else {
      this.kind = type - Type.Point;
      this.nextRing = 'outline';
    }
  }

  vertex(x: number, y: number, z: number): void {
    this.vertices.add(x, y, z);
  }

  endRing(): void {
    const { vertices, kind, firstOfRing: first } = this;

    if (vertices.length === first || this.nextRing === 'ignored') {
      vertices.truncate(first);
      vertices.altered = true;
      if (this.nextRing === 'outline') this.nextRing = 'ignored';
      return;
    }

    if (kind !== POINT) vertices.endPath(first, kind === POLYGON);
    if (this.nextRing === 'outline') this.addPart(first);
    else this.alignHole(first);

    this.vertexStart.push(first);
    this.nextRing = 'hole';
    this.firstOfRing = vertices.length;
  }

  close(): void {
    if (this.nextRing === 'outline') this.vertices.altered = true;
  }

  finish(): Omit<ShapeArrays, 'verbatim'> {
    const { vertices } = this;

    return {
      longitudes: vertices.longitudes.view().slice(),
      latitudes: vertices.latitudes.view().slice(),
      heights: vertices.heights.view().slice(),
      vertexStart: starts(this.vertexStart, vertices.length),
      ringStart: starts(this.ringStart, this.vertexStart.length),
      partStart: starts(this.partStart, this.partKinds.length),
      partKinds: new Uint8Array(this.partKinds.view()),
      partFeatures: new Uint32Array(this.partFeatures.view()),
      partBoxes: this.partBoxes.view().slice(),
      isMulti: new Uint8Array(this.isMulti.view()),
    };
  }

  /** Records a part with the bounds of its outline, and brings it into the first copy of the world. */
  private addPart(first: number): void {
    const { vertices, partBoxes } = this;
    const xs = vertices.longitudes.values;
    const ys = vertices.latitudes.values;
    let west = xs[first]!;
    let south = ys[first]!;
    let east = west;
    let north = south;

    for (let vertex = first + 1, end = vertices.length; vertex < end; vertex++) {
      west = Math.min(west, xs[vertex]!);
      east = Math.max(east, xs[vertex]!);
      south = Math.min(south, ys[vertex]!);
      north = Math.max(north, ys[vertex]!);
    }

    const isInFirstCopy = Math.abs(west) < HALF_TURN;
    const shift = isInFirstCopy ? 0 : TURN * Math.round((wrapLongitude(west) - west) / TURN);
    if (shift !== 0) vertices.shift(first, shift);

    this.partKinds.push(this.kind);
    this.partFeatures.push(this.featureTotal - 1);
    this.ringStart.push(this.vertexStart.length);
    partBoxes.push(west + shift);
    partBoxes.push(south);
    partBoxes.push(east + shift);
    partBoxes.push(north);
  }

  /** A hole belongs in the same copy of the world as its outline. */
  private alignHole(first: number): void {
    const { vertices, partBoxes } = this;
    const west = partBoxes.values[partBoxes.length - BOX_LENGTH]!;
    const east = partBoxes.values[partBoxes.length - 2]!;
    const offset = (west + east) / 2 - vertices.longitudes.values[first]!;

    if (Math.abs(offset) > HALF_TURN) vertices.shift(first, TURN * Math.round(offset / TURN));
  }
}
