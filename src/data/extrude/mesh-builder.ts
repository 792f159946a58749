import earcut from 'earcut';
import { toVector, type Vector } from '../../ellipsoid.ts';
import { clamp } from '../geometry/box.ts';
import { NumberList } from '../geometry/number-list.ts';
import type { ShapeArrays } from '../geometry/shapes.ts';
import type { Color } from '../style/color.ts';
import { spanOf } from './blocks.ts';
import type { Mesh } from './contract.ts';

/** Edges are halved down to this, in degrees, so that a prefecture's roof follows the earth's curve. */
const STEP = { least: 0.05, most: 2, perSpan: 1 / 8 };

/** Heights are above the ellipsoid. */
export interface Prism {
  part: number;
  foot: number;
  roof: number;
  color: Color;
}

/**
 * Makes the walls and roofs of prisms. Corner `c` has vertex `2c` at the foot and `2c + 1` at the
 * roof. Faces share them, since the shader works out which way each face looks.
 */
export class MeshBuilder {
  private readonly longitudes = new NumberList();
  private readonly latitudes = new NumberList();
  private readonly indices = new NumberList();
  private readonly prisms: (Prism & { end: number })[] = [];
  private step = 0;

  constructor(private readonly arrays: ShapeArrays) {}

  add(prism: Prism): void {
    const { longitudes, latitudes, vertexStart, ringStart } = this.arrays;
    const { part } = prism;
    const first = this.longitudes.length;
    const outline: number[] = [];
    const ringEnds: number[] = [];

    this.step = clamp(spanOf(this.arrays, part) * STEP.perSpan, STEP.least, STEP.most);
    for (let ring = ringStart[part]!; ring < ringStart[part + 1]!; ring++) {
      for (let vertex = vertexStart[ring]!; vertex < vertexStart[ring + 1]! - 1; vertex++) {
        outline.push(longitudes[vertex]!, latitudes[vertex]!);
        this.corner(longitudes[vertex]!, latitudes[vertex]!);
      }
      ringEnds.push(outline.length / 2);
    }

    ringEnds.forEach((end, ring) => {
      for (let at = ringEnds[ring - 1] ?? 0, before = end - 1; at < end; before = at++) {
        this.wall(first + before, first + at);
      }
    });

    const roof = earcut(outline, ringEnds.slice(0, -1));
    for (let at = 0; at < roof.length; at += 3) {
      this.roof(first + roof[at]!, first + roof[at + 1]!, first + roof[at + 2]!);
    }

    this.prisms.push({ ...prism, end: this.longitudes.length });
  }

  finish(origin: Vector): Mesh {
    const vertices = 2 * this.longitudes.length;
    const positions = new Float32Array(3 * vertices);
    const colors = new Uint8Array(4 * vertices).fill(255);
    const features = new Uint32Array(vertices);
    let [vertex, farthest] = [0, 0];

    for (const { part, foot, roof, color, end } of this.prisms) {
      features.fill(this.arrays.partFeatures[part]!, vertex, 2 * end);

      for (; vertex < 2 * end; vertex++) {
        const longitude = this.longitudes.values[vertex >> 1]!;
        const latitude = this.latitudes.values[vertex >> 1]!;
        const position = toVector({ longitude, latitude }, vertex & 1 ? roof : foot);
        const x = (positions[3 * vertex] = position[0] - origin[0]);
        const y = (positions[3 * vertex + 1] = position[1] - origin[1]);
        const z = (positions[3 * vertex + 2] = position[2] - origin[2]);

        farthest = Math.max(farthest, x * x + y * y + z * z);
        colors[4 * vertex] = color.r;
        colors[4 * vertex + 1] = color.g;
        colors[4 * vertex + 2] = color.b;
      }
    }

    const indices = new Uint32Array(this.indices.view());

    return { origin, radius: Math.sqrt(farthest), positions, colors, features, indices };
  }

  private corner(longitude: number, latitude: number): number {
    this.longitudes.push(longitude);
    this.latitudes.push(latitude);

    return this.longitudes.length - 1;
  }

  private lengthOf(a: number, b: number): number {
    const [xs, ys] = [this.longitudes.values, this.latitudes.values];

    return Math.sqrt((xs[a]! - xs[b]!) ** 2 + (ys[a]! - ys[b]!) ** 2);
  }

  private between(a: number, b: number): number {
    const [xs, ys] = [this.longitudes.values, this.latitudes.values];

    return this.corner((xs[a]! + xs[b]!) / 2, (ys[a]! + ys[b]!) / 2);
  }

  private triangle(a: number, b: number, c: number) {
    this.indices.push(a);
    this.indices.push(b);
    this.indices.push(c);
  }

  private wall(a: number, b: number) {
    if (this.lengthOf(a, b) > this.step) {
      const middle = this.between(a, b);

      this.wall(a, middle);
      this.wall(middle, b);
    } else {
      this.triangle(2 * a, 2 * b, 2 * b + 1);
      this.triangle(2 * a, 2 * b + 1, 2 * a + 1);
    }
  }

  /** Whether an edge is halved depends only on its length, so neighbours leave no crack. */
  private roof(a: number, b: number, c: number): void {
    const [ab, bc, ca] = [this.lengthOf(a, b), this.lengthOf(b, c), this.lengthOf(c, a)];
    if (Math.max(ab, bc, ca) <= this.step) return this.triangle(2 * a + 1, 2 * b + 1, 2 * c + 1);
    if (ab < Math.max(bc, ca)) return this.roof(b, c, a);

    const middle = this.between(a, b);

    this.roof(a, middle, c);
    this.roof(middle, b, c);
  }
}
