/**
 * Distances between features along the WGS 84 geodesic. Edges are straight in degrees, as in GeoJSON.
 * The two closest points are chosen by their chord, which costs a millimetre at 40 km, and 0.002%
 * at 1,000 km, at the most.
 */
import { approach, type Approach, type Scope } from './approach.ts';
import type { Box } from './box.ts';
import { polygonCovers } from './point-in-polygon.ts';
import { POLYGON, type ShapeArrays, type Shapes } from './shapes.ts';
import { stripOf, type Strip } from './strips.ts';

/** Beyond this many, parts are looked up in the layer's index. */
const FEW_PARTS = 8;
/** The tree of a feature with fewer vertices is quicker to build again than to keep. */
const WORTH_KEEPING = 32;

/** One feature, or all of a layer, ready to be measured. */
export class Figure {
  private tree?: Strip;
  private readonly parts: number[] = [];
  private readonly hasPolygons: boolean;

  /** With no `feature`, it is every placed one. */
  constructor(
    private readonly shapes: Shapes,
    private readonly feature?: number,
  ) {
    const { partStart, partKinds } = shapes.arrays;

    if (feature === undefined) this.parts = Array.from(shapes.parts);
    else for (let at = partStart[feature]!; at < partStart[feature + 1]!; at++) this.parts.push(at);
    this.hasPolygons = this.parts.some((part) => partKinds[part] === POLYGON);
  }

  approach(other: Figure, scope: Scope = { limit: Infinity }): Approach | undefined {
    if (this.parts.length === 0 || other.parts.length === 0) return undefined;

    const part = this.partOverlapping(other, scope.except);

    return part === undefined ? approach(this.strip, other.strip, scope) : { meters: 0, part };
  }

  private get strip(): Strip {
    return (this.tree ??= stripOf(this.shapes.arrays, this.parts));
  }

  /** Parts whose edges do not meet overlap only if one begins inside the other. */
  private partOverlapping(other: Figure, except?: number): number | undefined {
    if (!this.hasPolygons && !other.hasPolygons) return undefined;

    const [ours, theirs] = [this.shapes.arrays, other.shapes.arrays];

    for (const part of this.parts) {
      const found = other
        .partsNear(this.shapes.partBox(part))
        .filter((near) => theirs.partFeatures[near] !== except)
        .find((near) => beginsIn(ours, part, theirs, near) || beginsIn(theirs, near, ours, part));

      if (found !== undefined) return found;
    }

    return undefined;
  }

  /** Among them are all whose bounds meet the box. */
  private partsNear(box: Box): number[] {
    const { feature, parts } = this;
    if (parts.length <= FEW_PARTS) return parts;

    const { partFeatures } = this.shapes.arrays;

    return this.shapes
      .partsIn(box)
      .flatMap((found) => Array.from(found.parts))
      .filter((near) => feature === undefined || partFeatures[near] === feature);
  }
}

function beginsIn(arrays: ShapeArrays, part: number, around: ShapeArrays, polygon: number) {
  const vertex = arrays.vertexStart[arrays.ringStart[part]!]!;

  return (
    around.partKinds[polygon] === POLYGON &&
    polygonCovers(around, polygon, arrays.longitudes[vertex]!, arrays.latitudes[vertex]!)
  );
}

const kept = new WeakMap<Shapes, Map<number, Figure>>();

function figureOf(shapes: Shapes, feature: number): Figure {
  if (shapes.firstVertexOf(feature + 1) - shapes.firstVertexOf(feature) < WORTH_KEEPING) {
    return new Figure(shapes, feature);
  }

  const figures = kept.get(shapes) ?? kept.set(shapes, new Map()).get(shapes)!;

  return figures.get(feature) ?? figures.set(feature, new Figure(shapes, feature)).get(feature)!;
}

/** The least distance: 0 if they meet, and Infinity if one has no geometry. */
export function metersBetween(a: Shapes, aFeature: number, b: Shapes, bFeature: number): number {
  return figureOf(a, aFeature).approach(figureOf(b, bFeature))?.meters ?? Infinity;
}

/** Quicker than measuring. Within 0 metres, it tells exactly whether they intersect. */
export function areWithin(
  a: Shapes,
  aFeature: number,
  b: Shapes,
  bFeature: number,
  meters: number,
) {
  return (
    figureOf(a, aFeature).approach(figureOf(b, bFeature), { limit: meters, isAnyEnough: true }) !==
    undefined
  );
}
