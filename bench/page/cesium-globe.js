import * as Cesium from '/node_modules/cesium/Build/Cesium/index.js';
import { BACKGROUND, CAMERA_HEIGHT, CENTER } from './view.js';

export { Cesium };

const above = (longitude) =>
  Cesium.Cartesian3.fromDegrees(longitude, CENTER.latitude, CAMERA_HEIGHT);

/** A bare globe with every costly effect off, as Kasugai's is. It draws only when it is told to. */
export async function openGlobe(container) {
  Cesium.buildModuleUrl.setBaseUrl('/node_modules/cesium/Build/Cesium/');

  const widget = new Cesium.CesiumWidget(container, {
    baseLayer: false,
    skyBox: false,
    skyAtmosphere: false,
    scene3DOnly: true,
    orderIndependentTranslucency: false,
    msaaSamples: 1,
    useDefaultRenderLoop: false,
    creditContainer: document.createElement('div'),
  });
  const { scene, camera } = widget;

  async function drawUntil(isDone) {
    do {
      await new Promise(requestAnimationFrame);
      widget.resize();
      widget.render();
    } while (!isDone());
  }

  scene.rethrowRenderErrors = true;
  scene.globe.baseColor = Cesium.Color.fromCssColorString(BACKGROUND);
  scene.globe.showGroundAtmosphere = false;
  scene.globe.preloadAncestors = false;
  camera.setView({ destination: above(CENTER.longitude) });
  await drawUntil(
    () =>
      scene.globe.tilesLoaded && scene.globe.getHeight(camera.positionCartographic) !== undefined,
  );

  return {
    widget,
    drawUntil,

    async pan(longitude, duration) {
      let hasArrived = false;

      camera.flyTo({
        destination: above(longitude),
        duration,
        complete: () => (hasArrived = true),
      });
      await drawUntil(() => hasArrived);
    },
  };
}
