import { Cesium, openGlobe } from './cesium-globe.js';
import { LINE_WIDTH } from './view.js';

export async function open(container, { color }) {
  const { widget, drawUntil } = await openGlobe(container);
  const paint = Cesium.Color.fromCssColorString(color);

  return {
    async load(url) {
      const source = await Cesium.GeoJsonDataSource.load(url, {
        clampToGround: true,
        fill: paint,
        stroke: paint,
        strokeWidth: LINE_WIDTH,
        markerColor: paint,
      });

      await widget.dataSources.add(source);
      // `ready` stays true once it has been, so only an update tells whether all is built.
      await drawUntil(() => widget.dataSourceDisplay.update(widget.clock.currentTime));
      await drawUntil(() => widget.scene.globe.tilesLoaded);
    },
  };
}
