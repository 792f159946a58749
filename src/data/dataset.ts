import type { Problem } from '../errors.ts';
import type { Phrase } from '../language.ts';
import type { Attributes } from './attributes.ts';
import type { Bbox, DatasetInfo, UnplacedRow } from './contract.ts';
import type { Extruded } from './extrude/contract.ts';
import { bboxOf } from './geometry/antimeridian.ts';
import { around } from './geometry/box.ts';
import type { Shapes } from './geometry/shapes.ts';
import { geometryOf } from './geometry/to-geojson.ts';
import type { DataFile } from './readers/file.ts';
import type { Shelters } from './shelters/shelters.ts';
import type { Rendering } from './style/renderer.ts';

export interface Warning extends Phrase {
  /** It is about rows that are not on the map, and no longer holds once they are geocoded. */
  isAboutUnplaced?: boolean;
}

/** What a reader makes of a file. It never changes. Features without geometry keep their place. */
export interface Dataset {
  readonly shapes: Shapes;
  readonly attributes: Attributes;
  /** The GeoJSON `id` of each feature that has one. */
  readonly ids: readonly unknown[];
  readonly warnings: Warning[];
  readonly focus?: DatasetInfo['focus'];
  readonly modified?: DatasetInfo['modified'];
  /** What SQL calls the geometry, if the file has a name for it. */
  readonly geometryName?: string;
  /** Read from cells, where a blank is no value and the geometry may be only implied. */
  readonly isSheet?: boolean;
  /** The names that `table=` may take, if the file holds several. */
  readonly tables?: string[];
  /** Why a feature is not on the map, and the line, row or feature number that it has in the file. */
  readonly unplaced?: ReadonlyMap<number, UnplacedRow>;
  /** QML that came inside the file, each for the features from `first` up to `end`. */
  readonly styles?: { qml: string; first: number; end: number }[];
  /** Why its thematic style, or its extrusion, is not applied. */
  readonly styleProblem?: Problem;
  /** The file ends within a row. */
  readonly seemsCut?: boolean;
  /** Its features' simplestyle properties are not used. */
  readonly isPlain?: boolean;
  /** Set if only the features in a view were read. */
  readonly part?: Part;
  /** Set by a filter: 1 for each feature that belongs to the layer. The others are unplaced. */
  readonly kept?: Uint8Array;
  /** Set by a QML or a thematic style. */
  readonly rendering?: Rendering;
  /** Set by `extrude=`. */
  readonly extruded?: Extruded;
  /** Set by `hazards=` or `status=`. */
  readonly shelters?: Shelters;
}

/** What a dataset that holds part of an indexed file knows of the rest. */
export interface Part {
  /** Every feature that meets this box was read. */
  covered: Bbox;
  /** Of the whole file. */
  whole: Pick<DatasetInfo, 'featureCount' | 'counts' | 'bbox'>;
  /** The place in the whole file of each feature that was read. */
  ordinals: Uint32Array;
  /** Reads for another view, or with none the whole file, using what was fetched before. */
  reread(file: DataFile, view?: Bbox): Promise<Dataset>;
}

/** Makes `compute` run once per dataset, when first needed. The result is freed with the dataset. */
export function perDataset<T>(compute: (dataset: Dataset) => T): (dataset: Dataset) => T {
  const results = new WeakMap<Dataset, T>();

  return (dataset) => {
    if (!results.has(dataset)) results.set(dataset, compute(dataset));

    return results.get(dataset) as T;
  };
}

/** The features that belong to the layer, whether or not they are on the map. */
export const featuresOf = perDataset(({ shapes, kept }) => {
  const features = new Uint32Array(shapes.featureTotal);
  let count = 0;

  for (let feature = 0; feature < features.length; feature++) {
    if (!kept || kept[feature]) features[count++] = feature;
  }

  return features.subarray(0, count);
});

export function boundsOf(datasets: Dataset[]): Bbox | null {
  const box = around(datasets.map(({ shapes }) => shapes.extent));

  return box.minX <= box.maxX ? bboxOf(box) : null;
}

/** A whole dataset as one string could pass the engine's limit on length. */
const FEATURES_PER_PIECE = 1_000;

export function toGeoJson(dataset: Dataset, limit = Infinity): Blob {
  const { shapes, attributes, ids } = dataset;
  const all = featuresOf(dataset).subarray(0, limit);
  const pieces: string[] = [];
  const featureAt = (feature: number) => ({
    type: 'Feature',
    id: ids[feature],
    properties: attributes.row(feature),
    geometry: geometryOf(shapes.arrays, feature),
  });

  for (let first = 0; first < all.length; first += FEATURES_PER_PIECE) {
    const features = Array.from(all.subarray(first, first + FEATURES_PER_PIECE), featureAt);

    pieces.push(first > 0 ? ',' : '', JSON.stringify(features).slice(1, -1));
  }

  return new Blob(['{"type":"FeatureCollection","features":[', ...pieces, ']}'], {
    type: 'application/geo+json',
  });
}
