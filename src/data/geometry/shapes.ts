import Flatbush from 'flatbush';
import type { Geometry } from 'geojson';
import type { Bbox, GeometryKind } from '../contract.ts';
import { bboxOf, HALF_TURN, POLE, TURN } from './antimeridian.ts';
import { emptyBox, encloses, type Box } from './box.ts';
import { mercatorY } from './mercator.ts';
import { writtenLatitudes } from './written-latitudes.ts';

export const POINT = 0;
export const LINE = 1;
export const POLYGON = 2;
export const KINDS: readonly GeometryKind[] = ['point', 'line', 'polygon'];

/**
 * A feature has parts, a part has rings, and a ring has vertices. A part is one point, line or
 * polygon; the first two have a single ring. Each `…Start` array ends with the total, so item `i`
 * owns the range from `start[i]` up to `start[i + 1]`.
 */
export interface ShapeArrays {
  /** Continuous within a part, whose west edge lies from -180 to 180. Polygon rings are closed. */
  longitudes: Float64Array;
  latitudes: Float64Array;
  /** NaN where a vertex has no height. May end before the last vertex. */
  heights: Float64Array;
  vertexStart: Uint32Array;
  ringStart: Uint32Array;
  partStart: Uint32Array;
  partKinds: Uint8Array;
  partFeatures: Uint32Array;
  /** West, south, east and north of each part. */
  partBoxes: Float64Array;
  /** 1 for a feature whose type is a Multi… one. */
  isMulti: Uint8Array;
  /** Geometries, by feature, that the arrays would not give back exactly. */
  verbatim: Map<number, Geometry>;
  /** The file's own coordinates were not degrees. */
  wasProjected?: boolean;
}

/** Parts that meet a box once `shift` degrees are added to their longitudes. */
export interface PartsInBox {
  shift: number;
  /** In the order of the file. */
  parts: Uint32Array;
}

/** The geometry of a dataset. What is derived from it is computed on first use. */
export class Shapes {
  readonly featureTotal: number;
  readonly partTotal: number;
  /** Inside out, and infinite, if there are no parts. */
  readonly extent: Box;
  private index?: Flatbush;
  private everyPart?: Uint32Array;
  private projected?: Float64Array;
  private allProjected?: Float64Array;

  constructor(
    readonly arrays: ShapeArrays,
    private readonly filter?: { whole: Shapes; kept: Uint8Array },
  ) {
    this.featureTotal = arrays.isMulti.length;
    this.partTotal = arrays.partKinds.length;
    this.extent = this.boxOfParts(0, this.partTotal, 0);
  }

  /** The same arrays and index, in which only the features marked 1 count as placed. */
  only(kept: Uint8Array): Shapes {
    return new Shapes(this.arrays, { whole: this, kept });
  }

  /** With the features that any filter leaves out. */
  get unfiltered(): Shapes {
    return this.filter?.whole.unfiltered ?? this;
  }

  /** The parts of the placed features. `arrays` also holds those that a filter left out. */
  get parts(): Uint32Array {
    return (this.everyPart ??= this.filter
      ? this.filtered(this.filter.whole.parts)
      : new Uint32Array(this.partTotal).map((_, part) => part));
  }

  /** The Web Mercator y of each vertex. */
  get mercatorYs(): Float64Array {
    if (this.filter) return this.filter.whole.mercatorYs;

    return (this.allProjected ??= this.project(0, this.arrays.latitudes.length));
  }

  /** The same array, in which only this part's vertices may be filled in yet. */
  mercatorYsOf(part: number): Float64Array {
    if (this.filter) return this.filter.whole.mercatorYsOf(part);

    const { vertexStart, ringStart } = this.arrays;

    return (
      this.allProjected ??
      this.project(vertexStart[ringStart[part]!]!, vertexStart[ringStart[part + 1]!]!)
    );
  }

  isPlaced(feature: number): boolean {
    const { partStart } = this.arrays;

    return partStart[feature + 1]! > partStart[feature]! && this.filter?.kept[feature] !== 0;
  }

