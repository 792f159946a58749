import type { Geometry, Position } from 'geojson';

/** The kinds of geometry, numbered as in WKB and FlatGeobuf. */
export const Type = {
  Point: 1,
  LineString: 2,
  Polygon: 3,
  MultiPoint: 4,
  MultiLineString: 5,
  MultiPolygon: 6,
  GeometryCollection: 7,
} as const;

const NAMES = Object.keys(Type);

/** How deep collections may lie inside each other. */
export const MAX_NESTING = 32;

/**
 * Takes a geometry piece by piece, so that a binary format needs no objects on its way to the
 * arrays. A Multi… type or a collection holds whole geometries. The others hold rings: a point or a
 * line one, which may have no vertices.
 */
export interface Pen {
  open(type: number): void;
  /** `z` is NaN where there is no height. */
  vertex(x: number, y: number, z: number): void;
  endRing(): void;
  close(): void;
}

/** A geometry that can be drawn, any number of times. It throws `MalformedGeometry`. */
export interface Outline {
  trace(pen: Pen): void;
}

interface Draft {
  type: number;
  rings: Position[][];
  members: Draft[];
}

function coordinatesOf({ type, rings, members }: Draft): unknown {
  if (type === Type.Point) return rings[0]?.[0] ?? [];
  if (type === Type.LineString) return rings[0] ?? [];

  return type === Type.Polygon ? rings : members.map(coordinatesOf);
}

function geometryOfDraft(draft: Draft): Geometry {
  const type = NAMES[draft.type - 1];

  return (
    draft.type === Type.GeometryCollection
      ? { type, geometries: draft.members.map(geometryOfDraft) }
      : { type, coordinates: coordinatesOf(draft) }
  ) as Geometry;
}

export function geometryOfOutline(outline: Outline): Geometry {
  const root: Draft = { type: Type.GeometryCollection, rings: [], members: [] };
  const opened = [root];
  let ring: Position[] = [];

  outline.trace({
    open(type) {
      const draft = { type, rings: [], members: [] };

      opened.at(-1)!.members.push(draft);
      opened.push(draft);
    },
    vertex: (x, y, z) => ring.push(Number.isNaN(z) ? [x, y] : [x, y, z]),
    endRing() {
      opened.at(-1)!.rings.push(ring);
      ring = [];
    },
    close: () => opened.pop(),
  });

  return geometryOfDraft(root.members[0]!);
}
