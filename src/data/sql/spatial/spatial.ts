/** The spatial functions, which load when a query first names one. */
import { measurable, type Figure } from '../engine/figure.ts';
import { library, type Library } from '../functions/routine.ts';
import { CONSTRUCTORS } from './constructors.ts';
import { EARTH_OPERATIONS } from './earth/operations.ts';
import { EARTH_OVERLAYS } from './earth/overlays.ts';
import { EARTH_METRIC } from './earth/metric.ts';
import { EARTH_RELATIONS } from './earth/relations.ts';
import { SYSTEMS } from './earth/systems.ts';
import { MEASURES } from './measures.ts';
import { OPERATIONS } from './operations.ts';
import { PlaceIndex, type Metric } from './place-index.ts';
import { PREDICATES } from './predicates.ts';
import { TRANSFORM } from './transform.ts';

/** Keeps rounding from ruling out a row that lies just at the distance. */
const SLACK = 1e-12;

export interface Spatial {
  functions: Library;
  /** Whether a function gives the distance that ST_DWithin tests. */
  isDistance(name: string): boolean;
  /** The index is kept for as long as its `owner` is. */
  indexOf(
    rowCount: number,
    figureAt: (row: number) => Figure | undefined,
    isMeasured: boolean,
    owner?: object,
  ): PlaceIndex;
}

function planeMetric(checked: (figure: Figure) => Figure): Metric {
  const step = (from: number, by: number) =>
    from + by + (Math.abs(from) * Math.sign(by) + by) * SLACK;

  return {
    boxesOf: (figure) => [checked(figure).box],
    around(figure, reach) {
      const { minX, minY, maxX, maxY } = checked(figure).box;

      return [
        {
          minX: step(minX, -reach),
          minY: step(minY, -reach),
          maxX: step(maxX, reach),
          maxY: step(maxY, reach),
        },
      ];
    },
  };
}

function indexer(forMeeting: Metric, forMeasuring: Metric): Spatial['indexOf'] {
  const kept = new Map(
    [forMeeting, forMeasuring].map((metric) => [metric, new WeakMap<object, PlaceIndex>()]),
  );

  return (rowCount, figureAt, isMeasured, owner = {}) => {
    const metric = isMeasured ? forMeasuring : forMeeting;
    const indexes = kept.get(metric)!;

    if (!indexes.has(owner)) indexes.set(owner, new PlaceIndex(rowCount, figureAt, metric));

    return indexes.get(owner)!;
  };
}

/** As in DuckDB: lengths are in the coordinates' own unit. */
export const PLANE: Spatial = {
  functions: library(CONSTRUCTORS, MEASURES, OPERATIONS, PREDICATES, { st_transform: TRANSFORM }),
  isDistance: (name) => /^st_distance$/i.test(name),
  indexOf: indexer(
    planeMetric((figure) => figure),
    planeMetric(measurable),
  ),
};

/** For layers: lengths are geodesic, and in metres. */
export const EARTH: Spatial = {
  functions: library(
    CONSTRUCTORS,
    MEASURES,
    OPERATIONS,
    PREDICATES,
    SYSTEMS,
    EARTH_RELATIONS,
    EARTH_OPERATIONS,
    EARTH_OVERLAYS,
  ),
  isDistance: (name) => /^st_distance(sphere|spheroid)?$/i.test(name),
  indexOf: indexer(EARTH_METRIC, EARTH_METRIC),
};
