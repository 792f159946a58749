/** Finds the polygons of a layer that hold a position. It is made to be asked a million times. */
import { HALF_TURN } from './antimeridian.ts';
import { boxAround, type Box } from './box.ts';
import { bandsOf, INSIDE, OUTSIDE, type Bands } from './point-in-polygon.ts';
import { POLYGON, type Shapes } from './shapes.ts';

const MAX_SIDE = 1024;
/** A cell that more polygons meet than this leaves each position to the layer's own index. */
const CROWDED = 48;
/** Of a cell's size: a little over half, so that rounding loses no position at its edge. */
const REACH = 0.501;

/** A polygon, with its bounds as they lie once `shift` is added to its longitudes. */
interface Candidate extends Box {
  feature: number;
  part: number;
  shift: number;
  bands: Bands | undefined;
}

/** A grid whose cells each remember what the layer's index has said of them. */
export class AreaIndex {
  /** The features that `find` has found. */
  readonly found: number[] = [];
  private readonly box: Box;
  private readonly side: number;
  private readonly width: number;
  private readonly height: number;
  private readonly cells: (Candidate[] | undefined)[];

  constructor(private readonly shapes: Shapes) {
    const { extent } = shapes;
    const isOverSeam = extent.minX <= -HALF_TURN || extent.maxX >= HALF_TURN;

    this.box = isOverSeam ? { ...extent, minX: -HALF_TURN, maxX: HALF_TURN } : extent;
    this.side = Math.min(Math.ceil(Math.sqrt(shapes.parts.length)), MAX_SIDE);
    this.width = (this.box.maxX - this.box.minX) / this.side || 1;
    this.height = (this.box.maxY - this.box.minY) / this.side || 1;
    this.cells = new Array<undefined>((this.side + 1) ** 2).fill(undefined);
  }

  /**
   * Puts in `found` every feature that has the position inside it, then the first of those that have
   * it on their border, and tells how many that is. The longitude is from -180 to 180.
   */
  find(x: number, y: number): number {
    const { found, box, shapes } = this;
    if (!(x >= box.minX && x <= box.maxX && y >= box.minY && y <= box.maxY)) return 0;

    const candidates = this.candidatesAt(x, y);
    let count = 0;
    let borders: number[] | undefined;

    for (let at = 0; at < candidates.length; at++) {
      const one = candidates[at]!;
      if (x < one.minX || x > one.maxX || y < one.minY || y > one.maxY) continue;

      const place = (one.bands ??= bandsOf(shapes.arrays, one.part)).locate(x - one.shift, y);
      if (place === OUTSIDE) continue;

      if (place !== INSIDE) (borders ??= []).push(one.feature);
      else if (count === 0 || found[count - 1] !== one.feature) found[count++] = one.feature;
    }

    return borders ? this.addFirst(borders, count) : count;
  }

  private addFirst(borders: number[], count: number): number {
    const inside = this.found.slice(0, count);
    const first = borders.find((feature) => !inside.includes(feature));
    if (first === undefined) return count;

    this.found[count] = first;

    return count + 1;
  }

  private candidatesAt(x: number, y: number): Candidate[] {
    const { box, width, height } = this;
    const column = ((x - box.minX) / width) | 0;
    const row = ((y - box.minY) / height) | 0;
    const candidates = (this.cells[row * (this.side + 1) + column] ??= this.candidatesIn(
      boxAround(
        box.minX + (column + 0.5) * width,
        box.minY + (row + 0.5) * height,
        width * REACH,
        height * REACH,
      ),
    ));

    return candidates.length > CROWDED ? this.candidatesIn(boxAround(x, y, 0)) : candidates;
  }

  /** In the order of the file. */
  private candidatesIn(box: Box): Candidate[] {
    const { partKinds, partFeatures, partBoxes } = this.shapes.arrays;
    const copies = this.shapes.partsIn(box);
    const candidates: Candidate[] = [];

    for (const { shift, parts } of copies) {
      for (const part of parts) {
        if (partKinds[part] !== POLYGON) continue;

        candidates.push({
          minX: partBoxes[part * 4]! + shift,
          minY: partBoxes[part * 4 + 1]!,
          maxX: partBoxes[part * 4 + 2]! + shift,
          maxY: partBoxes[part * 4 + 3]!,
          feature: partFeatures[part]!,
          part,
          shift,
          bands: undefined,
        });
      }
    }

    return copies.length > 1 ? candidates.sort((a, b) => a.part - b.part) : candidates;
  }
}
