import { LRUCache } from 'lru-cache';
import { bandOf, isInRange, limitsOf, scaleAt } from '../../scale.ts';
import type { Symbology } from '../contract.ts';
import { perDataset, type Dataset } from '../dataset.ts';
import { LINE, POINT } from '../geometry/shapes.ts';
import { plainLooks, reachOf, UNSEEN, type Ink, type Look } from './ink.ts';
import type { Group, Viewing } from './renderer.ts';
import { styleClasses } from './simplestyle.ts';
import { withStatuses } from './status-looks.ts';

/** A dataset with more points than this is a crowd: its points are painted, not pinned. */
const MAX_PINNED_POINTS = 2_000;
/** Looks are kept for several styles and scales, up to about this many in all. */
const KEPT_LOOKS = 400_000;
const KEPT_STYLES = 32;
/** Sizes on the ground are worked out anew this many times for each doubling of the scale. */
const GROUND_STEPS = 16;
const NO_INKS: Ink[] = [];

/** A loaded dataset with its style. */
export interface Layer {
  key: string;
  dataset: Dataset;
  style: Symbology;
}

export interface Looks {
  /** Equal for styles that paint the same pixels. */
  signature: string;
  classOf: Uint32Array;
  /** `UNSEEN` for features that are left off the map. */
  byClass: Look[];
  isBlank: boolean;
  clusters: boolean;
  paintsPoints: boolean;
  /** Some polygon has a mark inside it. */
  marksInsides: boolean;
  /** The farthest that anything is painted from its geometry, in CSS px. */
  reach: number;
  /** What the renderer adds to the opacity of the layer as a whole. */
  opacity: number;
}

export const isCrowd = perDataset(({ shapes }) => {
  const { partKinds } = shapes.arrays;

  return shapes.parts.filter((part) => partKinds[part] === POINT).length > MAX_PINNED_POINTS;
});

const groupsOf = perDataset((dataset): { groupOf: Uint32Array; groups: Group[] } => {
  if (dataset.rendering) return dataset.rendering;

  const { classOf, styles } = styleClasses(dataset);

  return { groupOf: classOf, groups: styles.map((own) => ({ feature: 0, own })) };
});

const recentLooks = perDataset(
  () =>
    new LRUCache<string, Looks>({
      max: KEPT_STYLES,
      maxSize: KEPT_LOOKS,
      sizeCalculation: ({ byClass }) => Math.min(byClass.length + 1, KEPT_LOOKS / 2),
    }),
);

/** The scales at which something in the layer appears or goes. */
export function scaleLimitsOf({ dataset, style }: Layer): number[] {
  const renderers = dataset.rendering?.renderers ?? [];

  return [...limitsOf([style]), ...renderers.flatMap(({ scaleLimits }) => scaleLimits)];
}

export function viewingOf(style: Symbology, metersPerPixel: number): Viewing {
  const hidden = new Set(style.hidden);

  return {
    style,
    scale: style.viewScale ?? scaleAt(metersPerPixel),
    metersPerPixel,
    plain: plainLooks(style),
    isHidden: ({ label }) => label !== undefined && hidden.has(label),
  };
}

/** The looks that the style alone gives. */
export function styleLooksOf({ dataset, style }: Layer, viewing: Viewing) {
  const { groupOf, groups } = groupsOf(dataset);
  const isInScale = isInRange(style, viewing.scale);
  const byClass = groups.map(({ feature, own, renderer }) => {
    if (!isInScale) return UNSEEN;

    return renderer ? (renderer.lookOf(feature, own, viewing) ?? UNSEEN) : viewing.plain(own);
  });

  return { classOf: groupOf, byClass };
}

function workOut(layer: Layer, viewing: Viewing): Omit<Looks, 'signature'> {
  const { dataset, style } = layer;
  const { shelters } = dataset;
  const own = styleLooksOf(layer, viewing);
  const { classOf, byClass } = shelters?.hasStatus
    ? withStatuses(own, shelters, style.isStale)
    : own;
  const clusters = style.cluster ?? dataset.rendering?.clusters ?? false;
  const paintsPoints = !clusters && isCrowd(dataset);
  const painted = byClass.flatMap(({ inks }) => inks.slice(paintsPoints ? POINT : LINE).flat());

  return {
    classOf,
    byClass,
    isBlank: painted.length === 0,
    clusters,
    paintsPoints,
    marksInsides: painted.some(({ marks }) => marks?.at === 'inside'),
    reach: painted.reduce((reach, ink) => Math.max(reach, reachOf(ink)), 0),
    opacity: dataset.rendering?.opacity ?? 1,
  };
}

/** The looks of a layer's features, before the opacity of the layer as a whole. */
export function looksOf(layer: Layer, metersPerPixel: number): Looks {
  const { dataset, style } = layer;
  const { point, line, polygon, hidden, cluster, minScale, maxScale, isStale } = style;
  const scale = style.viewScale ?? scaleAt(metersPerPixel);
  const usesGround = dataset.rendering?.renderers.some((renderer) => renderer.usesGround);
  const step = Math.round(Math.log2(metersPerPixel) * GROUND_STEPS);
  const signature = JSON.stringify([
    [point, line, polygon, hidden, cluster, minScale, maxScale, isStale],
    bandOf(scaleLimitsOf(layer), scale),
    usesGround && step,
  ]);
  const known = recentLooks(dataset).get(signature);
  if (known) return known;

  const viewing = { ...viewingOf(style, 2 ** (step / GROUND_STEPS)), scale };
  const looks = { signature, ...workOut(layer, viewing) };

  recentLooks(dataset).set(signature, looks);

  return looks;
}

export const lookAt = (looks: Looks, feature: number) => looks.byClass[looks.classOf[feature]!]!;

/** What a part is painted with in the tiles, from the bottom up. */
export function paintedInks(looks: Looks, feature: number, kind: number): Ink[] {
  return kind === POINT && !looks.paintsPoints ? NO_INKS : lookAt(looks, feature).inks[kind]!;
}
