/** All of Cesium that the globe uses. The build makes this file one chunk. */
export {
  BoundingSphere,
  buildModuleUrl,
  Cartesian2,
  Cartesian3,
  Cartographic,
  CelestialFrameTransforms,
  Cesium3DTileFeature,
  Cesium3DTileset,
  Cesium3DTileStyle,
  CesiumTerrainProvider,
  ClippingPlane,
  ClippingPlaneCollection,
  Color,
  CustomHeightmapTerrainProvider,
  EasingFunction,
  EllipsoidTerrainProvider,
  Event as CesiumEvent,
  GeographicTilingScheme,
  Globe,
  HeightmapTerrainData,
  ImageryLayer,
  JulianDate,
  Matrix4,
  Ray,
  Rectangle,
  Resource,
  Scene,
  ShadowMode,
  SkyAtmosphere,
  Sun,
  WebMercatorTilingScheme,
} from 'cesium';

declare module 'cesium' {
  /** Exported, but left out of Cesium's declarations. */
  const CelestialFrameTransforms: object;
}
