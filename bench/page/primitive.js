import { Cesium, openGlobe } from './cesium-globe.js';
import { DOT_DIAMETER, LINE_WIDTH } from './view.js';

const KINDS = {
  polygon: ['polygons', Cesium.BufferPolygon, Cesium.BufferPolygonMaterial],
  line: ['polylines', Cesium.BufferPolyline, Cesium.BufferPolylineMaterial],
  point: ['points', Cesium.BufferPoint, Cesium.BufferPointMaterial],
};

export async function open(container, { kind, color }) {
  const { widget, drawUntil, pan } = await openGlobe(container);
  const { scene } = widget;
  const [member, Item, Material] = KINDS[kind];
  let primitive;

  async function drawIn(css) {
    const collection = primitive[member];
    const item = new Item();
    const material = new Material({
      color: Cesium.Color.fromCssColorString(css),
      width: LINE_WIDTH,
      // Its dots fade out over their outermost pixel.
      size: DOT_DIAMETER + 1,
    });

    for (let index = 0; index < collection.primitiveCount; index++) {
      collection.get(index, item).setMaterial(material);
    }
    // What is draped during one frame shows in the next.
    await drawUntil(
      () =>
        scene.globe.tilesLoaded &&
        !scene.vectorProvider.changedDuringFrame(scene.frameState.frameNumber),
    );
  }

  return {
    async load(url) {
      // It cannot drape points.
      const { NONE, CLAMP_TO_GROUND } = Cesium.HeightReference;
      const heightReference = kind === 'point' ? NONE : CLAMP_TO_GROUND;

      primitive = await Cesium.GeoJsonPrimitive.fromUrl(url, { heightReference, scene });
      scene.primitives.add(primitive);
      await drawIn(color);
    },

    prepareRestyle: (newColor) => () => drawIn(newColor),
    pan,
  };
}
