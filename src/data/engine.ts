import { KasugaiError } from '../errors.ts';
import { unplacedAddresses } from './addresses.ts';
import type { Analyst } from './analysis/analyst.ts';
import type { DataEngine, StyledDataset } from './contract.ts';
import { boundsOf, toGeoJson, type Dataset } from './dataset.ts';
import { Files } from './files.ts';
import { anchorOf } from './geometry/anchor.ts';
import { Load, type LoadParts } from './load.ts';
import { plainSubset } from './narrow.ts';
import { Painter } from './paint/painter.ts';
import { describe } from './query/describe.ts';
import { featureRow, indexIn } from './query/feature-row.ts';
import { infoOf, unplacedRows } from './query/info.ts';
import { markersOf } from './query/markers.ts';
import { nearest } from './query/nearest.ts';
import { pick } from './query/pick.ts';
import { search } from './query/search.ts';
import { titlesOf } from './query/title.ts';
import type { LayerQuery, QueryOptions } from './sql/contract.ts';
import { legendOf } from './style/legend.ts';
import { scaleLimitsOf } from './style/looks.ts';

const tileRows = () => import('./tile-rows.ts');
const table = () => import('./query/table.ts');
const extrude = () => import('./extrude/solids.ts');

/** `sql` and `analyst` are asked for only when they are needed. */
export function createEngine(sql: LoadParts['sql'], analyst: () => Promise<Analyst>): DataEngine {
  const datasets = new Map<string, Dataset>();
  const finished = new Map<string, Load>();
  const loads = new Map<string, Load>();
  const jobs = new Map<string, AbortController>();
  const files = new Files(() =>
    [...finished.values(), ...loads.values()].flatMap(({ lease }) => lease.copies),
  );
  const painter = new Painter();

  function datasetOf(key: string): Dataset {
    const dataset = datasets.get(key);
    if (dataset) return dataset;

    throw new KasugaiError('notFound', {
      en: "The layer's data is not loaded.",
      ja: 'レイヤーのデータが読み込まれていません。',
    });
  }

  /** A list may name a dataset that was dropped while the call was on its way. */
  function loaded<Named extends { key: string }>(list: Named[]) {
    return list
      .filter(({ key }) => datasets.has(key))
      .map((named) => ({ ...named, dataset: datasetOf(named.key) }));
  }

  /** Runs work that `drop` can stop. */
  async function asJob<Result>(id: string, work: (signal: AbortSignal) => Promise<Result>) {
    const life = new AbortController();

    jobs.set(id, life);

    return work(life.signal).finally(() => jobs.delete(id));
  }

  const tablesOf = ({ layers }: LayerQuery) =>
    layers.map((layer) => ({ ...layer, dataset: datasetOf(layer.key) }));

  /** A chart's query, and the code that reads its rows. */
  async function charting(query: LayerQuery, signal: AbortSignal, options?: QueryOptions) {
    const rows = async () => (await sql()).query(query.sql, tablesOf(query), signal, options);

    return Promise.all([import('./query/chart.ts'), rows()]);
  }

  const shown = (layers: StyledDataset[]) =>
    loaded(layers).filter(({ style }) => style.opacity > 0);

  return {
    async load(key, source, options = {}, report) {
      const schemes = new Map(finished.get(options.follows ?? key)?.parts.schemes);
      const load = new Load(source, options, { files, schemes, sql, report });

      loads.get(key)?.stop();
      loads.set(key, load);

      try {
        const dataset = await load.run();

        datasets.set(key, dataset);
        finished.set(key, load);
        painter.forget(key);

        return { ...infoOf(dataset), revision: load.lease.revision };
      } finally {
        // Ends the download of a file that was refused before its end.
        load.stop();
        if (loads.get(key) === load) loads.delete(key);
      }
    },

    subset: (key, wholeKey, indexes) =>
      void datasets.set(key, plainSubset(datasetOf(wholeKey), indexes)),

    hold: async (key, rows) => void datasets.set(key, (await tileRows()).datasetOfRows(rows)),
    sort: (key, request) =>
      asJob(key, async (stop) => (await tileRows()).sortRows(datasetOf(key), request, sql, stop)),

    drop(key) {
      jobs.get(key)?.abort();
      loads.get(key)?.stop();
      finished.delete(key);
      datasets.delete(key);
      painter.forget(key);
    },

    bounds: (layers) => boundsOf(loaded(layers).map(({ dataset }) => dataset)),
    scaleLimits: (layers) => loaded(layers).flatMap(scaleLimitsOf),
    paint: (layers, z, x, y) => painter.paint(shown(layers), { z, x, y }),
    drape: (layers, z, x, y) => painter.drape(shown(layers), { z, x, y }),
    markers: (layers, ...view) => markersOf(shown(layers), ...view),
    pick: (layers, at, metersPerPixel) => pick(shown(layers), at, metersPerPixel),
    legend: (layer) => legendOf({ ...layer, dataset: datasetOf(layer.key) }),
    footing: async (key) => (await extrude()).footing(datasetOf(key)),
    solids: async (layer, ground) =>
      (await extrude()).solidsOf({ ...layer, dataset: datasetOf(layer.key) }, ground),

    feature(key, index, label, wholeKey = key) {
      const row = featureRow(datasetOf(key), index, label);

      return wholeKey === key ? row : { ...row, index: indexIn(datasetOf(wholeKey), row, label) };
    },
    titles: (key, indexes, label) => indexes.map(titlesOf(datasetOf(key), label)),
    anchors(key, indexes) {
      const { shapes } = datasetOf(key);

      return indexes.map((index) => (shapes.isPlaced(index) ? anchorOf(shapes, index) : null));
    },
    renew(key, row, label) {
      const index = indexIn(datasetOf(key), row, label);

      return index < 0 ? undefined : featureRow(datasetOf(key), index, label);
    },
    describe: (key) => describe(datasetOf(key)),
    nearest: (key, query) => nearest(datasetOf(key), query),
    at: async (key, query) => (await import('./query/at.ts')).featuresAt(datasetOf(key), query),
    search: (layers, ...asked) => search(loaded(layers), ...asked),
    analyze: (job, request, report = () => {}) =>
      asJob(job, async (signal) => {
        const inputs = request.inputs.map(({ key }) => datasetOf(key));

        return (await analyst()).run(request, inputs, signal, report);
      }),
    queryLayers: (job, query, request) =>
      asJob(job, async (signal) => {
        const [{ answerQuery }, engine] = await Promise.all([
          import('./query/layer-query.ts'),
          sql(),
        ]);

        return answerQuery(engine, query.sql, tablesOf(query), request, signal);
      }),
    chart: (job, query, request) =>
      asJob(job, async (signal) => {
        const [{ plot }, rows] = await charting(query, signal);

        return plot(rows, request);
      }),
    featuresBehind: (job, query, matches) =>
      asJob(job, async (signal) => {
        const [{ featuresBehind }, rows] = await charting(query, signal, { trace: 'all' });

        return featuresBehind(rows, matches, tablesOf(query));
      }),
    toGeoJson: (key, limit) => toGeoJson(datasetOf(key), limit),
    toCsv: async (key) => (await import('./export.ts')).toCsv(datasetOf(key)),
    tablePage: async (key, ...page) => (await table()).tablePage(datasetOf(key), ...page),
    tablePlace: async (key, ...row) => (await table()).tablePlace(datasetOf(key), ...row),
    prepareSql: async () => void (await sql()),
    fieldValues: async (key, field) =>
      (await import('./query/field-values.ts')).fieldValues(datasetOf(key), field),
    unplaced: (key, limit) => unplacedRows(datasetOf(key), limit),
    addresses: (key, field) => unplacedAddresses(datasetOf(key), field),
  };
}
