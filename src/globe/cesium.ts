/** All of Cesium that the globe uses. The build makes this file one chunk. */
export {
  buildModuleUrl,
  Cartesian2,
  Cartesian3,
  Cartographic,
  Color,
  Ellipsoid,
  Event,
  GeographicTilingScheme,
  Globe,
  ImageryLayer,
  Matrix4,
  Rectangle,
  Scene,
  SkyAtmosphere,
  WebMercatorTilingScheme,
} from 'cesium';
