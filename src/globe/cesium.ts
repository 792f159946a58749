/** All of Cesium that the globe uses. The build makes this file one chunk. */
export {
  Appearance,
  BoundingSphere,
  buildModuleUrl,
  Cartesian2,
  Cartesian3,
  Cartesian4,
  Cartographic,
  CelestialFrameTransforms,
  CesiumTerrainProvider,
  ClippingPlane,
  ClippingPlaneCollection,
  Color,
  ComponentDatatype,
  CustomHeightmapTerrainProvider,
  DirectionalLight,
  EasingFunction,
  EllipsoidTerrainProvider,
  Event as CesiumEvent,
  GeographicTilingScheme,
  Geometry,
  GeometryAttribute,
  GeometryInstance,
  Globe,
  HeightmapTerrainData,
  ImageryLayer,
  IntersectionTests,
  JulianDate,
  Material,
  Matrix4,
  Primitive,
  Ray,
  Rectangle,
  Resource,
  Scene,
  ShadowMode,
  SkyAtmosphere,
  Sun,
  WebMercatorTilingScheme,
} from 'cesium';
/** Its code comes from `tileset-cesium.ts`. */
export type { Cesium3DTileset } from 'cesium';

declare module 'cesium' {
  /** Exported, but left out of Cesium's declarations. */
  const CelestialFrameTransforms: object;
}
