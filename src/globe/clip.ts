/** The cross-section, as each thing that it cuts needs it. */
import { rayOf } from '../project/camera.ts';
import type { Clip } from '../project/scene.ts';
import {
  Cartesian3,
  ClippingPlane,
  ClippingPlaneCollection,
  Color,
  Matrix4,
  type Cesium3DTileset,
  type Globe,
} from './cesium.ts';

const EDGE_PIXELS = 2;
const NORMALS = {
  ns: { heading: 90, pitch: 0 },
  ew: { heading: 0, pitch: 0 },
  h: { heading: 0, pitch: 90 },
};

/** In earth-centred coordinates. The side that the normal points to is kept. */
export function planeOf(clip: Clip): { origin: Cartesian3; normal: Cartesian3 } {
  const [origin, direction] = rayOf({ ...clip, ...NORMALS[clip.type] });
  const normal = new Cartesian3(...direction);

  return {
    origin: new Cartesian3(...origin),
    normal: clip.isReversed ? Cartesian3.negate(normal, normal) : normal,
  };
}

const applied = new WeakMap<object, Clip | undefined>();

/** Cuts the globe or a loaded tileset, or makes it whole. True if that has changed it. */
export function applyClip(target: Globe | Cesium3DTileset, clip: Clip | undefined): boolean {
  if (applied.get(target) === clip) return false;

  applied.set(target, clip);
  // A tileset's tiles keep the collection that they were given, so it is never replaced.
  const planes = (target.clippingPlanes ??= new ClippingPlaneCollection({
    planes: [new ClippingPlane(Cartesian3.UNIT_Z, 0)],
    edgeColor: Color.RED,
    edgeWidth: EDGE_PIXELS,
  }));

  planes.enabled = !!clip;
  // What is cut open is seen from the inside.
  target.backFaceCulling = !clip;
  if (!clip) return true;

  // Cesium takes a tileset's planes to be in a frame of the tileset's own.
  const { clippingPlanesOriginMatrix: frame = Matrix4.IDENTITY } = target as {
    clippingPlanesOriginMatrix?: Matrix4;
  };
  const { origin, normal } = planeOf(clip);

  planes.get(0).normal = normal;
  // The plane's own distance is a 32-bit number, which is half a metre out at the earth's radius.
  planes.modelMatrix = Matrix4.multiplyByTranslation(
    Matrix4.inverse(frame, new Matrix4()),
    origin,
    new Matrix4(),
  );

  return true;
}