  /** A feature's vertices run from its first up to that of the next. */
  firstVertexOf(feature: number): number {
    const { vertexStart, ringStart, partStart } = this.arrays;

    return vertexStart[ringStart[partStart[feature]!]!]!;
  }

  /** The highest dimension among a placed feature's parts. */
  kindOf(feature: number): GeometryKind {
    const { partStart, partKinds } = this.arrays;
    let kind = POINT;

    for (let part = partStart[feature]!; part < partStart[feature + 1]!; part++) {
      kind = Math.max(kind, partKinds[part]!);
    }

    return KINDS[kind]!;
  }

  partBox(part: number): Box {
    return this.boxOfParts(part, part + 1, 0);
  }

  /** The bounds of a run of parts: over the antimeridian, where that is much the shorter way. */
  bbox(firstPart = 0, endPart = this.partTotal): Bbox {
    const plain = this.boxOfParts(firstPart, endPart, 0);
    if (plain.maxX - plain.minX <= HALF_TURN) return bboxOf(plain);

    const pacific = this.boxOfParts(firstPart, endPart, TURN);
    if (pacific.maxX - pacific.minX < HALF_TURN) return bboxOf(pacific);

    const isPolar = plain.minY === -POLE || plain.maxY === POLE;

    return bboxOf(isPolar ? { ...plain, ...writtenLatitudes(this, firstPart, endPart) } : plain);
  }

  /** The parts whose bounds meet a box, in every copy of the world that the box reaches. */
  partsIn(box: Box): PartsInBox[] {
    const { extent } = this;
    const found: PartsInBox[] = [];
    if (box.minY > extent.maxY || box.maxY < extent.minY) return found;

    const firstShift = TURN * Math.ceil((box.minX - extent.maxX) / TURN);
    for (let shift = firstShift; extent.minX + shift <= box.maxX; shift += TURN) {
      const parts = this.search({ ...box, minX: box.minX - shift, maxX: box.maxX - shift });

      if (parts.length > 0) found.push({ shift, parts });
    }

    return found;
  }

  private project(first: number, end: number): Float64Array {
    const { latitudes } = this.arrays;
    const ys = (this.projected ??= new Float64Array(latitudes.length));

    for (let vertex = first; vertex < end; vertex++) ys[vertex] = mercatorY(latitudes[vertex]!);

    return ys;
  }

  private search(box: Box): Uint32Array {
    if (encloses(box, this.extent)) return this.parts;
    if (this.filter) return this.filtered(this.filter.whole.search(box));

    this.index ??= this.buildIndex();

    return new Uint32Array(this.index.search(box.minX, box.minY, box.maxX, box.maxY)).sort();
  }

  private filtered(parts: Uint32Array): Uint32Array {
    const { partFeatures } = this.arrays;
    const { kept } = this.filter!;

    return parts.filter((part) => kept[partFeatures[part]!]);
  }

  private buildIndex(): Flatbush {
    const boxes = this.arrays.partBoxes;
    const index = new Flatbush(this.partTotal);

    for (let at = 0; at < boxes.length; at += 4) {
      index.add(boxes[at]!, boxes[at + 1]!, boxes[at + 2], boxes[at + 3]);
    }
    index.finish();

    return index;
  }

  /** `westernShift` is added to the parts that begin in the western hemisphere. */
  private boxOfParts(firstPart: number, endPart: number, westernShift: number): Box {
    const { partBoxes: boxes, partFeatures } = this.arrays;
    const kept = this.filter?.kept;
    const box = emptyBox();

    for (let at = firstPart * 4; at < endPart * 4; at += 4) {
      if (kept && !kept[partFeatures[at / 4]!]) continue;

      const shift = boxes[at]! < 0 ? westernShift : 0;

      box.minX = Math.min(box.minX, boxes[at]! + shift);
      box.minY = Math.min(box.minY, boxes[at + 1]!);
      box.maxX = Math.max(box.maxX, boxes[at + 2]! + shift);
      box.maxY = Math.max(box.maxY, boxes[at + 3]!);
    }

    return box;
  }
}
