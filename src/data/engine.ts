import { KasugaiError } from '../errors.ts';
import { stamped } from './attributes.ts';
import type { DataEngine, StyledDataset } from './contract.ts';
import { boundsOf, infoOf, toGeoJson, type Dataset } from './dataset.ts';
import { Painter } from './paint/painter.ts';
import { describe } from './query/describe.ts';
import { featureRow } from './query/feature-row.ts';
import { markersOf } from './query/markers.ts';
import { nearest } from './query/nearest.ts';
import { pick } from './query/pick.ts';
import { search } from './query/search.ts';
import { DataFile } from './readers/file.ts';
import { readDataset } from './readers/reader.ts';
import { legendOf } from './style/legend.ts';

export function createEngine(): DataEngine {
  const datasets = new Map<string, Dataset>();
  const loads = new Map<string, AbortController>();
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

  const shown = (layers: StyledDataset[]) =>
    loaded(layers).filter(({ style }) => style.opacity > 0);

  return {
    async load(key, source) {
      const load = new AbortController();

      loads.get(key)?.abort();
      loads.set(key, load);

      try {
        const file = new DataFile(source.from, load.signal);
        const read = await readDataset(source.format, file, source);
        const { stamp } = source;
        const dataset = stamp ? { ...read, attributes: stamped(read.attributes, stamp) } : read;

        load.signal.throwIfAborted();
        datasets.set(key, dataset);
        painter.forget(key);

        return infoOf(dataset);
      } finally {
        // Ends the download of a file that was refused before its end.
        load.abort();
        if (loads.get(key) === load) loads.delete(key);
      }
    },

    drop(key) {
      loads.get(key)?.abort();
      datasets.delete(key);
      painter.forget(key);
    },

    bounds: (layers) => boundsOf(loaded(layers).map(({ dataset }) => dataset)),
    paint: (layers, z, x, y) => painter.paint(shown(layers), { z, x, y }),
    drape: (layers, z, x, y) => painter.drape(shown(layers), { z, x, y }),
    markers: (layers, ...view) => markersOf(shown(layers), ...view),
    pick: (layers, at, metersPerPixel) => pick(shown(layers), at, metersPerPixel),
    legend: (layer) => legendOf({ ...layer, dataset: datasetOf(layer.key) }),

    feature: (key, index, label) => featureRow(datasetOf(key), index, label),
    describe: (key) => describe(datasetOf(key)),
    nearest: (key, query) => nearest(datasetOf(key), query),
    search: (layers, query, limit) => search(loaded(layers), query, limit),
    toGeoJson: (key, limit) => toGeoJson(datasetOf(key), limit),
  };
}
