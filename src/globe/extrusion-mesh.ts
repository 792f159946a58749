/** A mesh from the data worker, as Cesium draws it and as a click meets it. */
import type { Appearance, GeometryAttributes } from 'cesium';
import type { Mesh } from '../data/extrude/contract.ts';
import {
  BoundingSphere,
  Cartesian3,
  ComponentDatatype,
  Geometry,
  GeometryAttribute,
  GeometryInstance,
  IntersectionTests,
  Matrix4,
  Primitive,
  Ray,
  ShadowMode,
} from './cesium.ts';

export interface MeshHit {
  distance: number;
  feature: number;
}

const originOf = ({ origin }: Mesh) => new Cartesian3(...origin);
const boundsOf = ({ radius }: Mesh) => new BoundingSphere(Cartesian3.ZERO, radius);

/** It starts hidden. The next frame hands it to the GPU. */
export function primitiveOf(mesh: Mesh, appearance: Appearance): Primitive {
  const attributes = {
    position: new GeometryAttribute({
      componentDatatype: ComponentDatatype.FLOAT,
      componentsPerAttribute: 3,
      values: mesh.positions,
    }),
    color: new GeometryAttribute({
      componentDatatype: ComponentDatatype.UNSIGNED_BYTE,
      componentsPerAttribute: 4,
      normalize: true,
      values: mesh.colors,
    }),
  } as GeometryAttributes;
  const geometry = new Geometry({
    attributes,
    indices: mesh.indices,
    boundingSphere: boundsOf(mesh),
  });

  return new Primitive({
    geometryInstances: new GeometryInstance({ geometry }),
    modelMatrix: Matrix4.fromTranslation(originOf(mesh)),
    appearance,
    show: false,
    asynchronous: false,
    compressVertices: false,
    shadows: ShadowMode.ENABLED,
  });
}

/** Every face that a ray passes through. */
export function hitsOn(mesh: Mesh, { origin, direction }: Ray): MeshHit[] {
  const { positions, indices, features } = mesh;
  const ray = new Ray(Cartesian3.subtract(origin, originOf(mesh), new Cartesian3()), direction);
  const hits: MeshHit[] = [];
  if (!IntersectionTests.raySphere(ray, boundsOf(mesh))) return hits;

  const corners = [new Cartesian3(), new Cartesian3(), new Cartesian3()] as const;
  for (let at = 0; at < indices.length; at += 3) {
    corners.forEach((corner, which) =>
      Cartesian3.unpack(positions as unknown as number[], 3 * indices[at + which]!, corner),
    );

    const distance = IntersectionTests.rayTriangleParametric(ray, ...corners);
    if (distance > 0) hits.push({ distance, feature: features[indices[at]!]! });
  }

  return hits;
}
