/** The rest of Cesium that 3D Tiles use. The build makes it a chunk that loads with the first tileset. */
export * from './cesium.ts';
export {
  Cesium3DTileFeature,
  Cesium3DTileset,
  Cesium3DTileStyle,
  CustomShader,
  FeatureDetection,
  LightingModel,
  RequestScheduler,
  RequestState,
  UniformType,
} from 'cesium';
