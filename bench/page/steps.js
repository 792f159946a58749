/** The steps of one run, as `window.steps`. Each returns what it measured. */
import { finishDrawing, framesDuring, pause, timed } from './probes.js';
import { CAMERA_HEIGHT, CENTER, FILTER, FIRST_COLOR, SECOND_COLOR } from './view.js';

const PAN_SECONDS = 1.5;
/** About six pixels: every frame is drawn anew, and the tiles in view stay the same. */
const PAN_DEGREES = 0.004;
const REST_MS = 1500;
/** Lets any work that a contender does after its picture is complete come to an end. */
const BACKGROUND_MS = 3000;
const SETTLE_MS = 300;

let contender;

async function elapsed(name, args) {
  const start = performance.now();

  await contender.call(name, args);

  return performance.now() - start;
}

window.steps = {
  async open({ name, kind, outline = false, height = CAMERA_HEIGHT }) {
    const { open } = await import(`./${name}.js`);

    contender = await open(document.querySelector('#map'), {
      kind,
      outline,
      height,
      color: FIRST_COLOR,
    });
    await finishDrawing();
  },

  load: (url) => timed(() => contender.load(new URL(url, location.href).href)),

  restyle: async () => (await timed(await contender.prepareRestyle(SECOND_COLOR))).ms,

  /** The first also pays for whatever a contender loads on first use. */
  async filter() {
    if (!contender.filter) return undefined;

    const keep = async (min) => (await timed(() => contender.filter(FILTER.field, min))).ms;

    return { first: await keep(FILTER.min - 1), again: await keep(FILTER.min) };
  },

  async featureCount() {
    const { layers } = await contender.call('listLayers', {});

    return layers[0].featureCount;
  },

  async frameTime() {
    let frames;

    await pause(BACKGROUND_MS);
    const { ms } = await timed(async () => {
      frames = await framesDuring(() => contender.pan(CENTER.longitude + PAN_DEGREES, PAN_SECONDS));
    });

    return ms / frames;
  },

  async goHome() {
    await contender.pan(CENTER.longitude, 0);
    await pause(SETTLE_MS);
  },

  async framesAtRest() {
    await pause(SETTLE_MS);

    return framesDuring(() => pause(REST_MS));
  },

  async queries() {
    const name = 'Data';
    const nearest = { name, ...CENTER, limit: 5 };
    const where = [{ field: 'floors', op: '>=', value: 10 }];

    return {
      describeLayer: await elapsed('describeLayer', { name }),
      findNearest: await elapsed('findNearest', nearest),
      'findNearest with a condition': await elapsed('findNearest', { ...nearest, where }),
      'vectorSearch, first': await elapsed('vectorSearch', { query: '施設 12' }),
      'vectorSearch, again': await elapsed('vectorSearch', { query: '施設 123' }),
    };
  },
};
