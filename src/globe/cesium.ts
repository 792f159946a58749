/** All of Cesium that the globe uses. The build makes this file one chunk. */
export {
  buildModuleUrl,
  Cartesian2,
  Cartesian3,
  CelestialFrameTransforms,
  Color,
  EasingFunction,
  Event as CesiumEvent,
  GeographicTilingScheme,
  Globe,
  ImageryLayer,
  Rectangle,
  Scene,
  SkyAtmosphere,
  WebMercatorTilingScheme,
} from 'cesium';

declare module 'cesium' {
  /** Exported, but left out of Cesium's declarations. */
  const CelestialFrameTransforms: object;
}
