import { Analyst } from '../../src/data/analysis/analyst.ts';
import { analysisApi } from '../../src/data/analysis/api.ts';
import { createEngine } from '../../src/data/engine.ts';

export const STYLE = {
  point: { color: '#ff0000', size: 36, opacity: 1 },
  line: { color: '#0000ff', width: 2, opacity: 1 },
  polygon: { fill: '#00ff00', fillOpacity: 1, stroke: '#000000', strokeWidth: 0, strokeOpacity: 1 },
  opacity: 1,
};

export const point = (...coordinates) => ({ type: 'Point', coordinates });
export const line = (...coordinates) => ({ type: 'LineString', coordinates });
export const polygon = (...coordinates) => ({ type: 'Polygon', coordinates });
export const feature = (geometry, properties = {}) => ({ type: 'Feature', properties, geometry });
export const collection = (features) => ({ type: 'FeatureCollection', features });

export const ring = (west, south, east, north) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];

/** The dataset `key`, with a style that differs from `STYLE` as given. */
export function styled(key, { point, line, polygon, ...rest } = {}) {
  return {
    key,
    style: {
      ...STYLE,
      ...rest,
      point: { ...STYLE.point, ...point },
      line: { ...STYLE.line, ...line },
      polygon: { ...STYLE.polygon, ...polygon },
    },
  };
}

/** A source of text, bytes or a JSON value. */
export function sourceOf(content, options = {}) {
  const isRaw = typeof content === 'string' || content instanceof Uint8Array;

  return {
    format: 'geojson',
    from: new Blob([isRaw ? content : JSON.stringify(content)]),
    ...options,
  };
}

/** An engine whose workers run on the caller's thread. */
export function testEngine() {
  const workers = () => import('./sql-support.js');

  return createEngine(
    async () => (await workers()).testSql(),
    async () => {
      const { workerInProcess } = await workers();

      return new Analyst(() => workerInProcess(analysisApi));
    },
  );
}

/**
 * Runs a kernel on layers given as `{features, fields?, where?, conditions?, titles?}`. Gives its facts and warnings, and
 * the features of the layer that it makes.
 */
export async function analysis(kernel, layers, options) {
  const engine = testEngine();
  const inputs = layers.map(({ fields = [], titles, conditions: where }, at) => ({
    key: `${at}`,
    title: `L${at}`,
    fields,
    titles,
    where,
  }));

  for (const [at, { features, where }] of layers.entries()) {
    await engine.load(`${at}`, sourceOf(collection(features), { where }));
  }

  const request = { kernel, inputs, options, preview: { limit: 0 } };
  const { computed, facts, warnings } = await engine.analyze('job', request);
  if (computed) await engine.load('made', { format: 'snapshot', from: computed.data });

  return {
    facts,
    warnings: warnings.map(({ en }) => en),
    features: computed && JSON.parse(await engine.toGeoJson('made').text()).features,
  };
}

/** An engine that holds the content as the dataset `a`. */
export async function open(content, options) {
  const engine = testEngine();
  const info = await engine.load('a', sourceOf(content, options));

  return {
    engine,
    info,
    warnings: info.warnings.map(({ en }) => en),
    features: async (limit) => JSON.parse(await engine.toGeoJson('a', limit).text()).features,
  };
}

/** For `assert.rejects` and `assert.throws`: a problem with this code and text, in both languages. */
export function problem(code, pattern) {
  return (error) =>
    error.problem?.code === code &&
    pattern.test(error.problem.en) &&
    /[ぁ-ん]/.test(error.problem.ja);
}
