import '/dist/kasugai.js';
import { BACKGROUND, CAMERA_HEIGHT, CENTER, DOT_DIAMETER, LINE_WIDTH } from './view.js';

/** A crowd's dots are a sixth as wide as its pins are tall. */
const PIN_HEIGHT = DOT_DIAMETER * 6;
const PROJECT = `base: none
terrain: none
background: ${BACKGROUND}
default_style: point | size=${PIN_HEIGHT}
default_style: line | width=${LINE_WIDTH}
default_style: polygon | fill_opacity=1
cam: Start | ${CENTER.latitude} | ${CENTER.longitude} | p=-90 | d=0`;

export async function open(container, { color, outline, height }) {
  const styles = PROJECT.replace(/^default_style: .*/gm, `$& | color=${color}`);
  const project = outline ? styles.replace('fill_opacity=1', '$& | stroke_width=1') : styles;

  container.innerHTML = `<kasugai-map loading="eager" style="height: 100%">
    <script type="text/kasc">${project} | h=${height}</script>
  </kasugai-map>`;

  const map = container.firstElementChild;
  async function call(name, args) {
    const result = await map.callTool(name, args);
    if (!result.ok) throw new Error(`${name}: ${result.error.message}`);

    return result;
  }

  await map.ready;
  await map.idle();

  return {
    call,

    async load(url) {
      await call('addLayer', { title: 'Data', target: url });
      await map.idle();
    },

    async prepareRestyle(newColor) {
      const { text } = await call('exportInspector', {});
      const restyled = text.replace(/^(geojson|layer|csv): *Data\b.*/m, `$& | fill=${newColor}`);

      return async () => {
        await call('applyInspector', { text: restyled });
        await map.idle();
      };
    },

    async filter(field, min) {
      await call('setLayerFilter', { name: 'Data', filter: `${field} >= ${min}` });
      await map.idle();
    },

    pan: (longitude, seconds) =>
      call('flyTo', { ...CENTER, longitude, height: CAMERA_HEIGHT, pitch: -90, seconds }),
  };
}
