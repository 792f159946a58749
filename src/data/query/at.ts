/** What a dataset has at a position, whatever is drawn there. */
import type { Position, Properties } from '../contract.ts';
import type { Dataset } from '../dataset.ts';
import { boxOf } from '../geometry/antimeridian.ts';
import type { Box } from '../geometry/box.ts';
import {
  boxWithin,
  closestOnPart,
  cornersOf,
  isFarther,
  leastMeters,
} from '../geometry/geodesic.ts';
import { polygonCovers } from '../geometry/point-in-polygon.ts';
import { POLYGON, type Shapes } from '../geometry/shapes.ts';
import { isStyleField } from '../style/simplestyle.ts';
import { isEmpty } from '../values.ts';
import { titlesOf } from './title.ts';

const FIRST_RADIUS_METERS = 30;
const RADIUS_GROWTH = 3;

export interface AtQuery extends Position {
  /** The most features of each sort to give. */
  limit: number;
  /** How far points and lines are looked for. */
  nearbyMeters: number;
  /** How far the nearest area is. */
  searchMeters: number;
  label?: string;
}

export interface FeatureAt {
  index: number;
  title: string;
  /** Without those that are empty or only give its look. */
  properties: Properties;
}

export type FeatureNear = FeatureAt & { distanceMeters: number };

export interface AtAnswer {
  /** Whether it has polygons, before any filter. */
  hasAreas: boolean;
  /** The areas that hold the position, borders included, from the top down. */
  features: FeatureAt[];
  total: number;
  /** The areas that hold it, and that `where` or `limit` leaves out. */
  filteredOut: number;
  /** The nearest area, if none holds the position. */
  nearest?: FeatureNear;
  /** Points and lines, nearest first. */
  nearby: FeatureNear[];
  nearbyTotal: number;
  /** How far the position is from the bounds of the layer, strays left out. */
  metersBeyond: number;
  /** It is within the bounds of one polygon, as in a hole or a bay. */
  isEnclosed: boolean;
}

type Hit = [feature: number, meters: number];

const metersTo = ({ minX, minY, maxX, maxY }: Box, at: Position) =>
  minX <= maxX ? leastMeters(at, minX, minY, maxX, maxY) : Infinity;

/** The polygons, or else the points and lines, whose bounds may come that near. */
function partsNear(shapes: Shapes, at: Position, meters: number, areAreas: boolean): number[] {
  const { partKinds } = shapes.arrays;

  return shapes
    .partsIn(boxWithin(at, meters))
    .flatMap(({ parts }) => [
      ...parts.filter((part) => (partKinds[part] === POLYGON) === areAreas),
    ]);
}

function areasHolding(shapes: Shapes, at: Position): number[] {
  const { arrays } = shapes;
  const parts = partsNear(shapes, at, 0, true).filter((part) =>
    polygonCovers(arrays, part, at.longitude, at.latitude),
  );

  return [...new Set(parts.map((part) => arrays.partFeatures[part]!))];
}

function pointsAndLinesWithin(shapes: Shapes, at: Position, limit: number): Hit[] {
  const found = new Map<number, number>();

  for (const part of partsNear(shapes, at, limit, false)) {
    const feature = shapes.arrays.partFeatures[part]!;
    const { meters } = closestOnPart(at, shapes, part);

    if (meters <= (found.get(feature) ?? limit)) found.set(feature, meters);
  }

  return [...found].sort((a, b) => a[1] - b[1]);
}

function nearestArea(shapes: Shapes, at: Position, limit: number): Hit | undefined {
  const start = metersTo(shapes.extent, at);

  for (let step = FIRST_RADIUS_METERS; ; step *= RADIUS_GROWTH) {
    const radius = Math.min(start + step, limit);
    const parts = partsNear(shapes, at, radius, true);
    const least = parts.map((part) => leastMeters(at, ...cornersOf(shapes, part)));
    const likeliest = least.reduce(
      (best, meters, place) => (meters < least[best]! ? place : best),
      0,
    );
    let best: Hit | undefined;

    // The likeliest goes first and rules out most others, which is quicker than sorting them.
    for (const part of parts.splice(likeliest, 1).concat(parts)) {
      const cutoff = best?.[1] ?? radius;
      if (isFarther(at, cornersOf(shapes, part), cutoff)) continue;

      const { meters } = closestOnPart(at, shapes, part);
      if (meters <= cutoff) best = [shapes.arrays.partFeatures[part]!, meters];
    }

    if (best || radius === limit) return best;
  }
}

export function featuresAt(dataset: Dataset, query: AtQuery): AtAnswer {
  const { shapes, attributes, focus } = dataset;
  const { limit, label, nearbyMeters, searchMeters, ...at } = query;
  const titleOf = titlesOf(dataset, label);
  const featureAt = (index: number): FeatureAt => ({
    index,
    title: titleOf(index),
    properties: Object.fromEntries(
      Object.entries(attributes.row(index)).filter(
        ([field, value]) => !isStyleField(field) && !isEmpty(value),
      ),
    ),
  });
  const near = ([index, distanceMeters]: Hit) => ({ ...featureAt(index), distanceMeters });

  const hasAreas = shapes.arrays.partKinds.includes(POLYGON);
  const all = areasHolding(shapes.unfiltered, at);
  const holding = all.filter((index) => shapes.isPlaced(index)).sort((a, b) => b - a);
  const nearest = hasAreas && holding.length === 0 && nearestArea(shapes, at, searchMeters);
  const nearby = pointsAndLinesWithin(shapes, at, nearbyMeters);

  return {
    hasAreas,
    features: holding.slice(0, limit).map(featureAt),
    total: holding.length,
    filteredOut: all.length - holding.length,
    ...(nearest && { nearest: near(nearest) }),
    nearby: nearby.slice(0, limit).map(near),
    nearbyTotal: nearby.length,
    metersBeyond: Math.max(metersTo(shapes.extent, at), focus ? metersTo(boxOf(focus), at) : 0),
    isEnclosed: partsNear(shapes, at, 0, true).length > 0,
  };
}
