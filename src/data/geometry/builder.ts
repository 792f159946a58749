import type { Geometry } from 'geojson';
import { geometryOfOutline, MAX_NESTING, Type, type Outline } from './outline.ts';
import { Parts } from './parts.ts';
import { Shapes } from './shapes.ts';
import { listOf, MalformedGeometry, takesDegrees, Vertices, type ToLonLat } from './vertices.ts';

export type { ToLonLat };

/** What became of a geometry. `quoted`: placed, though its coordinates were written as text. */
export type Outcome = 'placed' | 'quoted' | 'empty' | 'malformed';

const TYPES = new Map<unknown, number>(Object.entries(Type));

export function isGeometryType(type: unknown): boolean {
  return TYPES.has(type);
}

/** A copy without `bbox` and `crs`, which would no longer be true. */
function reprojected(geometry: Geometry, toLonLat: ToLonLat): Geometry {
  const convert = (list: unknown[]): unknown[] =>
    list.length === 0 || Array.isArray(list[0])
      ? list.map((item) => (Array.isArray(item) ? convert(item) : item))
      : [...toLonLat(Number(list[0]), Number(list[1])).slice(0, 2), ...list.slice(2)];

  return geometry.type === 'GeometryCollection'
    ? {
        type: geometry.type,
        geometries: geometry.geometries.map((member) => reprojected(member, toLonLat)),
      }
    : ({ type: geometry.type, coordinates: convert(geometry.coordinates) } as Geometry);
}

/**
 * Flattens geometries into `Shapes`. Each call of an `add…` method is one feature, which stays
 * unplaced if its geometry is malformed or if the call throws `OutOfRange`.
 */
export class ShapesBuilder {
  private readonly vertices: Vertices;
  private readonly parts: Parts;
  private readonly verbatim = new Map<number, Geometry>();

  /** `toLonLat` converts every position that is added. */
  constructor(private readonly toLonLat?: ToLonLat) {
    this.vertices = new Vertices(toLonLat);
    this.parts = new Parts(this.vertices);
  }

  addUnplaced(): void {
    this.parts.beginFeature();
  }

  addPoint(longitude: number, latitude: number): void {
    this.add({ type: 'Point', coordinates: [longitude, latitude] });
  }

  /** Adds a GeoJSON geometry. */
  add(geometry: unknown): Outcome {
    this.begin();
    if (geometry === null || geometry === undefined) return 'empty';

    try {
      this.readGeometry(geometry, 0);
    } catch (error) {
      return this.abandon(error);
    }
    if (this.needsCopy) this.keep(geometry as Geometry);

    return this.outcome;
  }

  addOutline(outline: Outline): Outcome {
    this.begin();
    try {
      outline.trace(this.parts);
    } catch (error) {
      return this.abandon(error);
    }
    if (this.needsCopy) this.keep(geometryOfOutline(outline));

    return this.outcome;
  }

  finish(): Shapes {
    const wasProjected = !takesDegrees(this.toLonLat);

    return new Shapes({ ...this.parts.finish(), verbatim: this.verbatim, wasProjected });
  }

  private get needsCopy(): boolean {
    return this.vertices.altered || this.parts.isFeatureEmpty;
  }

  private get outcome(): Outcome {
    if (this.parts.isFeatureEmpty) return 'empty';

    return this.vertices.quoted ? 'quoted' : 'placed';
  }

  private begin(): void {
    this.parts.beginFeature();
    this.vertices.altered = this.vertices.quoted = false;
  }

  private abandon(error: unknown): Outcome {
    this.parts.clearFeature();
    if (error instanceof MalformedGeometry) return 'malformed';

    throw error;
  }

  private keep(geometry: Geometry): void {
    const { toLonLat, parts } = this;

    this.verbatim.set(
      parts.featureTotal - 1,
      toLonLat ? reprojected(geometry, toLonLat) : geometry,
    );
  }

  private readGeometry(value: unknown, depth: number): void {
    const geometry = (value ?? {}) as Record<string, unknown>;
    const type = TYPES.get(geometry.type);
    if (!type || depth > MAX_NESTING) throw new MalformedGeometry();

    if (type <= Type.Polygon) return this.readPart(type, listOf(geometry.coordinates));

    this.parts.open(type);
    if (type === Type.GeometryCollection) {
      for (const member of listOf(geometry.geometries)) this.readGeometry(member, depth + 1);
    } else {
      for (const part of listOf(geometry.coordinates)) {
        this.readPart(type - Type.Polygon, listOf(part));
      }
    }
  }

  private readPart(type: number, coordinates: unknown[]): void {
    const { parts } = this;

    parts.open(type);
    if (type === Type.Polygon) {
      for (const ring of coordinates) this.readRing(listOf(ring));
    } else if (type === Type.LineString) {
      this.readRing(coordinates);
    } else if (coordinates.length > 0) {
      this.vertices.addPosition(coordinates);
      parts.endRing();
    }
    parts.close();
  }

  private readRing(positions: unknown[]): void {
    const { vertices } = this;

    for (let index = 0; index < positions.length; index++) vertices.addPosition(positions[index]);
    this.parts.endRing();
  }
}
